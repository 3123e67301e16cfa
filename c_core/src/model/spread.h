/* Farthest-point ordering (Eldar et al. 1997), with a turn of the normal counting as distance. */
#ifndef SC_MODEL_SPREAD_H
#define SC_MODEL_SPREAD_H

#include "base/dispatch.h"
#include "model/surface.h"

/* Reorders the surface so that each of its first `count` points is the farthest from those before
 * it. `gaps` has room for one float a point. */
SC_DECLARE_KERNEL(void, sc_spread_surface, (const sc_surface* surface, size_t count, float* gaps));

#endif
