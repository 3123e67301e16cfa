/* The turns that leave a model's coarse surface unchanged, so that the search cannot tell them
 * apart. Its true symmetries are in group.h. */
#ifndef SC_MODEL_SYMMETRY_H
#define SC_MODEL_SYMMETRY_H

#include "model/nearest.h"

typedef struct sc_symmetries {
  uint32_t count;
  uint32_t orders[SPINCUE_MAX_SYMMETRIES]; /* 0: any angle */
  sc_v3 axes[SPINCUE_MAX_SYMMETRIES];
} sc_symmetries;

/* Of a turn of at least a few degrees, with either sign. */
sc_v3 sc_turn_axis(sc_m3 r);

bool sc_find_symmetries(spincue_context* context, const sc_surface* surface,
                        const sc_nearest* nearest, sc_symmetries* symmetries);

#endif
