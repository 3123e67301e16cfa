/* How a mesh lies on a moved copy of itself. */
#ifndef SC_MODEL_OVERLAP_H
#define SC_MODEL_OVERLAP_H

#include "base/dispatch.h"
#include "model/fine.h"

typedef struct sc_overlap {
  spincue_isa isa;
  const sc_mesh_tree* tree;
  const sc_points* points; /* the fine ones */
  float tolerance;
  uint64_t* touched; /* a hashed bit for each small cell that the mesh passes through */
} sc_overlap;

/* Takes scratch memory. */
bool sc_overlap_begin(spincue_context* context, const sc_mesh_tree* tree, const sc_points* points,
                      float tolerance, sc_overlap* overlap);

/* From a point to the mesh: 0 within the tolerance, and at most `reach`. */
float sc_gap_at(const sc_overlap* overlap, sc_v3 point, float reach);

/* The share of the first `count` points that the pose leaves on the mesh, or 0 if under `least`. */
float sc_overlap_share(const sc_overlap* overlap, const sc_pose* pose, size_t count, float least);

/* Point-to-plane ICP against the triangles, for a pose that is within a few hundredths. */
SC_DECLARE_KERNEL(void, sc_overlap_align, (const sc_overlap* overlap, sc_pose* pose));

#endif
