#include "scene/image.h"
#include "scene/wide_pixels.h"

/* Neighbours on one surface differ by less than this many footprints (a slant of 72 degrees) and
 * deviations of the noise. A steeper surface still has two such neighbours, along its contour. */
constexpr float CLOSE_FOOTPRINTS = 3;
constexpr float CLOSE_DEVIATIONS = 5;
/* A mixed pixel hangs this many times as far from the surfaces on both sides of it. */
constexpr float MIXED_STEP = 2;

SC_INLINE sc_wf close_enough(const sc_pixels* pixels, sc_wf depth) {
  return CLOSE_FOOTPRINTS * camera_footprint(&pixels->camera, depth) +
         CLOSE_DEVIATIONS * pixels_noise(pixels, depth);
}

/* A stray has under two neighbours that agree with it, and more that do not. */
typedef struct opinions {
  sc_wi agreeing, measured; /* minus their numbers */
} opinions;

SC_INLINE void ask_neighbour(opinions* so_far, sc_wf neighbour, sc_wf depth, sc_wf tolerance) {
  so_far->agreeing += wf_abs(neighbour - depth) < tolerance;
  so_far->measured += neighbour < SC_NO_RETURN;
}

SC_INLINE sc_wi is_stray(opinions all) {
  return (all.agreeing > -2) & (all.measured < 2 * all.agreeing);
}

SC_INLINE sc_wi hangs_between(sc_wf before, sc_wf depth, sc_wf after, sc_wf step) {
  const sc_wf far = wf_max(before, after);
  return (wf_min(before, after) < depth - step) & (far > depth + step) & (far < SC_NO_RETURN);
}

SC_INLINE size_t count_valid(sc_wf x, size_t index, size_t end) {
  return (size_t)__builtin_popcount(wi_bits((wf_abs(x) <= INFINITY) & wi_before(index, end)));
}

void SC_KERNEL(sc_image_read)(void* data, size_t begin, size_t end, int) {
  enum { BLOCK = 1024 };
  sc_image_job* job = data;
  size_t valid = 0;
  const sc_camera camera = job->pixels->camera;
  const sc_vectors at = job->pixels->at;
  float* raw = job->raw;
  for (size_t first = begin; first < end; first += BLOCK) {
    const size_t last = sc_fewer(first + BLOCK, end);
    SC_KERNEL(sc_source_read)
    (job->source, first, last, (sc_vectors){at.x + first, at.y + first, at.z + first});
    for (size_t i = first; i < last; i += SC_LANES) {
      const sc_wf depth =
          w3_dot(w3_sub(w3_get(at, i), w3_of(camera.origin)), w3_of(camera.basis.z));
      const sc_wf known = wf_select(depth > 0, depth, wf_all(SC_NO_RETURN));
      wf_store(raw + i, wf_select(wi_before(i, last), known, wf_all(SC_UNTRUSTED)));
      valid += count_valid(wf_load(at.x + i), i, last);
    }
  }
  job->valid += valid;
}

void SC_KERNEL(sc_image_mark)(void* data, size_t begin, size_t end, int) {
  sc_image_job* job = data;
  const sc_pixels pixels = *job->pixels;
  const ptrdiff_t row = pixels.width;
  for (size_t i = begin; i < end; i += SC_LANES) {
    const float* raw = job->raw + i;
    const sc_wf depth = wf_load(raw);
    const sc_wf tolerance = close_enough(&pixels, depth);
    const ptrdiff_t steps[4] = {1, row, row - 1, row + 1};
    opinions around = {};
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      ask_neighbour(&around, wf_load(raw - steps[k]), depth, tolerance);
      ask_neighbour(&around, wf_load(raw + steps[k]), depth, tolerance);
    }
    const sc_wf step = MIXED_STEP * tolerance;
    const sc_wi mixed = hangs_between(wf_load(raw - 1), depth, wf_load(raw + 1), step) |
                        hangs_between(wf_load(raw - row), depth, wf_load(raw + row), step);
    const sc_wi stray = is_stray(around);
    const sc_wi empty = depth >= job->fill_depth;
    wf_store(pixels.depth + i, wf_select(empty, wf_all(SC_NO_RETURN),
                                         wf_select(stray | mixed, wf_all(SC_UNTRUSTED), depth)));
    wf_store(pixels.at.x + i, wf_select(stray | empty, wf_all(NAN), wf_load(pixels.at.x + i)));
  }
}

void SC_KERNEL(sc_image_sift)(void* data, size_t begin, size_t end, int) {
  sc_image_job* job = data;
  const sc_pixels pixels = *job->pixels;
  const sc_vectors points = job->points;
  SC_KERNEL(sc_source_read)
  (job->source, begin, end, (sc_vectors){points.x + begin, points.y + begin, points.z + begin});
  size_t valid = 0;
  const int32_t row = pixels.width;
  const int32_t steps[4] = {1, row, row - 1, row + 1};
  for (size_t i = begin; i < end; i += SC_LANES) {
    const sc_w3 point = w3_get(points, i);
    valid += count_valid(point.x, i, end);
    const sc_wide_projected at = camera_project(&pixels.camera, point);
    const sc_wi pixel = pixel_at(&pixels, at);
    const sc_wf tolerance = close_enough(&pixels, at.depth);
    const sc_wi doubted = ~(wf_abs(wf_gather(pixels.depth, pixel) - at.depth) < tolerance);
    if (!wi_bits(doubted)) continue;
    opinions around = {};
    for (int k = 0; k < 4; ++k) {
      ask_neighbour(&around, wf_gather(job->raw, pixel - steps[k]), at.depth, tolerance);
      ask_neighbour(&around, wf_gather(job->raw, pixel + steps[k]), at.depth, tolerance);
    }
    const sc_wi dropped = doubted & (is_stray(around) | (at.depth >= job->fill_depth));
    wf_store(points.x + i, wf_select(dropped, wf_all(NAN), point.x));
  }
  job->valid += valid;
}
