#include "scene/edges.h"
#include "scene/wide_pixels.h"

/* In deviations of the noise. Neighbours that bend more than this lie across an edge. */
constexpr float SMOOTH_BEND = 5;
/* A shoulder is an edge if it bends by this many deviations and by this many pixel widths. A step
 * of five deviations passes, and the curve of anything over a few pixels wide does not. */
constexpr float EDGE_NOISE = 3.3F;
constexpr float EDGE_WIDTHS = 1.3F;
/* In pixel widths per pixel. A steeper surface drops out anywhere, not just where it ends. */
constexpr float STEEPEST = 2.5F;
/* In pixels: the widest shadow that is told from a gap. */
enum { WIDEST_SHADOW = 48 };

void SC_KERNEL(sc_smooth_depths)(void* data, size_t begin, size_t end, int) {
  const sc_edge_job* job = data;
  const sc_pixels copy = *job->pixels;
  const sc_pixels* pixels = &copy;
  float* smooth = job->smooth;
  const ptrdiff_t steps[4] = {1, pixels->width - 1, pixels->width, pixels->width + 1};
  for (size_t i = begin; i < end; i += SC_LANES) {
    const float* at = pixels->depth + i;
    const sc_wf own = wf_load(at);
    const sc_wf limit = SMOOTH_BEND * pixels_noise(pixels, own);
    sc_wf bends = {}, around = {}, count = wf_all(1), steepest = {};
    for (int k = 0; k < 4; ++k) {
      const sc_wf before = wf_load(at - steps[k]);
      const sc_wf after = wf_load(at + steps[k]);
      const sc_wf bend = before + after - 2 * own;
      const sc_wi straight = wf_abs(bend) < limit;
      bends += wf_where(straight, bend);
      count += wf_where(straight, wf_all(2));
      around += before + after;
      steepest = wf_max(wf_abs(after - before), steepest);
    }
    around *= 0.125F;
    const sc_wi lone = ~(own < SC_NO_RETURN) & (around < SC_NO_RETURN) &
                       (steepest < 2 * STEEPEST * camera_footprint(&pixels->camera, around));
    wf_store(smooth + i, wf_select(lone, around, own + bends / count));
  }
}

/* How sharply the surface turns away from the sensor at a pixel, over two scales. */
SC_INLINE sc_wf shoulder(const float* at, ptrdiff_t step) {
  return (wf_load(at - 2 * step) + wf_load(at - step)) +
         (wf_load(at + step) + wf_load(at + 2 * step)) - 4 * wf_load(at);
}

/* Whether the gap beside a pixel is the end of its surface, and not a shadow cast on it. */
SC_INLINE bool ends_at_gap(const sc_pixels* pixels, size_t pixel, ptrdiff_t step, float margin) {
  const size_t count = (size_t)pixels->width * (size_t)pixels->height;
  const float own = pixels->depth[pixel];
  /* A walk along a row must not run on into the next. */
  const int column = (int)((uint32_t)pixel % (uint32_t)pixels->width);
  const int room = step == 1 ? pixels->width - 1 - column : step == -1 ? column : WIDEST_SHADOW;
  bool empty = false;
  for (int crossed = 0; crossed < WIDEST_SHADOW && crossed < room; ++crossed) {
    pixel += (size_t)step;
    if (pixel >= count) break;
    const float depth = pixels->depth[pixel];
    if (sc_is_measured(depth))
      return empty ? depth > own - margin * (1 + 0.5F * (float)crossed) : depth > own + margin;
    empty |= depth == SC_NO_RETURN;
    if (!empty && crossed > SC_GUARD_ROWS) break;
  }
  return empty;
}

/* The lanes that end forwards, and those that end backwards. */
SC_INLINE void mark_along(const sc_pixels* pixels, size_t index, ptrdiff_t step, unsigned ends[2]) {
  const float* at = pixels->depth + index;
  const sc_wf own = wf_load(at);
  const sc_wf width = camera_footprint(&pixels->camera, own);
  const sc_wf least = wf_max(EDGE_NOISE * pixels_noise(pixels, own), EDGE_WIDTHS * width);
  const sc_wf bend = shoulder(at, step);
  if (!wi_bits((own < SC_NO_RETURN) & ~(bend < least))) return;

  const sc_wf bends[2] = {shoulder(at + step, step), shoulder(at - step, step)};
  const sc_wi peak = (bend < INFINITY) & ~((bends[0] >= bend) & (bends[0] < INFINITY)) &
                     ~((bends[1] > bend) & (bends[1] < INFINITY));
  for (int back = 0; back < 2; ++back) {
    const ptrdiff_t out = back ? -step : step;
    const sc_wf inner = own - wf_load(at - 2 * out);
    const sc_wf next = wf_load(at + out);
    const sc_wf outer = wf_load(at + 2 * out) - own;
    const sc_wi gentle = wf_abs(inner) < 2 * STEEPEST * width + least;
    const sc_wf needed = least + 0.5F * wf_abs(inner);
    const sc_wi falls = peak & (bend > needed) & (outer > wf_abs(inner));
    const sc_wi falls_to_gap =
        ~(outer < INFINITY) & (next < SC_NO_RETURN) & (2 * (next - own) - inner > needed);
    ends[back] = wi_bits(gentle & (falls | falls_to_gap));
    const sc_wi fell_already =
        2 * (own - wf_load(at - out)) - (wf_load(at - out) - wf_load(at - 3 * out)) > needed;
    for (unsigned left = wi_bits(gentle & ~fell_already & ~(next < SC_NO_RETURN)); left;
         left &= left - 1) {
      const int lane = __builtin_ctz(left);
      ends[back] |= (unsigned)ends_at_gap(pixels, index + (size_t)lane, out, least[lane]) << lane;
    }
  }
}

void SC_KERNEL(sc_mark_edges)(void* data, size_t begin, size_t end, int) {
  sc_edge_job* job = data;
  size_t count = 0;
  const sc_pixels pixels = *job->pixels;
  uint8_t* sides = job->sides;
  memset(sides + begin, 0, end - begin);
  for (size_t i = begin; i < end; i += SC_LANES) {
    if (!wi_bits(wf_load(pixels.depth + i) < SC_NO_RETURN)) continue;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; ++axis) {
      unsigned ends[2] = {0, 0};
      mark_along(&pixels, i, axis ? pixels.width : 1, ends);
      for (int back = 0; back < 2; ++back) {
        for (unsigned left = ends[back]; left; left &= left - 1, ++count)
          sides[i + (size_t)__builtin_ctz(left)] |= (uint8_t)(1 << (axis + 2 * back));
      }
    }
  }
  job->side_count += count;
}
