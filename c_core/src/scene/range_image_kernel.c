#include "scene/wide_range_image.h"

SC_INLINE sc_wf place_axis(sc_wi place, int axis) {
  return wf_from((place >> 8 * axis & 255) | (place >> (16 + axis) & 256) |
                 (place >> (18 + axis) & 512));
}

void SC_KERNEL(sc_range_draw)(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const sc_range_job* job = data;
  const sc_range_image image = *job->image;
  const sc_grid* grid = &job->level->bins.grid;
  /* Positive floats order as their bits do. */
  _Atomic uint32_t* nearest = (_Atomic uint32_t*)job->drawn;
  enum { BATCH = 256 };
  int32_t pixels[BATCH + SC_LANES];
  uint32_t ranges[BATCH + SC_LANES];
  size_t cell = begin;
  for (size_t i = grid->start[begin]; cell < end;) {
    size_t count = 0;
    while (cell < end && count < BATCH) {
      const sc_wi place = wi_load(job->level->bins.items + i);
      const sc_w3 within = {place_axis(place, 0), place_axis(place, 1), place_axis(place, 2)};
      const sc_w3 point =
          w3_add(w3_of(sc_grid_corner(grid, cell)), w3_scale(within, wf_all(grid->size / 1024)));
      sc_wf range;
      wi_store(pixels + count, range_project(&image, point, &range));
      wi_store(ranges + count, (sc_wi)range);
      const size_t taken = sc_fewer(SC_LANES, grid->start[cell + 1] - i);
      count += taken;
      i += taken;
      cell += i == grid->start[cell + 1];
    }
    for (size_t k = 0; k < count; ++k) {
      uint32_t held = atomic_load_explicit(&nearest[pixels[k]], memory_order_relaxed);
      while (ranges[k] < held &&
             !atomic_compare_exchange_weak_explicit(&nearest[pixels[k]], &held, ranges[k],
                                                    memory_order_relaxed, memory_order_relaxed)) {
      }
    }
  }
}

/* An empty pixel between two full ones is a gap in the sampling, not a missing return. */
void SC_KERNEL(sc_range_fill)(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const sc_range_job* job = data;
  const size_t width = (size_t)job->image->width;
  for (size_t row = begin; row < end; ++row) {
    const bool border = row < 2 || row + 2 >= (size_t)job->image->height;
    float* to = job->image->range + row * width;
    for (size_t i = 0; i < width; i += SC_LANES) {
      sc_wf range = wf_all(INFINITY);
      if (!border) {
        const float* at = job->drawn + row * width + i;
        const sc_wf between =
            wf_min(wf_load(at - 1) + wf_load(at + 1), wf_load(at - width) + wf_load(at + width));
        range = wf_select(wf_load(at) < INFINITY, wf_load(at), between * 0.5F);
      }
      wf_store(to + i, range);
    }
    to[0] = to[1] = to[width - 2] = to[width - 1] = INFINITY;
  }
}
