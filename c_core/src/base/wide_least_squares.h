/* Weighted least squares in six unknowns, summed across lanes. A LAPACK call would cost as much
 * as the step of ICP that it serves. */
#ifndef SC_BASE_WIDE_LEAST_SQUARES_H
#define SC_BASE_WIDE_LEAST_SQUARES_H

#include "base/wide_vec.h"

enum { SC_UNKNOWNS = 6, SC_TERMS = SC_UNKNOWNS + 1 };

/* The upper triangle of the sum of weight * terms * terms'. */
typedef struct sc_wide_system {
  sc_wf sums[SC_TERMS * (SC_TERMS + 1) / 2];
} sc_wide_system;

/* The last term is the right-hand side. */
SC_INLINE void system_add(sc_wide_system* system, const sc_wf terms[SC_TERMS], sc_wf weight) {
  int at = 0;
#pragma GCC unroll 7
  for (int row = 0; row < SC_TERMS; ++row) {
    const sc_wf weighted = weight * terms[row];
#pragma GCC unroll 7
    for (int column = row; column < SC_TERMS; ++column)
      system->sums[at++] += weighted * terms[column];
  }
}

typedef struct sc_solution {
  float x[SC_UNKNOWNS];
  float before, after; /* the weighted sum of squared residuals at 0 and at x */
  float looseness;     /* 1 over the root of the determinant */
} sc_solution;

/* The LDL' factorisation, with `damping` added to the diagonal. */
SC_INLINE sc_solution system_solve(const sc_wide_system* system, const float damping[SC_UNKNOWNS]) {
  enum { SUMS = sizeof system->sums / sizeof *system->sums };
  sc_quad sums[SUMS / 4];
#pragma GCC unroll 7
  for (size_t k = 0; k < SUMS / 4; ++k) {
    const sc_wf* four = system->sums + 4 * k;
    sums[k] = wf_sums(four[0], four[1], four[2], four[3]);
  }
  float a[SC_TERMS][SC_TERMS];
  int at = 0;
#pragma GCC unroll 7
  for (int row = 0; row < SC_TERMS; ++row) {
#pragma GCC unroll 7
    for (int column = row; column < SC_TERMS; ++column, ++at) a[row][column] = sums[at / 4][at % 4];
  }
  sc_solution solution = {.before = a[SC_UNKNOWNS][SC_UNKNOWNS]};
  double inverse_determinant = 1;
#pragma GCC unroll 6
  for (int i = 0; i < SC_UNKNOWNS; ++i) {
    a[i][i] = 1 / sc_max(a[i][i] + damping[i], 1e-12F);
    inverse_determinant *= a[i][i];
#pragma GCC unroll 6
    for (int j = i + 1; j < SC_TERMS; ++j) {
      const float factor = a[i][j] * a[i][i];
#pragma GCC unroll 6
      for (int k = j; k < SC_TERMS; ++k) a[j][k] -= factor * a[i][k];
    }
  }
  solution.looseness = (float)sqrt(inverse_determinant);
  solution.after = sc_max(a[SC_UNKNOWNS][SC_UNKNOWNS], 0);
#pragma GCC unroll 6
  for (int i = SC_UNKNOWNS - 1; i >= 0; --i) {
    float sum = a[i][SC_UNKNOWNS];
#pragma GCC unroll 6
    for (int k = SC_UNKNOWNS - 1; k > i; --k) sum -= a[i][k] * solution.x[k];
    solution.x[i] = sum * a[i][i];
  }
  return solution;
}

#endif
