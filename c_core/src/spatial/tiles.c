#include "spatial/tiles.h"

#include "spatial/level.h"

typedef struct tile_job {
  const sc_points* points;
  float* x; /* NaN for a point that is left out */
  const uint32_t* order;
  sc_tiles* tiles;
} tile_job;

static void mask_points(void* data, size_t begin, size_t end, int) {
  const tile_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    job->x[i] = sc_has_normal(sc_get(job->points->normal, i)) ? job->points->at.x[i] : NAN;
  }
}

static void copy_points(void* data, size_t begin, size_t end, int) {
  const tile_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    const sc_v3 at = sc_get(job->points->at, job->order[i]);
    sc_set(job->tiles->points.at, i, at);
    job->tiles->packed[i].at = at;
    sc_tiles_set_normal(job->tiles, i, sc_get(job->points->normal, job->order[i]));
  }
}

bool sc_tiles_build(spincue_context* context, sc_arena* arena, const sc_points* points,
                    float tile_size, sc_tiles* tiles) {
  tile_job job = {points, SC_NEW(arena, float, points->count), nullptr, tiles};
  const sc_source source = {.count = points->count, .local = {job.x, points->at.y, points->at.z}};
  sc_bins bins;
  if (!sc_parallel(context, points->count, 4096, mask_points, &job) ||
      !sc_bin(context, arena, arena, &source, tile_size, SC_BIN_INDICES, &bins)) {
    return false;
  }
  const size_t count = bins.grid.start[bins.grid.count];
  sc_packed_point* packed = SC_NEW(arena, sc_packed_point, count);
  *tiles = (sc_tiles){bins.grid, sc_new_points(arena, count), packed, bins.items};
  job.order = bins.items;
  return sc_grid_add_index(context, arena, &tiles->grid) &&
         sc_parallel(context, tiles->points.count, 2048, copy_points, &job);
}
