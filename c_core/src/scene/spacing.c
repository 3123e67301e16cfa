#include "scene/spacing.h"

/* A surface at a random slant crosses this many cells per square cell side of its area. */
constexpr float CELLS_PER_AREA = 1.5F;
/* With fewer points to a cell, cells are missed and the area comes out too small. */
constexpr float LEAST_FILL = 4;
/* The exact mean is the steadier, so it stands unless it is this many times a sample's. */
constexpr float MOST_SAMPLING_ERROR = 1.5F;
enum {
  MOST_TRIES = 8,
  LEAST_POINTS = 32,
  SAMPLED_POINTS = 8192,
  LEAST_CELLS = 64,
  MOST_COMPARED = 1024
};

/* A cell with more than MOST_COMPARED different places is taken to have no repeats. */
static size_t count_different(const uint32_t* places, size_t count) {
  uint32_t seen[4 * MOST_COMPARED];
  size_t slots = 8;
  while (slots < 4 * sc_fewer(count, MOST_COMPARED)) slots *= 2;
  memset(seen, 0xFF, slots * sizeof *seen);
  size_t different = 0;
  for (size_t i = 0; i < count; ++i) {
    size_t slot = (places[i] * 2654435769U >> 20) & (slots - 1);
    while (seen[slot] != SC_NONE && seen[slot] != places[i]) slot = (slot + 1) & (slots - 1);
    different += seen[slot] == SC_NONE;
    seen[slot] = places[i];
    if (different > MOST_COMPARED) return count;
  }
  return different;
}

/* Points to a cell. Copies of a point make a scan no finer, so they count once. */
static float mean_fill(const sc_bins* bins) {
  const sc_grid* grid = &bins->grid;
  const float fill = (float)grid->start[grid->count] / sc_max((float)grid->count, 1);
  if (!bins->items) return fill;
  const size_t cells =
      sc_fewer(LEAST_CELLS + (size_t)(SAMPLED_POINTS / sc_max(fill, 1)), grid->count);
  size_t points = 0;
  for (size_t i = 0; i < cells; ++i) {
    const uint32_t* start = grid->start + grid->count * i / cells;
    points += count_different(bins->items + start[0], start[1] - start[0]);
  }
  const float sampled = (float)points / sc_max((float)cells, 1);
  return fill > MOST_SAMPLING_ERROR * sampled ? sampled : fill;
}

float sc_scan_spacing(spincue_context* context, const sc_source* source, sc_bins bins) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  for (int tries = 0; tries < MOST_TRIES; ++tries) {
    const float fill = mean_fill(&bins);
    const float size = bins.grid.size;
    sc_arena_release(&context->scratch, mark);
    if (source->count < LEAST_POINTS) return 0;
    if (fill >= LEAST_FILL) return size / sqrtf(CELLS_PER_AREA * fill);
    const float coarser = size * (fill < 1.1F ? 12.0F : 3.0F);
    if (!sc_bin(context, &context->scratch, &context->scratch, source, coarser, SC_BIN_PLACES,
                &bins)) {
      return 0;
    }
  }
  sc_arena_release(&context->scratch, mark);
  return 0;
}

/* Of the 27 cells of a block, a line crosses about 4 and a surface about 13. */
static bool is_surface(const sc_grid* grid, const sc_around* around) {
  size_t tested = 0;
  size_t full = 0;
  for (size_t cell = 0; cell < grid->count; cell += grid->count / 256 + 1, ++tested) {
    uint32_t cells[27];
    full += sc_around_cells(&around[cell], cells) >= 7;
  }
  return tested < LEAST_POINTS || 2 * full > tested;
}

float sc_line_gap(spincue_context* context, const sc_source* source, const sc_grid* grid,
                  const sc_around* around) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  sc_bins bins = {.grid = *grid};
  float gap = 0;
  for (int tries = 0; tries < MOST_TRIES && around && !is_surface(&bins.grid, around); ++tries) {
    gap = 2 * bins.grid.size;
    sc_arena_release(scratch, mark);
    const bool binned = sc_bin(context, scratch, scratch, source, gap, SC_BIN_PLACES, &bins);
    around = binned ? sc_grid_around(context, scratch, &bins.grid) : nullptr;
  }
  sc_arena_release(scratch, mark);
  return gap;
}
