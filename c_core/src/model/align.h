/* Point-to-plane ICP (Chen and Medioni 1992) from scan points to a model's surface. Matching in
 * that direction needs no visibility: whatever was scanned was visible. */
#ifndef SC_MODEL_ALIGN_H
#define SC_MODEL_ALIGN_H

#include "base/dispatch.h"
#include "model/creases.h"

/* Lengths are in sizes. */
typedef struct sc_align_plan {
  int steps;
  float first_reach, last_reach; /* points further from the surface have no weight */
  bool oriented;                 /* false: the points' normals may have either sign */
  bool to_rims; /* a face at right angles matches too, as a sheet's rim does for points past it */
} sc_align_plan;

/* As measured before the last step. */
typedef struct sc_alignment {
  float support;   /* the points' weights, each from 0 to 1, summed */
  float closeness; /* the mean weight by distance alone, of the points in the table's reach */
  float rms;
  sc_v3 mean_normal; /* the model's: of unit length on a plane, shorter on a fuller shape */
  float
      stability; /* the root of the step's determinant, per point: near 0 if the match can slide */
  float edge_support; /* as `support`, of the edges */
} sc_alignment;

SC_DECLARE_KERNEL(sc_alignment, sc_align,
                  (const sc_nearest* nearest, const sc_points* points, sc_align_plan plan,
                   sc_pose* model_from_scene));

/* Edges of the scan, to be aligned with a model's creases. */
typedef struct sc_edge_set {
  const sc_creases* creases;
  sc_points points; /* with the tangent in the place of a normal */
  sc_v3 towards;    /* the unit vector to the sensor */
} sc_edge_set;

/* `edges` may be null. */
SC_DECLARE_KERNEL(sc_alignment, sc_align_with_edges,
                  (const sc_nearest* nearest, const sc_points* points, const sc_edge_set* edges,
                   sc_align_plan plan, sc_pose* model_from_scene));

/* Copies the points that are within the table's reach, so that later steps skip the rest. `to` may
 * be `from`. */
SC_DECLARE_KERNEL(void, sc_keep_near_model,
                  (const sc_nearest* nearest, const sc_pose* model_from_scene,
                   const sc_points* from, sc_points* to));

/* Lists the indices in [begin, end) of the points within `reach` of the surface, and returns how
 * many. `to` has room for them all and a vector more. */
SC_DECLARE_KERNEL(size_t, sc_points_on_model,
                  (const sc_nearest* nearest, const sc_pose* model_from_scene, sc_vectors points,
                   size_t begin, size_t end, float reach, uint32_t* to));

/* The share of the points that lie further than `depth` inside the surface, but within the table's
 * reach. */
SC_DECLARE_KERNEL(float, sc_share_inside,
                  (const sc_nearest* nearest, const sc_pose* model_from_points, sc_vectors points,
                   size_t count, float depth));

#endif
