/* Sums that give the best plane through a set of points. */
#ifndef SC_SPATIAL_MOMENTS_H
#define SC_SPATIAL_MOMENTS_H

#include "base/vec.h"

/* A symmetric matrix: xx, yy, zz and xy, yz, zx. */
typedef struct sc_spread {
  sc_v3 squares, products;
} sc_spread;

typedef struct sc_moments {
  float count;
  sc_v3 mean;
  sc_spread spread; /* the covariance */
} sc_moments;

static inline sc_spread sc_spread_of(sc_v3 a) {
  return (sc_spread){{a.x * a.x, a.y * a.y, a.z * a.z}, {a.x * a.y, a.y * a.z, a.z * a.x}};
}

/* a + weight * b */
static inline sc_spread sc_spread_add(sc_spread a, sc_spread b, float weight) {
  return (sc_spread){v3_along(a.squares, b.squares, weight),
                     v3_along(a.products, b.products, weight)};
}

/* The variance along a unit vector. */
static inline float sc_spread_along(sc_spread spread, sc_v3 direction) {
  const sc_spread outer = sc_spread_of(direction);
  return v3_dot(spread.squares, outer.squares) + 2 * v3_dot(spread.products, outer.products);
}

static inline void sc_moments_merge(sc_moments* into, const sc_moments* more) {
  into->count += more->count;
  const float share = more->count / into->count;
  const sc_v3 step = v3_sub(more->mean, into->mean);
  into->mean = v3_along(into->mean, step, share);
  into->spread = sc_spread_add(into->spread, sc_spread_add(more->spread, into->spread, -1), share);
  into->spread = sc_spread_add(into->spread, sc_spread_of(step), share * (1 - share));
}

#endif
