#include "spatial/layer.h"

/* In cells. */
constexpr float TILE_SIZE = 4;

static void link_samples(void* data, size_t begin, size_t end, int) {
  const sc_layer* layer = data;
  for (size_t i = begin; i < end; ++i) layer->tiled[layer->tiles.source[i]] = (uint32_t)i;
}

static void link_cells(void* data, size_t begin, size_t end, int) {
  const sc_layer* layer = data;
  const uint32_t* start = layer->level.sample_start;
  for (size_t cell = begin; cell < end; ++cell) {
    float least = INFINITY;
    layer->cell_sample[cell] = SC_NONE;
    for (size_t i = start[cell]; i < start[cell + 1]; ++i) {
      if (layer->tiled[i] == SC_NONE) continue;
      layer->cell_of[layer->tiled[i]] = (uint32_t)cell;
      const float distance2 =
          v3_distance2(sc_get(layer->level.samples.at, i), layer->level.voxels.moments[cell].mean);
      layer->cell_sample[cell] = distance2 < least ? layer->tiled[i] : layer->cell_sample[cell];
      least = sc_min(least, distance2);
    }
  }
}

bool sc_layer_sample(spincue_context* context, sc_arena* arena, bool on_planes, sc_layer* layer) {
  sc_level* level = &layer->level;
  if (!sc_level_sample(context, arena, on_planes, level) ||
      !sc_tiles_build(context, arena, &level->samples, TILE_SIZE * level->bins.grid.size,
                      &layer->tiles)) {
    return false;
  }
  layer->tiled = SC_NEW(arena, uint32_t, level->samples.count);
  layer->cell_of = SC_NEW(arena, uint32_t, layer->tiles.points.count);
  const size_t cells = level->bins.grid.count;
  layer->cell_sample = SC_NEW(arena, uint32_t, cells);
  layer->active = SC_NEW(arena, uint32_t, sc_fewer(cells, level->samples.count));
  if (!sc_ok(context)) return false;
  memset(layer->tiled, 0xFF, level->samples.count * sizeof *layer->tiled);
  sc_parallel(context, layer->tiles.points.count, 8192, link_samples, layer);
  if (!sc_parallel(context, cells, 1024, link_cells, layer)) return false;
  size_t count = 0;
  for (size_t cell = 0; cell < cells; ++cell) {
    layer->active[count] = (uint32_t)cell;
    count += layer->cell_sample[cell] != SC_NONE;
  }
  layer->active_count = count;
  return true;
}

typedef struct thin_job {
  sc_layer* layer;
  sc_points samples; /* per active cell */
} thin_job;

static void take_cell_samples(void* data, size_t begin, size_t end, int) {
  const thin_job* job = data;
  const sc_points* all = &job->layer->tiles.points;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t sample = job->layer->cell_sample[job->layer->active[i]];
    sc_set(job->samples.at, i, sc_get(all->at, sample));
    sc_set(job->samples.normal, i, sc_get(all->normal, sample));
  }
}

static void link_coarse(void* data, size_t begin, size_t end, int) {
  const sc_layer* layer = data;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t cell = layer->coarse.source[i] = layer->active[layer->coarse.source[i]];
    layer->coarse_roughness[i] =
        layer->level.roughness[layer->tiles.source[layer->cell_sample[cell]]];
  }
}

bool sc_layer_thin(spincue_context* context, sc_arena* arena, sc_layer* layer) {
  thin_job job = {layer, sc_new_points(arena, layer->active_count)};
  layer->coarse_roughness = SC_NEW(arena, float, layer->active_count);
  return sc_parallel(context, layer->active_count, 1024, take_cell_samples, &job) &&
         sc_tiles_build(context, arena, &job.samples, layer->tiles.grid.size, &layer->coarse) &&
         sc_parallel(context, layer->coarse.points.count, 1024, link_coarse, layer);
}
