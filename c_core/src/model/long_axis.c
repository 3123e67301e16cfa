#include "model/long_axis.h"

/* A bar is this many times as long as it is wide, and this share of its normals is square to it. */
constexpr float BAR_LENGTH = 2.2F;
constexpr float BAR_SIDES = 0.8F;
constexpr float SQUARE_COSINE = 0.25F;
enum { POINTS = 1024 };

sc_long_axis sc_find_long_axis(const sc_surface* surface, sc_v3 direction) {
  const sc_points* points = &surface->points;
  const size_t count = sc_fewer(POINTS, points->count);
  float radius = 0;
  size_t sides = 0;
  for (size_t i = 0; i < count; ++i) {
    radius = sc_max(radius, v3_length(v3_cross(sc_get(points->at, i), direction)));
    sides += fabsf(v3_dot(sc_get(points->normal, i), direction)) < SQUARE_COSINE;
  }
  return (sc_long_axis){
      direction, radius,
      surface->diameter > 2 * BAR_LENGTH * radius && (float)sides > BAR_SIDES * (float)count};
}
