#include "scene/noise.h"

#include "base/sort.h"
#include "spatial/fit.h"

/* The flatter cells show the noise without curvature. */
static const float FLATTER_SHARE = 0.4F;
/* In cells: no noise is this thin. */
static const float FLAT_THICKNESS = 0.001F;
enum { CELLS = 256, LEAST_VOXELS = 8 };

/* Where a camera's steps in depth are larger than its noise, a surface is a flight of perfectly
 * flat terraces. They show the steps only together, while a truly flat face stays flat. */
static sc_moments with_parallel_neighbours(const sc_level* level, uint32_t cell, sc_v3 normal,
                                           float flat2) {
  uint32_t cells[27];
  const size_t count = sc_around_cells(&level->around[cell], cells);
  sc_moments merged = level->voxels.moments[cell];
  for (size_t i = 0; i < count; ++i) {
    const sc_moments* other = &level->voxels.moments[cells[i]];
    if (cells[i] != cell && sc_spread_along(other->spread, normal) < flat2)
      sc_moments_merge(&merged, other);
  }
  return merged;
}

float sc_scan_noise(const sc_level* level) {
  const sc_grid* grid = &level->bins.grid;
  sc_moments moments[CELLS] = {{0}};
  uint32_t cells[CELLS];
  size_t count = 0;
  for (size_t cell = 0; cell < grid->count; cell += grid->count / CELLS + 1) {
    if (level->voxels.moments[cell].count < LEAST_VOXELS) continue;
    cells[count] = (uint32_t)cell;
    moments[count++] = level->voxels.moments[cell];
  }
  sc_fit fits[CELLS];
  sc_fit_planes_baseline(moments, count, fits);
  const float flat2 = sc_square(FLAT_THICKNESS * grid->size);
  for (size_t i = 0; i < count; ++i) {
    if (fits[i].thickness2 < flat2)
      moments[i] = with_parallel_neighbours(level, cells[i], fits[i].normal, flat2);
  }
  sc_fit_planes_baseline(moments, count, fits);
  float variances[CELLS];
  for (size_t i = 0; i < count; ++i) variances[i] = fits[i].thickness2;
  return sqrtf(sc_quantile(variances, count, FLATTER_SHARE));
}
