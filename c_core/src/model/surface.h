/* A model's outer surface: the one thing that everything else in a model is derived from. */
#ifndef SC_MODEL_SURFACE_H
#define SC_MODEL_SURFACE_H

#include "geometry/cloud.h"

enum { SC_VIEWS = 64, SC_MOST_SURFACE_POINTS = 32768 };

/* Lengths are in diameters, about the surface's centroid. */
typedef struct sc_surface {
  sc_points points; /* outward normals; any leading part is spread evenly over the whole */
  uint64_t* views;  /* per point, a bit for each training view that sees it */
  float spacing;
  bool closed;
} sc_surface;

/* From the model towards the camera of a training view. */
static inline sc_v3 sc_view_direction(int view) { return v3_on_sphere(view, SC_VIEWS); }

#endif
