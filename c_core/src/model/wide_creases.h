/* Looking up the crease that an edge of the scan lies on. Everything is in the model's frame. */
#ifndef SC_MODEL_WIDE_CREASES_H
#define SC_MODEL_WIDE_CREASES_H

#include "model/creases.h"
#include "model/wide_nearest.h"

typedef struct sc_crease_match {
  sc_wf agreement; /* the cosine between the edge and the crease; 0 if there is no crease near */
  sc_wf distance2;
  sc_w3 out;    /* off the model and square to the view: a depth edge says nothing of depth */
  sc_wf beyond; /* how far the edge lies that way */
} sc_crease_match;

/* A crease that faces the sensor more than this sine may be seen ending from either side. */
constexpr float SC_RIDGE_SINE = 0.25F;

/* `facing` gets the cosine between `out` and the way that the tangent leaves the first face. */
SC_INLINE sc_w3 crease_out(sc_w3 tangent, sc_w3 outward, sc_v3 towards, sc_wf* facing) {
  sc_w3 out = w3_cross(tangent, w3_of(towards));
  out = w3_scale(out, 1 / wf_sqrt(wf_max(w3_dot(out, out), wf_all(1e-4F))));
  *facing = w3_dot(out, outward);
  return w3_flip(out, *facing);
}

/* As gather_all: replaces cells by their nearest creases. */
SC_INLINE void look_up_creases(const sc_creases* creases, sc_wi* cells, size_t vectors) {
  const uint16_t* table = creases->nearest;
  for (size_t k = 0; k < vectors; ++k) {
#pragma GCC unroll 4
    for (int lane = 0; lane < SC_LANES; ++lane) cells[k][lane] = table[cells[k][lane]];
  }
}

/* `towards` is the unit vector to the sensor. */
SC_INLINE sc_crease_match crease_match(const sc_creases* creases, sc_wi index, sc_w3 point,
                                       sc_w3 tangent, sc_v3 towards) {
  const sc_wi found = index != SC_NO_POINT;
  index &= found;
  const sc_wide_row row = gather_rows(creases->rows, index);
  const sc_wu flat = (sc_wu)row.items[0];
  const sc_w3 steps = {wf_from((sc_wi)(flat & 0xFFFF)), wf_from((sc_wi)(flat >> 16)),
                       wf_from((sc_wi)row.items[1])};
  const sc_w3 offset =
      w3_sub(point, w3_scale(w3_sub(steps, w3_all(32768, 32768, 32768)), wf_all(SC_CREASE_STEP)));
  const sc_w3 along = w3_unpack((sc_wi)row.items[2]);
  sc_wf facing;
  sc_crease_match match = {.out =
                               crease_out(along, w3_unpack((sc_wi)row.items[3]), towards, &facing)};
  const sc_wf cosine = w3_dot(tangent, along);
  match.agreement = wf_where(
      found, wf_select(wf_abs(facing) < SC_RIDGE_SINE, wf_abs(cosine), wf_flip(cosine, facing)));
  const sc_wf within = wf_min(wf_abs(w3_dot(offset, along)), wf_all(1.5F * SC_CREASE_SPACING));
  match.distance2 = wf_max(w3_dot(offset, offset) - within * within, wf_all(0));
  match.beyond = w3_dot(offset, match.out);
  return match;
}

#endif
