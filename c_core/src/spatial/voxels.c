#include "spatial/voxels.h"

#include "base/sort.h"

bool sc_voxels_build(spincue_context* context, sc_arena* arena, const sc_bins* bins,
                     sc_voxels* voxels) {
  const size_t cells = bins->grid.count;
  const size_t grain = cells / 256 + 32;
  sc_voxel_job job = {bins, voxels};
  *voxels = (sc_voxels){};
  voxels->start = SC_NEW(arena, uint32_t, cells + 1);
  voxels->occupied = SC_NEW(arena, uint64_t, cells);
  voxels->moments = SC_NEW(arena, sc_moments, cells);
  if (!sc_parallel(context, cells, grain, SC_PICK(context->isa, sc_voxels_count), &job)) {
    return false;
  }
  voxels->count = sc_prefix_sum(voxels->start, cells);
  voxels->at = sc_new_vectors(arena, voxels->count);
  if (bins->normals) voxels->normals = SC_NEW(arena, uint32_t, voxels->count);
  return sc_parallel(context, cells, grain, SC_PICK(context->isa, sc_voxels_fill), &job);
}

bool sc_voxels_have_normals(const sc_voxels* voxels) {
  if (!voxels->normals) return false;
  size_t given = 0;
  size_t tested = 0;
  for (size_t i = 0; i < voxels->count; i += voxels->count / 256 + 1, ++tested) {
    given += voxels->normals[i] != 0;
  }
  return 10 * given >= 9 * tested;
}
