#include "geometry/spacing.h"

/* A surface at a random slant crosses this many cells per square cell side of its area. */
static const float CELLS_PER_AREA = 1.5F;
/* With fewer points to a cell, cells are missed and the area comes out too small. */
static const float LEAST_FILL = 4;
enum { MOST_TRIES = 8, LEAST_POINTS = 32 };

float sc_scan_spacing(spincue_context* context, const sc_source* source, const sc_grid* grid) {
  sc_bins bins = {.grid = *grid};
  const sc_mark mark = sc_arena_mark(&context->scratch);
  for (int tries = 0; tries < MOST_TRIES; ++tries) {
    const size_t points = bins.grid.start[bins.grid.count];
    const float fill = (float)points / sc_max((float)bins.grid.count, 1);
    const float size = bins.grid.size;
    sc_arena_release(&context->scratch, mark);
    if (source->count < LEAST_POINTS) return 0;
    if (fill >= LEAST_FILL) return size / sqrtf(CELLS_PER_AREA * fill);
    const float coarser = size * (fill < 1.1F ? 12.0F : 3.0F);
    if (!sc_bin(context, &context->scratch, &context->scratch, source, coarser, SC_BIN_PLACES, &bins)) {
      return 0;
    }
  }
  sc_arena_release(&context->scratch, mark);
  return 0;
}
