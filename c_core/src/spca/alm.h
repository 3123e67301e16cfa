/* The semidefinite relaxation of sparse PCA, by the augmented Lagrangian method:
 *   max <S, X> - rho |X|_1 over tr X = 1, X positive semidefinite.
 * Equation numbers are the recognition paper's; docs/stages.md derives them. */
#ifndef SC_SPCA_ALM_H
#define SC_SPCA_ALM_H

#include <spincue/spincue.h>

#include "base/eigen.h"

typedef struct sc_relaxation {
  const double* covariance; /* S, scaled to a spectral norm of 1: unscaled, the solver diverges */
  size_t size;              /* 2 or more */
  double rho;

  double* primal;      /* the best X found */
  double lower, upper; /* the optimum lies between X's objective and the best dual bound */
} sc_relaxation;

/* Improves the solution until the bounds are within the tolerance or the decompositions are spent.
 */
bool sc_solve_relaxation(sc_eigen* eigen, const spincue_spca_options* options,
                         sc_relaxation* problem);

#endif
