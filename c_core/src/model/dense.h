/* A mesh or a cloud as a dense, even set of points with normals of either sign. */
#ifndef SC_MODEL_DENSE_H
#define SC_MODEL_DENSE_H

#include "spatial/cloud.h"

typedef struct sc_dense {
  sc_frame frame; /* its unit is about the diameter */
  sc_points points;
  float spacing;
  float thickness; /* layers closer than this are one surface */
  bool from_cloud;
  bool outward; /* each normal is known to point out of the material */
  bool sided;   /* normals follow those that came with the cloud */
} sc_dense;

/* All take their memory from the scratch arena. */
bool sc_dense_from_mesh(spincue_context* context, const spincue_cloud* vertices,
                        const uint32_t* triangles, size_t triangle_count, sc_dense* dense);
bool sc_dense_from_cloud(spincue_context* context, const spincue_cloud* cloud, sc_dense* dense);
/* From points with normals, `spacing` apart, in the frame that `dense` has already. */
bool sc_dense_from_samples(spincue_context* context, const sc_points* samples, float spacing,
                           sc_dense* dense);

#endif
