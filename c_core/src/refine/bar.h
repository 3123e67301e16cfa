/* A vote from the middle of a bar finds its line, but not where on that line it lies. */
#ifndef SC_REFINE_BAR_H
#define SC_REFINE_BAR_H

#include "model/model.h"
#include "verify/coverage.h"

/* Slides the bar along its axis, both ways round, to where the scan bears it out best. */
void sc_place_bar(spincue_isa isa, const spincue_model* model, const sc_pixels* pixels,
                  sc_pose* scene_from_model);

#endif
