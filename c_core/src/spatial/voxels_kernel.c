#include "spatial/voxels.h"
#include "spatial/wide_moments.h"

void SC_KERNEL(sc_voxels_count)(void* data, size_t begin, size_t end, int) {
  const sc_voxel_job* job = data;
  const uint32_t* start = job->bins->grid.start;
  const uint32_t* places = job->bins->items;
  for (size_t cell = begin; cell < end; ++cell) {
    uint64_t occupied = 0;
    for (size_t i = start[cell]; i < start[cell + 1]; ++i) {
      occupied |= (uint64_t)1 << sc_place_voxel(places[i]);
    }
    job->voxels->occupied[cell] = occupied;
    job->voxels->start[cell] = (uint32_t)__builtin_popcountll(occupied);
  }
}

/* A voxel's sum of x, y, z and 1. Exact up to 2^23 points, so no more are taken from a cell. */
typedef int32_t quad __attribute__((vector_size(16)));
enum { MOST_POINTS = 1 << 23 };

static void mean_normals(const sc_voxel_job* job, size_t cell, sc_range points) {
  quad sums[64] = {};
  for (size_t i = points.begin; i < points.end && i - points.begin < MOST_POINTS / 2; ++i) {
    const uint32_t packed = job->bins->normals[i];
    sums[sc_place_voxel(job->bins->items[i])] +=
        (quad){(int32_t)(packed << 22), (int32_t)(packed << 12), (int32_t)(packed << 2), 1 << 22} >>
        22;
  }
  uint32_t* to = job->voxels->normals + job->voxels->start[cell];
  for (uint64_t left = job->voxels->occupied[cell]; left; left &= left - 1) {
    const quad sum = sums[__builtin_ctzll(left)];
    *to++ = sc_pack_unit(v3_scale((sc_v3){(float)sum[0], (float)sum[1], (float)sum[2]},
                                  1 / (511 * sc_max((float)sum[3], 1))));
  }
}

SC_INLINE sc_wf centroid(sc_wi numbers, int axis, const int32_t* sums, sc_wf per_point) {
  const sc_wi voxel = (numbers >> (2 + axis) & 2) | (numbers >> axis & 1);
  return wf_from(voxel) + (wf_from(wi_load(sums)) * per_point + 0.5F) * (1.0F / 256);
}

void SC_KERNEL(sc_voxels_fill)(void* data, size_t begin, size_t end, int) {
  const sc_voxel_job* job = data;
  const sc_grid* grid = &job->bins->grid;
  const sc_voxels voxels = *job->voxels;
  const uint32_t* places = job->bins->items;
  quad sums[64] = {};
  int32_t listed[5][64] = {}; /* x, y, z, points and number of each occupied voxel */
  for (size_t cell = begin; cell < end; ++cell) {
    const sc_range points = {grid->start[cell], grid->start[cell + 1]};
    const size_t last = sc_fewer(points.end, (size_t)points.begin + MOST_POINTS);
    for (size_t i = points.begin; i < last; ++i) {
      const int32_t place = (int32_t)places[i];
      sums[place >> 24] += (quad){place, place >> 8, place >> 16, 1} & 255;
    }
    size_t count = 0;
    for (uint64_t left = voxels.occupied[cell]; left; left &= left - 1, ++count) {
      const int number = __builtin_ctzll(left);
      for (int part = 0; part < 4; ++part) listed[part][count] = sums[number][part];
      listed[4][count] = number;
      sums[number] = (quad){};
    }

    const sc_v3 corner = sc_grid_corner(grid, cell);
    sc_wide_sums moments = {};
    for (size_t i = 0; i < count; i += SC_LANES) {
      const sc_wi numbers = wi_load(listed[4] + i);
      const sc_wf per_point = 1 / wf_max(wf_from(wi_load(listed[3] + i)), wf_all(1));
      const sc_w3 offset = w3_scale((sc_w3){centroid(numbers, 0, listed[0] + i, per_point),
                                            centroid(numbers, 1, listed[1] + i, per_point),
                                            centroid(numbers, 2, listed[2] + i, per_point)},
                                    wf_all(grid->size / 4));
      wide_sums_add(&moments, offset, wf_where(wi_before(i, count), wf_all(1)));
      w3_set_before(voxels.at, voxels.start[cell] + i, voxels.start[end],
                    w3_add(offset, w3_of(corner)));
    }
    voxels.moments[cell] = wide_sums_total(&moments, corner);
    if (voxels.normals) mean_normals(job, cell, points);
  }
}
