/* The triangles that a model was trained from: its fine shape. */
#ifndef SC_MODEL_MESH_H
#define SC_MODEL_MESH_H

#include "spatial/cloud.h"

/* At this many, a typical part's triangles are under half a percent of its diameter across. */
enum { SC_MOST_TRIANGLES = 1 << 17 };

/* In the model's frame. It is empty for a model that was trained from a cloud. Its winding means
 * nothing, and it may have cracks and inner parts. */
typedef struct sc_mesh {
  size_t vertex_count, triangle_count;
  sc_v3* vertices;
  uint32_t* corners; /* three for each triangle */
} sc_mesh;

/* Copies the caller's triangles, whose indices must be in range, into `frame`. Shared corners are
 * joined, and a mesh with more than SC_MOST_TRIANGLES is simplified. */
bool sc_mesh_keep(spincue_context* context, sc_arena* arena, const spincue_cloud* vertices,
                  const uint32_t* triangles, size_t triangle_count, const sc_frame* frame,
                  sc_mesh* mesh);

static inline sc_m3 sc_mesh_triangle(const sc_mesh* mesh, size_t triangle) {
  const uint32_t* corners = mesh->corners + 3 * triangle;
  return (sc_m3){mesh->vertices[corners[0]], mesh->vertices[corners[1]],
                 mesh->vertices[corners[2]]};
}

/* Twice the area long. */
static inline sc_v3 sc_triangle_normal(sc_m3 corners) {
  return v3_cross(v3_sub(corners.y, corners.x), v3_sub(corners.z, corners.x));
}

#endif
