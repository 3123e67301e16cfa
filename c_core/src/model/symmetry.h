/* The turns that leave a model unchanged. */
#ifndef SC_MODEL_SYMMETRY_H
#define SC_MODEL_SYMMETRY_H

#include "model/nearest.h"

typedef struct sc_symmetries {
  uint32_t count;
  uint32_t orders[SPINCUE_MAX_SYMMETRIES]; /* 0: any angle */
  sc_v3 axes[SPINCUE_MAX_SYMMETRIES];
} sc_symmetries;

bool sc_find_symmetries(spincue_context* context, const sc_surface* surface,
                        const sc_nearest* nearest, sc_symmetries* symmetries);

#endif
