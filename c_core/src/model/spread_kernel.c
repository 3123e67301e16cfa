#include "base/wide_vec.h"
#include "model/spread.h"

/* In sizes per unit between normals: enough to reach both faces of a thin wall early. */
constexpr float NORMAL_WEIGHT = 0.03F;

static void swap_floats(float* values, size_t a, size_t b) {
  const float held = values[a];
  values[a] = values[b];
  values[b] = held;
}

void SC_KERNEL(sc_spread_surface)(const sc_surface* surface, size_t count, float* gaps) {
  const sc_points points = surface->points;
  float* const columns[7] = {points.at.x,     points.at.y,     points.at.z, points.normal.x,
                             points.normal.y, points.normal.z, gaps};
  for (size_t i = 0; i < points.count; ++i) gaps[i] = INFINITY;
  for (size_t next = 1; next < sc_fewer(count, points.count); ++next) {
    const sc_w3 last = w3_of(sc_get(points.at, next - 1));
    const sc_w3 last_normal = w3_of(sc_get(points.normal, next - 1));
    sc_wi widest = wi_all(0);
    for (size_t i = next; i < points.count; i += SC_LANES) {
      const sc_w3 step = w3_sub(w3_get(points.at, i), last);
      const sc_w3 turn = w3_sub(w3_get(points.normal, i), last_normal);
      const sc_wf gap = wf_min(w3_dot(step, step) + sc_square(NORMAL_WEIGHT) * w3_dot(turn, turn),
                               wf_load(gaps + i));
      wf_store(gaps + i, gap);
      /* The index rides in the low bits, which also absorbs rounding between instruction sets. */
      const sc_wi entry = (((sc_wi)gap & -SC_MOST_SURFACE_POINTS) | (wi_lanes() + (int32_t)i)) &
                          wi_before(i, points.count);
      widest = wi_select(entry > widest, entry, widest);
    }
    int32_t best = 0;
    for (int lane = 0; lane < SC_LANES; ++lane) best = widest[lane] > best ? widest[lane] : best;
    const size_t chosen = (size_t)best & (SC_MOST_SURFACE_POINTS - 1);
    for (int column = 0; column < 7; ++column) swap_floats(columns[column], next, chosen);
    const uint64_t views = surface->views[next];
    surface->views[next] = surface->views[chosen];
    surface->views[chosen] = views;
  }
}
