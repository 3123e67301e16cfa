/* The pose of a part that its points leave free to slide. */
#ifndef SC_MODEL_SLIDING_H
#define SC_MODEL_SLIDING_H

#include "model/nearest.h"

/* A sheet or a bar can slide, and alignment leaves it anywhere within the play at its ends.
 * Pushing it off both ways finds both limits of that play, and it is put between them. */
void sc_settle_sliding(spincue_isa isa, const sc_nearest* nearest, const sc_points* points,
                       bool oriented, sc_pose* model_from_scene);

#endif
