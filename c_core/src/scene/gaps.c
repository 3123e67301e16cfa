#include "scene/gaps.h"

/* In deviations of a pixel's noise. */
static const float GAP_DEVIATIONS = 3;
/* The cosine of a slant beyond which depth says no more about the distance from a plane. */
static const float LEAST_COSINE = 0.1F;
/* A longer way, in pixels, has gone round a spinning scanner's seam. */
static const float LONGEST_WAY = 2048;

/* A pixel that is alone in being deep is noise, or a dropout. */
static bool is_in_gap(const float* depth, ptrdiff_t row, float limit) {
  if (*depth <= limit) return false;
  int deep = 0;
  for (ptrdiff_t v = -1; v <= 1; ++v) {
    for (ptrdiff_t u = -1; u <= 1; ++u) deep += depth[v * row + u] > limit;
  }
  return deep >= 3;
}

bool sc_crosses_gap(const sc_pixels* pixels, sc_v3 from, sc_v3 to, sc_v3 normal, float tolerance) {
  const sc_camera* camera = &pixels->camera;
  const sc_projected a = sc_camera_project(camera, from);
  const sc_projected b = sc_camera_project(camera, to);
  /* Steps along one axis at a time, which cannot slip through a diagonal line. */
  const float length = fabsf(b.u - a.u) + fabsf(b.v - a.v);
  if (!(length < LONGEST_WAY && a.depth > 0 && b.depth > 0)) return false;
  const float cosine = sc_max(fabsf(v3_dot(normal, sc_camera_towards(camera, from))), LEAST_COSINE);
  const int steps = (int)length + 1;
  const float share = 1 / (float)steps;
  const sc_projected step = {(b.u - a.u) * share, (b.v - a.v) * share, (b.depth - a.depth) * share};
  /* A pixel's middle is up to one pixel down the slope from the way. */
  const float slope = sc_camera_footprint(camera, a.depth) * sqrtf(sc_max(1 - cosine * cosine, 0));
  const float slack = GAP_DEVIATIONS * sc_pixels_noise(pixels, a.depth) + (tolerance + slope) / cosine;
  sc_projected at = a;
  for (int i = 0; i <= steps; ++i) {
    if (is_in_gap(pixels->depth + sc_pixel_at(pixels, at), pixels->width, at.depth + slack)) return true;
    at = (sc_projected){at.u + step.u, at.v + step.v, at.depth + step.depth};
  }
  return false;
}
