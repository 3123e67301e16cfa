/* The best plane through each of many small sets of points. */
#ifndef SC_SPATIAL_FIT_H
#define SC_SPATIAL_FIT_H

#include "base/dispatch.h"
#include "spatial/moments.h"

typedef struct sc_fit {
  sc_v3 normal;
  float thickness2; /* variance along the normal */
  float breadth2;   /* the smaller variance within the plane: near 0 for points on a line */
} sc_fit;

SC_DECLARE_KERNEL(void, sc_fit_planes, (const sc_moments* moments, size_t count, sc_fit* fits));

#endif
