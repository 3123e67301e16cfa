/* A mesh as the last pass sees it: exact samples of its outside, and of where its faces end. */
#ifndef SC_MODEL_FINE_H
#define SC_MODEL_FINE_H

#include "model/closest.h"
#include "model/dense.h"
#include "model/surface.h"

/* In sizes. */
constexpr float SC_MOST_SPAN = 0.3F;
constexpr float SC_CLEARANCE_RUN = 0.04F;

enum { SC_MOST_FINE_POINTS = 16384, SC_MOST_RIMS = 2048 };

/* Points where a face ends at a convex edge. An edge has a rim on each of its faces. Any leading
 * part is spread evenly over them all. */
typedef struct sc_rims {
  sc_points points;   /* with their faces' normals */
  sc_vectors outward; /* in the face, across the edge */
  float* span;      /* how far outwards the model begins again, as across a hole; or SC_MOST_SPAN */
  float* clearance; /* from the model, half way there or at SC_CLEARANCE_RUN if that is less */
  float length;     /* of them all */
} sc_rims;

/* Takes the dense points' outer sides: 1 in `sides` is the normal's, and 2 the other. `views` and
 * `facing` have the views that see a point, and that its normal points to. */
typedef struct sc_outer_points {
  const sc_dense* dense;
  const uint8_t* sides;
  const uint64_t *views, *facing;
  sc_pose model_from_dense;
} sc_outer_points;

/* Sets the points, the views and the spacing. */
bool sc_fine_sample(spincue_context* context, sc_arena* arena, const sc_outer_points* outer,
                    sc_surface* fine);

bool sc_find_rims(spincue_context* context, sc_arena* arena, const sc_mesh_tree* tree,
                  const sc_surface* fine, sc_rims* rims);

#endif
