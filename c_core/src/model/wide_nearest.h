/* Looking up nearest surface points from a kernel. Everything is in the model's frame. */
#ifndef SC_MODEL_WIDE_NEAREST_H
#define SC_MODEL_WIDE_NEAREST_H

#include "base/wide_vec.h"
#include "model/nearest.h"

typedef struct sc_match {
  sc_wi found;
  sc_w3 normal;    /* of the surface */
  sc_w3 away;      /* from the surface to the point */
  sc_wf distance2; /* the squared length of that */
} sc_match;

/* In sizes: a surface point stands for a disc of this radius, which covers the gaps between
 * points and the table's rounding. */
constexpr float SC_DISC_RADIUS = 0.018F;

SC_INLINE sc_wi nearest_cell(const sc_nearest* nearest, sc_w3 point) {
  const sc_w3 at = w3_scale(w3_sub(point, w3_of(nearest->corner)), wf_all(1 / SC_NEAREST_CELL));
  const sc_wi x = wi_from(wf_clamp(at.x, 0, (float)(nearest->size[0] - 1)));
  const sc_wi y = wi_from(wf_clamp(at.y, 0, (float)(nearest->size[1] - 1)));
  const sc_wi z = wi_from(wf_clamp(at.z, 0, (float)(nearest->size[2] - 1)));
  return (z * nearest->size[1] + y) * nearest->size[0] + x;
}

/* Whether a point is within `reach` of the surface's box, which spares most lookups. */
SC_INLINE sc_wi in_box(const sc_nearest* nearest, sc_w3 point, float reach) {
  const sc_v3 half =
      v3_scale((sc_v3){(float)nearest->size[0], (float)nearest->size[1], (float)nearest->size[2]},
               SC_NEAREST_CELL / 2);
  const sc_w3 off = w3_sub(point, w3_of(v3_add(nearest->corner, half)));
  const float slack = reach + SC_DISC_RADIUS - SC_NEAREST_REACH;
  return (wf_abs(off.x) < half.x + slack) & (wf_abs(off.y) < half.y + slack) &
         (wf_abs(off.z) < half.z + slack);
}

SC_INLINE sc_wi nearest_entry(const sc_nearest* nearest, sc_w3 point) {
  return wi_gather(nearest->cells, nearest_cell(nearest, point));
}

SC_INLINE sc_wi entry_is_empty(sc_wi entry) { return (entry & 0xFFFF) == SC_NO_POINT; }

SC_INLINE sc_wide_point nearest_points(const sc_nearest* nearest, sc_wi entry) {
  return gather_points(nearest->packed, entry & 0xFFFF & ~entry_is_empty(entry));
}

/* Takes a wall's other face where the nearest one is turned away from `side`. */
SC_INLINE void prefer_side(const sc_nearest* nearest, sc_wi entry, sc_w3 side, sc_wide_point* on) {
  const sc_wi other = (sc_wi)((sc_wu)entry >> 16);
  const sc_wi turn = (w3_dot(on->normal, side) < 0) & (other != SC_NO_POINT);
  if (wi_bits(turn)) *on = nearest_points(nearest, wi_select(turn, other, entry));
}

SC_INLINE sc_match match_with(sc_wide_point on, sc_w3 point, sc_wi entry) {
  sc_match match = {.found = ~entry_is_empty(entry), .normal = on.normal};
  const sc_w3 offset = w3_sub(point, on.at);
  const sc_w3 above = w3_scale(match.normal, w3_dot(offset, match.normal));
  const sc_w3 beside = w3_sub(offset, above);
  /* Nothing within the disc, and nearly all of the way far outside it. */
  const sc_wf outside = 1 - sc_square(SC_DISC_RADIUS) /
                                wf_max(w3_dot(beside, beside), wf_all(sc_square(SC_DISC_RADIUS)));
  match.away = w3_add(above, w3_scale(beside, outside * outside));
  match.distance2 = w3_dot(match.away, match.away);
  return match;
}

/* With `side`, the face whose normal agrees with it is preferred. */
SC_INLINE sc_match nearest_match(const sc_nearest* nearest, sc_w3 point, sc_wi entry,
                                 const sc_w3* side) {
  sc_wide_point on = nearest_points(nearest, entry);
  if (side) prefer_side(nearest, entry, *side, &on);
  return match_with(on, point, entry);
}

#endif
