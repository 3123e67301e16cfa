/* The direction in which a model is longest. */
#ifndef SC_MODEL_LONG_AXIS_H
#define SC_MODEL_LONG_AXIS_H

#include "model/surface.h"

typedef struct sc_long_axis {
  sc_v3 direction;
  float radius; /* of the surface about the axis */
  bool slides;  /* it is a bar: most of its surface says nothing of where along it one is */
} sc_long_axis;

/* `direction` is its first principal axis. */
sc_long_axis sc_find_long_axis(const sc_surface* surface, sc_v3 direction);

#endif
