#include "spatial/level.h"

#include "base/sort.h"

bool sc_level_resample(spincue_context* context, sc_arena* arena, const sc_source* source,
                       float cell_size, sc_level* level) {
  *level = (sc_level){};
  if (!sc_bin(context, arena, &context->scratch, source, cell_size, SC_BIN_PLACES, &level->bins)) {
    return false;
  }
  level->around = sc_grid_around(context, arena, &level->bins.grid);
  level->plane_of = SC_ZEROS(arena, uint32_t, level->bins.grid.count);
  level->planar = SC_ZEROS(arena, uint64_t, level->bins.grid.count);
  return sc_voxels_build(context, arena, &level->bins, &level->voxels);
}

static void count_samples(void* data, size_t begin, size_t end, int) {
  const sc_sample_job* job = data;
  for (size_t cell = begin; cell < end; ++cell) {
    const uint64_t voxels = sc_sampled_voxels(job, cell);
    uint32_t octants = 0;
    uint32_t count = 0;
    for (int octant = 0; octant < 8; ++octant) {
      const uint32_t used = (voxels >> 8 * octant & 255) != 0;
      octants |= used << octant;
      count += used;
    }
    job->level->sampled[cell] = (uint8_t)octants;
    job->level->sample_start[cell] = count;
  }
}

bool sc_level_sample(spincue_context* context, sc_arena* arena, bool on_planes, sc_level* level) {
  const size_t cells = level->bins.grid.count;
  sc_sample_job job = {level, on_planes};
  level->sampled = SC_NEW(arena, uint8_t, cells);
  level->sample_start = SC_NEW(arena, uint32_t, cells + 1);
  if (!sc_parallel(context, cells, 2048, count_samples, &job)) return false;
  level->samples = sc_new_points(arena, sc_prefix_sum(level->sample_start, cells));
  level->roughness = SC_NEW(arena, float, level->samples.count);
  return sc_parallel(context, cells, 64, SC_PICK(context->isa, sc_sample_cells), &job);
}
