/* Dense symmetric matrices, and their eigendecomposition by LAPACK. */
#ifndef SC_BASE_EIGEN_H
#define SC_BASE_EIGEN_H

#include "base/context.h"

/* The last decomposition, and room for the next. */
typedef struct sc_eigen {
  spincue_context* context;
  size_t size;
  double* values;  /* ascending */
  double* vectors; /* one per row */
  size_t calls;

  double* work;
  int* int_work;
  int work_size, int_work_size;
} sc_eigen;

/* Takes scratch memory for matrices of up to `largest` rows. */
bool sc_eigen_create(spincue_context* context, size_t largest, sc_eigen* eigen);
/* Decomposes the size x size matrix that the caller has written to eigen->vectors.
 * False if that fails or the call is cancelled. */
bool sc_eigen_solve(sc_eigen* eigen, size_t size, bool want_vectors);
/* The matrix with the last eigenvectors and with eigen->values, which the caller may have changed.
 */
void sc_eigen_compose(const sc_eigen* eigen, double* matrix);

static inline double sc_eigen_top(const sc_eigen* eigen) { return eigen->values[eigen->size - 1]; }

static inline const double* sc_eigen_top_vector(const sc_eigen* eigen) {
  return eigen->vectors + (eigen->size - 1) * eigen->size;
}

#endif
