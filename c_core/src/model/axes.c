#include "model/axes.h"

#include "spatial/fit.h"

enum { MOST_POINTS = 4096 };

/* The direction of the most spread at right angles to a unit vector. */
static sc_v3 widest_across(sc_spread spread, sc_v3 normal) {
  const sc_m3 plane = m3_about(normal);
  const float along_x = sc_spread_along(spread, plane.x);
  const float along_y = sc_spread_along(spread, plane.y);
  const float mixed = sc_spread_along(spread, v3_add(plane.x, plane.y)) - along_x - along_y;
  const float angle = atan2f(mixed, along_x - along_y) / 2;
  return v3_along(v3_scale(plane.x, cosf(angle)), plane.y, sinf(angle));
}

sc_m3 sc_spread_axes(spincue_isa isa, sc_spread spread) {
  const sc_moments moments = {.count = 3, .spread = spread};
  sc_fit fit;
  SC_PICK(isa, sc_fit_planes)(&moments, 1, &fit);
  /* Along a line the plane's normal is ill-defined, and a step of power iteration mends that. */
  const sc_v3 d = spread.squares;
  const sc_v3 p = spread.products;
  const sc_m3 matrix = {{d.x, p.x, p.z}, {p.x, d.y, p.y}, {p.z, p.y, d.z}};
  const sc_v3 longest = v3_unit(m3_apply(matrix, widest_across(spread, v3_unit(fit.normal))));
  const sc_v3 second = widest_across(spread, longest);
  return (sc_m3){longest, second, v3_cross(longest, second)};
}

sc_axes sc_principal_axes(spincue_isa isa, const sc_surface* surface) {
  const size_t count = sc_fewer(surface->points.count, MOST_POINTS);
  sc_spread spread = {};
  for (size_t i = 0; i < count; ++i) {
    spread = sc_spread_add(spread, sc_spread_of(sc_get(surface->points.at, i)), 1 / (float)count);
  }
  const sc_m3 rows = sc_spread_axes(isa, spread);
  sc_v3 low = {0, 0, 0};
  sc_v3 high = {0, 0, 0};
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 at = m3_apply(rows, sc_get(surface->points.at, i));
    low = v3_least(low, at);
    high = v3_most(high, at);
  }
  return (sc_axes){rows, v3_scale(v3_add(low, high), 0.5F), v3_sub(high, low)};
}

sc_m3 sc_match_axes(const sc_axes* to, const sc_axes* from, int match) {
  const sc_v3 rows[3] = {from->rows.x, from->rows.y, from->rows.z};
  const int first = match / 8;
  const sc_v3 x = v3_scale(rows[first], match & 1 ? -1.0F : 1.0F);
  const sc_v3 y = v3_scale(rows[(first + 1 + (match >> 2 & 1)) % 3], match & 2 ? -1.0F : 1.0F);
  return m3_multiply(m3_transpose(to->rows), (sc_m3){x, y, v3_cross(x, y)});
}
