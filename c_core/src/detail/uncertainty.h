/* A pose's covariance as its worst deviations, and the directions that nothing holds. */
#ifndef SC_DETAIL_UNCERTAINTY_H
#define SC_DETAIL_UNCERTAINTY_H

#include "detail/detail.h"
#include "model/axes.h"

/* In the model's frame, in sizes and radians. */
typedef struct sc_uncertainty {
  float shift, turn;
  int free_shift_count, free_turn_count;
  sc_v3 shifts[3], turns[3]; /* the least certain first */
} sc_uncertainty;

/* Counts the axes along which the deviation is more than `free`, and returns the largest. */
static inline float sc_loose_axes(spincue_isa isa, sc_spread spread, float free, sc_v3 axes[3],
                                  int* count) {
  const sc_m3 rows = sc_spread_axes(isa, spread);
  memcpy(axes, &rows, sizeof rows);
  *count = 0;
  while (*count < 3 && sc_spread_along(spread, axes[*count]) > free * free) ++*count;
  return sqrtf(sc_max(sc_spread_along(spread, axes[0]), 0));
}

static inline sc_uncertainty sc_uncertainty_of(spincue_isa isa, const sc_covariance* covariance) {
  /* About ten times what a poor scan leaves to a pose that it does hold. */
  constexpr float FREE_SHIFT = 0.1F;
  constexpr float FREE_TURN = 0.25F;
  sc_uncertainty found;
  found.shift =
      sc_loose_axes(isa, covariance->shift, FREE_SHIFT, found.shifts, &found.free_shift_count);
  found.turn = sc_loose_axes(isa, covariance->turn, FREE_TURN, found.turns, &found.free_turn_count);
  return found;
}

#endif
