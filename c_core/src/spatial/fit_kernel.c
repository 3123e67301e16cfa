/* The adjugate of a covariance has the normal as its leading eigenvector. Squaring it three
 * times isolates that vector with no branch, so a vector of planes is fitted at once. */
#include "base/wide_vec.h"
#include "spatial/fit.h"

typedef struct symmetric {
  sc_wf xx, yy, zz, xy, yz, zx;
} symmetric;

SC_INLINE sc_wf trace(symmetric m) { return m.xx + m.yy + m.zz; }

SC_INLINE symmetric with_unit_trace(symmetric m) {
  const sc_wf by = 1 / wf_max(trace(m), wf_all(1e-30F));
  return (symmetric){m.xx * by, m.yy * by, m.zz * by, m.xy * by, m.yz * by, m.zx * by};
}

SC_INLINE sc_w3 apply(symmetric m, sc_w3 a) {
  return (sc_w3){m.xx * a.x + m.xy * a.y + m.zx * a.z, m.xy * a.x + m.yy * a.y + m.yz * a.z,
                 m.zx * a.x + m.yz * a.y + m.zz * a.z};
}

SC_INLINE symmetric squared(symmetric m) {
  const sc_w3 x = {m.xx, m.xy, m.zx};
  const sc_w3 y = {m.xy, m.yy, m.yz};
  const sc_w3 z = {m.zx, m.yz, m.zz};
  return (symmetric){w3_dot(x, x), w3_dot(y, y), w3_dot(z, z),
                     w3_dot(x, y), w3_dot(y, z), w3_dot(z, x)};
}

void SC_KERNEL(sc_fit_planes)(const sc_moments* moments, size_t count, sc_fit* fits) {
  for (size_t first = 0; first < count; first += SC_LANES) {
    const size_t lanes = sc_fewer(SC_LANES, count - first);
    const float* base = &moments[first].spread.squares.x;
    const sc_wi at = (wi_lanes() & wi_before(first, count)) * (int32_t)(sizeof *moments / 4);
    const sc_wide_row front = gather_quads(base, at), back = gather_quads(base, at + 2);
    const symmetric spread = {front.items[0], front.items[1], front.items[2],
                              front.items[3], back.items[2],  back.items[3]};
    const symmetric c = with_unit_trace(spread);
    const symmetric adjugate = {c.yy * c.zz - c.yz * c.yz, c.zz * c.xx - c.zx * c.zx,
                                c.xx * c.yy - c.xy * c.xy, c.yz * c.zx - c.xy * c.zz,
                                c.zx * c.xy - c.yz * c.xx, c.xy * c.yz - c.zx * c.yy};
    const symmetric m = squared(squared(squared(with_unit_trace(adjugate))));
    sc_w3 normal = w3_select(m.xx > m.yy, (sc_w3){m.xx, m.xy, m.zx}, (sc_w3){m.xy, m.yy, m.yz});
    normal = w3_select(m.zz > wf_max(m.xx, m.yy), (sc_w3){m.zx, m.yz, m.zz}, normal);
    const sc_wf length = wf_sqrt(w3_dot(normal, normal));
    normal = w3_select((length > 1e-12F) & (length < 1e12F), w3_scale(normal, 1 / length),
                       w3_all(0, 0, 1));

    /* The other two eigenvalues follow from the traces of the matrix and its adjugate. */
    const sc_wf least = wf_max(w3_dot(normal, apply(c, normal)), wf_all(0));
    const sc_wf half = (1 - least) * 0.5F;
    const sc_wf product = trace(adjugate) - least * (1 - least);
    const sc_wf middle = half - wf_sqrt(wf_max(half * half - product, wf_all(0)));
    const sc_wf size = wf_max(trace(spread), wf_all(0));
    for (size_t lane = 0; lane < lanes; ++lane) {
      fits[first + lane] = (sc_fit){{normal.x[lane], normal.y[lane], normal.z[lane]},
                                    least[lane] * size[lane],
                                    middle[lane] * size[lane]};
    }
  }
}
