#include "scene/backwards.h"

enum { CHORDS = 48, MOST_STEPS = 64, SHORT_CHORDS = 8192 };
/* As a share of the image's side. */
constexpr float SHORT_CHORD = 0.025F;
/* In radians, about: less is flat, and more is an edge. */
constexpr float LEAST_BEND = 0.1F;
constexpr float MOST_BEND = 1;
/* In standard errors. Neighbouring chords are not independent, so it is high. */
constexpr float CLEAR_VOTE = 6;

typedef struct relief {
  float raised, sunken;
} relief;

/* A quantity that is linear along the image of a straight line, and rises towards the sensor. */
static float nearness(const sc_camera* camera, float depth) {
  return camera->projection == SC_PARALLEL ? -depth : 1 / depth;
}

/* Adds how far a row or column lies before and behind the chord between its measured ends. Those
 * are on the backdrop, or on the outline of a lone object. */
static void add_chord(const sc_camera* camera, const float* depths, size_t step, size_t count,
                      relief* sums) {
  size_t first = 0;
  while (first < count && !sc_is_measured(depths[first * step])) ++first;
  while (count > first && !sc_is_measured(depths[(count - 1) * step])) --count;
  if (count < first + 3) return;
  const float start = nearness(camera, depths[first * step]);
  const float slope =
      (nearness(camera, depths[(count - 1) * step]) - start) / (float)(count - 1 - first);
  relief own = {0, 0};
  for (size_t i = first; i < count; i += count / MOST_STEPS + 1) {
    if (!sc_is_measured(depths[i * step])) continue;
    const float height = nearness(camera, depths[i * step]) - start - slope * (float)(i - first);
    own.raised += sc_max(height, 0);
    own.sunken += sc_max(-height, 0);
  }
  /* Roots, so that a chord that ends on a stray does not decide. */
  sums->raised += sqrtf(own.raised);
  sums->sunken += sqrtf(own.sunken);
}

/* In standard errors: how many more short chords lie behind the surface than before it. Parts are
 * mostly convex, even in a hollow bin. A chord that spans a depth edge says nothing. */
static float convexity(const sc_pixels* pixels, const float* depths) {
  const sc_camera* camera = &pixels->camera;
  const size_t width = (size_t)pixels->width;
  const size_t count = width * (size_t)pixels->height;
  const size_t half = 1 + (size_t)(SHORT_CHORD * sqrtf((float)count) / 2);
  float votes = 0;
  float voters = 1;
  for (size_t k = 0; k < SHORT_CHORDS; ++k) {
    const size_t middle = count * k / SHORT_CHORDS + k * 7919 % (count / SHORT_CHORDS + 1);
    const size_t reach = half * (k % 2 ? width : 1);
    if (middle < reach || middle + reach >= count) continue;
    const float before = depths[middle - reach], after = depths[middle + reach];
    const float depth = depths[middle];
    const float length = (float)half * camera->pitch[k % 2] * sc_camera_spread(camera, depth);
    const float bend = fabsf(before + after - 2 * depth);
    if (!(bend > LEAST_BEND * length && bend < MOST_BEND * length)) continue;
    votes += copysignf(
        1, 2 * nearness(camera, depth) - nearness(camera, before) - nearness(camera, after));
    ++voters;
  }
  return votes / sqrtf(voters);
}

bool sc_looks_from_behind(const sc_pixels* pixels, const float* depths) {
  const size_t width = (size_t)pixels->width;
  const size_t height = (size_t)pixels->height;
  relief sums = {0, 0};
  for (size_t k = 0; k < CHORDS; ++k) {
    add_chord(&pixels->camera, depths + height * k / CHORDS * width, 1, width, &sums);
    add_chord(&pixels->camera, depths + width * k / CHORDS, width, height, &sums);
  }
  const float convex = convexity(pixels, depths);
  const bool hollow = sums.sunken > sums.raised;
  /* A parallel view has no preferred side. Any other is given up only on both kinds of evidence. */
  if (pixels->camera.projection != SC_PARALLEL) return hollow && convex < -CLEAR_VOTE;
  return fabsf(convex) > CLEAR_VOTE ? convex < 0 : hollow;
}

sc_camera sc_turned_around(const sc_camera* camera, sc_v3 middle, float extent) {
  const sc_m3 basis = {camera->basis.x, v3_scale(camera->basis.y, -1),
                       v3_scale(camera->basis.z, -1)};
  sc_camera turned = *camera;
  turned.basis = basis;
  turned.origin = sc_parallel_camera(basis, middle, extent).origin;
  turned.to_pixel.u[2] *= -1;
  turned.to_pixel.v[2] *= -1;
  for (int k = 0; k < SC_AFFINE_TERMS; ++k) turned.to_view.v[k] *= -1;
  return turned;
}
