#include "scene/gaps.h"

/* In deviations of a pixel's noise. */
constexpr float GAP_DEVIATIONS = 3;
/* A longer way, in pixels, has gone round a spinning scanner's seam. */
constexpr float LONGEST_WAY = 2048;

/* Points with normal . point below `level` are in it. */
typedef struct half_space {
  sc_v3 normal;
  float level;
} half_space;

/* A gap's steep walls give untrusted pixels. Of those, a mixed one still has a point and a stray
 * has a NaN, as a pixel with no return does. */
static inline bool is_behind(const sc_pixels* pixels, ptrdiff_t pixel, half_space below) {
  return !(v3_dot(sc_get(pixels->at, (size_t)pixel), below.normal) >= below.level);
}

/* A pixel that is alone in being deep is noise, or a dropout. */
static bool has_deep_neighbours(const sc_pixels* pixels, ptrdiff_t pixel, half_space below) {
  int deep = 0;
  for (ptrdiff_t v = -1; v <= 1; ++v) {
    for (ptrdiff_t u = -1; u <= 1; ++u)
      deep += is_behind(pixels, pixel + v * pixels->width + u, below);
  }
  return deep >= 3;
}

static bool is_inside(const sc_pixels* pixels, sc_projected at) {
  return at.depth > 0 && at.u > 1 && at.v > 1 && at.u < (float)(pixels->width - 2) &&
         at.v < (float)(pixels->height - 2);
}

bool sc_crosses_gap(const sc_pixels* pixels, sc_seen_point from, sc_seen_point to, sc_v3 normal,
                    float tolerance) {
  const sc_projected a = from.pixel, b = to.pixel;
  /* Steps along one axis at a time, which cannot slip through a diagonal line. */
  const float length = fabsf(b.u - a.u) + fabsf(b.v - a.v);
  if (!(length < LONGEST_WAY && is_inside(pixels, a) && is_inside(pixels, b))) return false;
  const float cosine = v3_dot(normal, sc_camera_towards(&pixels->camera, from.at));
  half_space below = {v3_scale(normal, copysignf(1, cosine)), 0};
  below.level = sc_min(v3_dot(from.at, below.normal), v3_dot(to.at, below.normal)) - tolerance -
                GAP_DEVIATIONS * fabsf(cosine) * sc_pixels_noise(pixels, a.depth);
  const int steps = (int)length + 1;
  const float across = (b.u - a.u) / (float)steps;
  const float down = (b.v - a.v) / (float)steps;
  sc_projected at = {a.u + 0.5F, a.v + 0.5F, a.depth};
  for (int i = 0; i <= steps; ++i) {
    const ptrdiff_t pixel = (ptrdiff_t)at.v * pixels->width + (ptrdiff_t)at.u;
    if (is_behind(pixels, pixel, below) && has_deep_neighbours(pixels, pixel, below)) return true;
    at.u += across;
    at.v += down;
  }
  return false;
}
