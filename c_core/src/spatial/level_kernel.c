/* Samples and their normals: a weighted plane fit to the voxels around each. */
#include "spatial/fit.h"
#include "spatial/level.h"
#include "spatial/wide_moments.h"

/* Radii in cells. The wide one serves where the scan is too sparse for the narrow one. */
constexpr float NARROW_RADIUS = 0.75F;
constexpr float WIDE_RADIUS = 1.5F;
/* Voxels that spread less than this share of the radius across lie on a line. */
constexpr float LEAST_BREADTH = 0.11F;
/* A given normal further than this cosine from the fitted one belongs to some other frame. */
constexpr float AGREEMENT = 0.8F;

enum { MOST_NEIGHBOURS = 27 * 64 + SC_MAX_LANES };

/* Copies the voxels of the cell's block that lie within `reach` of the cell. */
static size_t gather_voxels(const sc_level* level, size_t cell, float reach, sc_vectors to) {
  const float half = level->bins.grid.size / 2;
  const sc_w3 middle =
      w3_add(w3_of(sc_grid_corner(&level->bins.grid, cell)), w3_all(half, half, half));
  size_t count = 0;
  for (int row = 0; row < 9; ++row) {
    const sc_range cells = sc_around_row(&level->around[cell], row);
    const size_t end = level->voxels.start[cells.end];
    for (size_t i = level->voxels.start[cells.begin]; i < end; i += SC_LANES) {
      const sc_w3 voxel = w3_get(level->voxels.at, i);
      const sc_w3 d = w3_sub(voxel, middle);
      const sc_w3 outside = {wf_max(wf_abs(d.x) - half, wf_all(0)),
                             wf_max(wf_abs(d.y) - half, wf_all(0)),
                             wf_max(wf_abs(d.z) - half, wf_all(0))};
      const sc_wi near = (w3_dot(outside, outside) < reach * reach) & wi_before(i, end);
      count += w3_pack(to, count, voxel, wi_bits(near));
    }
  }
  w3_set(to, count, w3_add(middle, w3_all(16 * half, 0, 0)));
  return count;
}

static sc_moments moments_around(sc_vectors voxels, size_t count, sc_v3 centre, float radius) {
  const float falloff = 1 / (radius * radius);
  sc_wide_sums sums = {};
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_w3 offset = w3_sub(w3_get(voxels, i), w3_of(centre));
    wide_sums_add(&sums, offset, wf_max(1 - w3_dot(offset, offset) * falloff, wf_all(0)));
  }
  return wide_sums_total(&sums, centre);
}

static bool spans_plane(const sc_fit* fit, float radius) {
  return fit->breadth2 > sc_square(LEAST_BREADTH * radius);
}

/* Sets each sample of the cell to the centroid of its voxels, with their mean given normal. */
static void place_samples(const sc_sample_job* job, size_t cell) {
  const sc_level* level = job->level;
  const uint64_t used = sc_sampled_voxels(job, cell);
  size_t sample = level->sample_start[cell];
  for (unsigned octants = level->sampled[cell]; octants; octants &= octants - 1, ++sample) {
    const uint64_t members = used & (uint64_t)255 << 8 * __builtin_ctz(octants);
    sc_v3 sum = {0, 0, 0};
    sc_v3 given = {0, 0, 0};
    for (uint64_t left = members; left; left &= left - 1) {
      const size_t voxel =
          level->voxels.start[cell] +
          sc_bits_below(level->voxels.occupied[cell], (uint32_t)__builtin_ctzll(left));
      sum = v3_add(sum, sc_get(level->voxels.at, voxel));
      if (level->voxels.normals)
        given = v3_add(given, sc_unpack_unit(level->voxels.normals[voxel]));
    }
    const float share = 1 / (float)__builtin_popcountll(members);
    sc_set(level->samples.at, sample, v3_scale(sum, share));
    sc_set(level->samples.normal, sample, v3_scale(given, share));
  }
}

static sc_v3 choose_normal(sc_v3 given, const sc_fit* fit, bool fitted) {
  if (v3_dot(given, given) < 0.25F) return fitted ? fit->normal : (sc_v3){0, 0, 0};
  given = v3_unit(given);
  if (!fitted) return given;
  const sc_v3 normal = v3_facing(fit->normal, given);
  return v3_dot(normal, given) > AGREEMENT ? v3_unit(v3_add(normal, given)) : normal;
}

void SC_KERNEL(sc_sample_cells)(void* data, size_t begin, size_t end, int) {
  const sc_sample_job* job = data;
  const sc_level* level = job->level;
  const float narrow = NARROW_RADIUS * level->bins.grid.size;
  const float wide = WIDE_RADIUS * level->bins.grid.size;
  float x[MOST_NEIGHBOURS], y[MOST_NEIGHBOURS], z[MOST_NEIGHBOURS];
  const sc_vectors near = {x, y, z};
  for (size_t cell = begin; cell < end; ++cell) {
    const size_t first = level->sample_start[cell];
    const size_t count = level->sample_start[cell + 1] - first;
    if (count == 0) continue;
    place_samples(job, cell);
    size_t near_count = gather_voxels(level, cell, narrow, near);
    sc_moments moments[8];
    sc_fit fits[8];
    for (size_t i = 0; i < count; ++i) {
      moments[i] = moments_around(near, near_count, sc_get(level->samples.at, first + i), narrow);
    }
    SC_KERNEL(sc_fit_planes)(moments, count, fits);

    bool widened = false;
    for (size_t i = 0; i < count; ++i) {
      if (spans_plane(&fits[i], narrow)) continue;
      if (!widened) near_count = gather_voxels(level, cell, wide, near);
      widened = true;
      moments[i] = moments_around(near, near_count, sc_get(level->samples.at, first + i), wide);
    }
    if (widened) SC_KERNEL(sc_fit_planes)(moments, count, fits);

    for (size_t i = 0; i < count; ++i) {
      const sc_v3 given = sc_get(level->samples.normal, first + i);
      sc_set(level->samples.normal, first + i,
             choose_normal(given, &fits[i], spans_plane(&fits[i], narrow)));
      level->roughness[first + i] = sqrtf(fits[i].thickness2);
    }
  }
}
