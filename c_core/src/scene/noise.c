#include "scene/noise.h"

#include "base/sort.h"
#include "spatial/fit.h"

/* The flatter cells show the noise without curvature. */
constexpr float FLATTER_SHARE = 0.4F;
/* In cells: no noise is this thin. */
constexpr float FLAT_THICKNESS = 0.001F;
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
  sc_moments moments[CELLS] = {};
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

enum { PATCH = 5, PATCHES = 384, LEAST_PATCHES = 16 };
/* The flatter patches show the noise without curvature, edges or strays. */
constexpr float FLATTER_PATCHES = 0.35F;
/* That quantile of a deviation with 22 degrees of freedom is this share of the true one. */
constexpr float FLATTER_BIAS = 0.93F;
constexpr float NEAR_SHARE = 0.03F;
/* In footprints: a higher step is shape. */
constexpr float MOST_TERRACE = 5;
/* In footprints: the rounding of a scan with no noise at all. */
constexpr float LEAST_NOISE = 0.002F;

/* The deviation from a plane of the depths in a square; infinity if one is not measured. */
static float patch_deviation(const float* middle, ptrdiff_t row, ptrdiff_t step, float limit) {
  float sum = 0, squares = 0, across = 0, down = 0;
  for (int v = -PATCH / 2; v <= PATCH / 2; ++v) {
    for (int u = -PATCH / 2; u <= PATCH / 2; ++u) {
      const float depth = middle[(v * row + u) * step];
      if (!(depth < limit)) return INFINITY;
      const float offset = depth - *middle;
      sum += offset;
      squares += offset * offset;
      across += offset * (float)u;
      down += offset * (float)v;
    }
  }
  const float count = PATCH * PATCH;
  const float slopes = (across * across + down * down) / (count * (count - 1) / 12);
  return sqrtf(sc_max(squares - sum * sum / count - slopes, 0) / (count - 3));
}

/* The step that ends a terrace of equal depths to the right of a pixel; 0 if there is none. */
static float terrace_step(const sc_pixels* pixels, const float* depths) {
  const float footprint = sc_camera_footprint(&pixels->camera, depths[0]);
  if (!(fabsf(depths[pixels->width] - depths[0]) < LEAST_NOISE * footprint)) return 0;
  for (int i = 1; i < pixels->width; ++i) {
    const float step = fabsf(depths[i] - depths[0]);
    if (!(step < LEAST_NOISE * footprint))
      return i > 1 && step < MOST_TERRACE * footprint ? step : 0;
  }
  return 0;
}

void sc_measure_depth_noise(const float* depths, float limit, sc_pixels* pixels) {
  const size_t count = (size_t)pixels->width * (size_t)pixels->height;
  float usual[PATCHES], at[PATCHES], deviations[PATCHES], near[PATCHES], far[PATCHES],
      steps[PATCHES];
  size_t terraces = 0;
  size_t measured = 0;
  size_t patches = 0;
  for (size_t part = 0; part < PATCHES; ++part) {
    const size_t begin = count * part / PATCHES;
    const size_t length = count * (part + 1) / PATCHES - begin;
    for (size_t tries = 0; tries < sc_fewer(length, 8); ++tries) {
      const float* middle = depths + begin + (part * 8 + tries) * 7919 % length;
      if (!(*middle < limit)) continue;
      usual[measured++] = at[patches] = *middle;
      steps[terraces] = terrace_step(pixels, middle);
      terraces += steps[terraces] > 0;
      /* Every other pixel, since a sensor smooths neighbours. */
      deviations[patches] = patch_deviation(middle, pixels->width, 2, limit);
      if (deviations[patches] == INFINITY)
        deviations[patches] = patch_deviation(middle, pixels->width, 1, limit);
      patches += deviations[patches] < INFINITY;
      break;
    }
  }
  pixels->usual_depth = measured ? sc_quantile(usual, measured, 0.5F) : 1;
  pixels->near_depth = measured ? sc_quantile(usual, measured, NEAR_SHARE) : 1;
  const float least = LEAST_NOISE * sc_camera_footprint(&pixels->camera, pixels->usual_depth);

  /* Noise grows with depth if the far half of the patches has more than the near half. */
  size_t halves[2] = {0, 0};
  float squares[2] = {0, 0};
  for (size_t i = 0; i < patches; ++i) {
    const bool beyond = at[i] > pixels->usual_depth;
    (beyond ? far : near)[halves[beyond]++] = deviations[i];
    squares[beyond] += sc_min(sc_square(at[i] / pixels->usual_depth), 4);
  }
  pixels->noise_growth = 0;
  if (pixels->camera.projection != SC_PARALLEL && sc_fewer(halves[0], halves[1]) >= LEAST_PATCHES) {
    const float low = sc_quantile(near, halves[0], FLATTER_PATCHES) + least;
    const float high = sc_quantile(far, halves[1], FLATTER_PATCHES) + least;
    const float span = squares[1] / (float)halves[1] - squares[0] / (float)halves[0];
    pixels->noise_growth = sc_clamp(2 * (high - low) / (high + low) / sc_max(span, 0.1F), 0, 1);
  }
  pixels->noise = 1;
  for (size_t i = 0; i < patches; ++i)
    deviations[i] /= sc_max(sc_pixels_noise(pixels, at[i]), 1e-6F);
  pixels->noise = sc_max(sc_quantile(deviations, patches, FLATTER_PATCHES) / FLATTER_BIAS, least);
  /* A terrace is perfectly flat, and yet its depths are rounded. */
  if (3 * terraces > measured)
    pixels->noise = sc_max(pixels->noise, sc_quantile(steps, terraces, 0.5F) / sqrtf(12));
}
