/* moments.h across lanes. */
#ifndef SC_SPATIAL_WIDE_MOMENTS_H
#define SC_SPATIAL_WIDE_MOMENTS_H

#include "base/wide_vec.h"
#include "spatial/moments.h"

typedef struct sc_wide_sums {
  sc_wf weight;
  sc_w3 sum, squares, products;
} sc_wide_sums;

SC_INLINE void wide_sums_add(sc_wide_sums* sums, sc_w3 offset, sc_wf weight) {
  const sc_w3 w = w3_scale(offset, weight);
  sums->weight += weight;
  sums->sum = w3_add(sums->sum, w);
  sums->squares = w3_add(sums->squares, (sc_w3){w.x * offset.x, w.y * offset.y, w.z * offset.z});
  sums->products = w3_add(sums->products, (sc_w3){w.x * offset.y, w.y * offset.z, w.z * offset.x});
}

/* The moments of points that were added as offsets from `origin`. */
SC_INLINE sc_moments wide_sums_total(const sc_wide_sums* sums, sc_v3 origin) {
  const sc_quad first = wf_sums(sums->sum.x, sums->sum.y, sums->sum.z, sums->weight);
  const float count = first[3];
  const float share = 1 / sc_max(count, 1e-9F);
  const sc_quad squares =
      share * wf_sums(sums->squares.x, sums->squares.y, sums->squares.z, sums->weight);
  const sc_quad products =
      share * wf_sums(sums->products.x, sums->products.y, sums->products.z, sums->weight);
  const sc_v3 mean = v3_scale((sc_v3){first[0], first[1], first[2]}, share);
  const sc_spread raw = {{squares[0], squares[1], squares[2]},
                         {products[0], products[1], products[2]}};
  return (sc_moments){count, v3_add(origin, mean), sc_spread_add(raw, sc_spread_of(mean), -1)};
}

#endif
