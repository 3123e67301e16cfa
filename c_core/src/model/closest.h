/* The closest point of a mesh, by a tree of boxes over runs of its triangles. */
#ifndef SC_MODEL_CLOSEST_H
#define SC_MODEL_CLOSEST_H

#include "model/mesh.h"

typedef struct sc_box {
  sc_v3 low, high;
} sc_box;

typedef struct sc_mesh_tree {
  const sc_mesh* mesh;
  size_t leaves; /* a power of two */
  sc_box* boxes; /* the root is 1, and the children of i are 2 i and 2 i + 1 */
} sc_mesh_tree;

typedef struct sc_closest {
  bool found;
  float distance; /* the reach, if nothing was found */
  sc_v3 at;
  sc_v3 normal; /* of its triangle, with either sign */
} sc_closest;

/* Puts the triangles in the order that makes the boxes tight. Any other order is only slower. */
bool sc_mesh_order(spincue_context* context, sc_mesh* mesh);
/* One quick pass over the triangles, into the scratch arena. */
bool sc_mesh_tree_build(spincue_context* context, const sc_mesh* mesh, sc_mesh_tree* tree);

sc_closest sc_mesh_closest(const sc_mesh_tree* tree, sc_v3 point, float reach);

#endif
