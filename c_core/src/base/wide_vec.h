/* The types of vec.h, across the lanes of wide.h. */
#ifndef SC_BASE_WIDE_VEC_H
#define SC_BASE_WIDE_VEC_H

#include "base/vec.h"
#include "base/wide.h"

SC_INLINE sc_w3 w3_of(sc_v3 a) { return w3_all(a.x, a.y, a.z); }
SC_INLINE sc_w3 w3_add(sc_w3 a, sc_w3 b) { return (sc_w3){a.x + b.x, a.y + b.y, a.z + b.z}; }
SC_INLINE sc_w3 w3_flip(sc_w3 a, sc_wf sign) {
  return (sc_w3){wf_flip(a.x, sign), wf_flip(a.y, sign), wf_flip(a.z, sign)};
}
SC_INLINE sc_v3 w3_total(sc_w3 a) { return (sc_v3){wf_sum(a.x), wf_sum(a.y), wf_sum(a.z)}; }
SC_INLINE sc_w3 w3_get(sc_vectors from, size_t index) {
  return w3_load(from.x, from.y, from.z, index);
}
SC_INLINE void w3_set(sc_vectors to, size_t index, sc_w3 value) {
  wf_store(to.x + index, value.x);
  wf_store(to.y + index, value.y);
  wf_store(to.z + index, value.z);
}
/* Writes nothing from `end` on, which may be another thread's. */
SC_INLINE void w3_set_before(sc_vectors to, size_t index, size_t end, sc_w3 value) {
  if (index + SC_LANES <= end) {
    w3_set(to, index, value);
    return;
  }
  for (size_t lane = 0; index + lane < end; ++lane) {
    sc_set(to, index + lane, (sc_v3){value.x[lane], value.y[lane], value.z[lane]});
  }
}
SC_INLINE sc_w3 w3_gather(sc_vectors from, sc_wi index) {
  return (sc_w3){wf_gather(from.x, index), wf_gather(from.y, index), wf_gather(from.z, index)};
}
/* As wi_pack, to position `index` of each coordinate. */
SC_INLINE size_t w3_pack(sc_vectors to, size_t index, sc_w3 value, unsigned bits) {
  wi_pack(to.x + index, (sc_wi)value.x, bits);
  wi_pack(to.y + index, (sc_wi)value.y, bits);
  return wi_pack(to.z + index, (sc_wi)value.z, bits);
}
SC_INLINE sc_w3 w3_turn(const sc_m3* rotation, sc_w3 a) {
  return (sc_w3){w3_dot(w3_of(rotation->x), a), w3_dot(w3_of(rotation->y), a),
                 w3_dot(w3_of(rotation->z), a)};
}
SC_INLINE sc_w3 w3_move(const sc_pose* pose, sc_w3 a) {
  return w3_add(w3_scale(w3_turn(&pose->rotation, a), wf_all(pose->scale)), w3_of(pose->shift));
}
/* Undoes sc_pack_unit. */
SC_INLINE sc_w3 w3_unpack(sc_wi packed) {
  const sc_wu bits = (sc_wu)packed;
  const sc_w3 whole = {wf_from((sc_wi)(bits << 22) >> 22), wf_from((sc_wi)(bits << 12) >> 22),
                       wf_from((sc_wi)(bits << 2) >> 22)};
  return w3_scale(whole, wf_all(1.0F / 511));
}

typedef struct sc_wide_point {
  sc_w3 at, normal;
} sc_wide_point;

SC_INLINE sc_wide_point gather_points(const sc_packed_point* table, sc_wi index) {
  const sc_wide_row row = gather_rows(table, index);
  return (sc_wide_point){{row.items[0], row.items[1], row.items[2]},
                         w3_unpack((sc_wi)row.items[3])};
}

#endif
