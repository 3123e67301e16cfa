/* Spin images (Johnson and Hebert 1999), binned as pcl::SpinImageEstimation bins them. */
#ifndef SC_DESCRIPTOR_SPIN_IMAGE_H
#define SC_DESCRIPTOR_SPIN_IMAGE_H

#include <spincue/spincue.h>

#include "base/dispatch.h"
#include "spatial/tiles.h"

typedef struct sc_spin_query {
  sc_v3 centre, normal, axis; /* unit vectors; the normal may be zero if no option compares them */
  float radius;
} sc_spin_query;

/* Sums for the four bins at the corners of one square of the image. */
typedef struct sc_spin_square {
  alignas(16) float corners[4];
} sc_spin_square;

/* The image's squares with an empty border; an angular image has a second set for the angles. */
static inline size_t sc_spin_squares(const spincue_spin_options* options) {
  return (size_t)(options->width + 2) * (2 * options->width + 2) * (options->angular ? 2 : 1);
}

static inline bool sc_spin_compares_normals(const spincue_spin_options* options) {
  return options->angular || options->support_angle_cos > 0;
}

enum { SC_MOST_GATHERED = 4096 };

/* Copies the points in the ball, and their normals if they have any, to `to`, which has room for
 * SC_MOST_GATHERED and a vector more. False if they do not fit. */
SC_DECLARE_KERNEL(bool, sc_spin_gather,
                  (const sc_points* points, const sc_grid* grid, sc_ball ball, sc_points* to));

/* One image. `points` are sorted by `grid`; with a null grid, all are tried. Their normals are read
 * only if the options compare them, and are zero where unknown. `squares` is scratch memory.
 * False, with the image undefined, if there are too few points. */
SC_DECLARE_KERNEL(bool, sc_spin_image,
                  (const sc_points* points, const sc_grid* grid, const sc_spin_query* query,
                   const spincue_spin_options* options, sc_spin_square* squares, float* image));

#endif
