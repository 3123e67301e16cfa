#include "scene/resample.h"
#include "scene/wide_pixels.h"

enum { BLOCK = 512, PLACES = 1 << 16 };
/* In footprints: two pixels this far apart in depth are not one surface with a gap in it. */
constexpr float GAP_STEP = 6;

SC_INLINE sc_wi place_in_pixel(sc_wf coordinate) {
  const sc_wf shifted = wf_clamp(coordinate + 0.5F, 0, 1 << 24);
  return wi_from((shifted - wf_from(wi_from(shifted))) * (float)PLACES);
}

void SC_KERNEL(sc_draw_points)(void* data, size_t begin, size_t end, int) {
  const sc_drawing job = *(const sc_drawing*)data;
  const sc_pixels pixels = *job.pixels;
  float x[BLOCK] = {}, y[BLOCK] = {}, z[BLOCK] = {};
  uint32_t pixel[BLOCK], depth[BLOCK], place[BLOCK];
  for (size_t first = begin; first < end; first += BLOCK) {
    const size_t count = sc_fewer(BLOCK, end - first);
    SC_KERNEL(sc_source_read)(job.source, first, first + count, (sc_vectors){x, y, z});
    for (size_t i = 0; i < count; i += SC_LANES) {
      const sc_wide_projected at = camera_project(&pixels.camera, w3_load(x, y, z, i));
      const sc_wi inside = (at.u > -0.5F) & (at.u < (float)pixels.width - 0.5F) & (at.v > -0.5F) &
                           (at.v < (float)pixels.height - 0.5F) & (at.depth < SC_NO_RETURN);
      wi_store(pixel + i, inside & pixel_at(&pixels, at));
      wi_store(depth + i, (sc_wi)at.depth);
      wi_store(place + i, (sc_wi)((sc_wu)place_in_pixel(at.v) << 16) | place_in_pixel(at.u));
    }
    for (size_t i = 0; i < count; ++i) {
      if (pixel[i] == 0) continue;
      const uint64_t point = (uint64_t)depth[i] << 32 | place[i];
      uint64_t held = atomic_load_explicit(&job.nearest[pixel[i]], memory_order_relaxed);
      while (point < held &&
             !atomic_compare_exchange_weak_explicit(&job.nearest[pixel[i]], &held, point,
                                                    memory_order_relaxed, memory_order_relaxed)) {
      }
      /* Every point but the nearest loses once. */
      const uint32_t lost = (uint32_t)((point < held ? held : point) >> 32);
      if (held >> 32 >= 0x7F800000U) continue;
      uint8_t extras = atomic_load_explicit(&job.extras[pixel[i]], memory_order_relaxed);
      while (extras < UINT8_MAX && !atomic_compare_exchange_weak_explicit(
                                       &job.extras[pixel[i]], &extras, (uint8_t)(extras + 1),
                                       memory_order_relaxed, memory_order_relaxed)) {
      }
      uint32_t far = atomic_load_explicit(&job.farthest[pixel[i]], memory_order_relaxed);
      while (lost > far &&
             !atomic_compare_exchange_weak_explicit(&job.farthest[pixel[i]], &far, lost,
                                                    memory_order_relaxed, memory_order_relaxed)) {
      }
    }
  }
}

/* The nearest depth within `reach` steps. */
SC_INLINE sc_wf next_drawn(const float* drawn, ptrdiff_t step, int reach) {
  const sc_wf first = wf_load(drawn + step);
  return reach == 1 ? first : wf_select(first < SC_NO_RETURN, first, wf_load(drawn + 2 * step));
}

/* An empty pixel between two full ones is a gap in the sampling, not a missing return. */
SC_INLINE sc_wf close_gap(const sc_pixels* pixels, const float* drawn, int reach) {
  const ptrdiff_t row = pixels->width;
  const ptrdiff_t steps[4] = {1, row, row - 1, row + 1};
  sc_wf least_step = wf_all(INFINITY);
  sc_wf between = wf_all(SC_NO_RETURN);
  for (int k = 0; k < 2 * reach; ++k) {
    const sc_wf before = next_drawn(drawn, -steps[k], reach);
    const sc_wf after = next_drawn(drawn, steps[k], reach);
    const sc_wi better = wf_abs(after - before) < least_step;
    least_step = wf_select(better, wf_abs(after - before), least_step);
    between = wf_select(better, 0.5F * (before + after), between);
  }
  const sc_wi torn = least_step > GAP_STEP * camera_footprint(&pixels->camera, between);
  return wf_select(torn & (between < SC_NO_RETURN), wf_all(SC_UNTRUSTED), between);
}

void SC_KERNEL(sc_draw_pixels)(void* data, size_t begin, size_t end, int) {
  const sc_drawing job = *(const sc_drawing*)data;
  const sc_pixels pixels = *job.pixels;
  const size_t width = (size_t)pixels.width;
  for (size_t i = begin; i < end; i += SC_LANES) {
    sc_wf depth = wf_load(job.drawn + i);
    const sc_wi drawn = depth < SC_NO_RETURN;
    if (pixels.resampled)
      depth = wf_select(drawn, depth, close_gap(&pixels, job.drawn + i, job.widest_gap));
    const sc_wu place =
        (sc_wu)wi_select(drawn, wi_gather((const void*)(job.nearest + i), 2 * wi_lanes()),
                         wi_all((int32_t)((uint32_t)PLACES / 2 << 16 | PLACES / 2)));
    const size_t row = i / width;
    const sc_wf u = wf_from(wi_lanes() + (int32_t)(i % width)) - 0.5F +
                    wf_from((sc_wi)(place & (PLACES - 1))) * (1.0F / PLACES);
    const sc_wf v = (float)row - 0.5F + wf_from((sc_wi)(place >> 16)) * (1.0F / PLACES);
    const sc_wide_ray ray = camera_ray(&pixels.camera, u, v);
    w3_set(pixels.at, i, w3_add(ray.origin, w3_scale(ray.direction, depth)));
    wf_store(job.raw + i, depth);
  }
}
