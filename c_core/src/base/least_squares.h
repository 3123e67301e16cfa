/* Small linear least squares, in double precision. */
#ifndef SC_BASE_LEAST_SQUARES_H
#define SC_BASE_LEAST_SQUARES_H

#include "base/eigen.h"

enum { SC_MOST_UNKNOWNS = 23 };

/* The normal equations; zero-initialise all but `unknowns`. */
typedef struct sc_equations {
  size_t unknowns;
  double matrix[SC_MOST_UNKNOWNS * SC_MOST_UNKNOWNS]; /* its lower triangle */
  double right[SC_MOST_UNKNOWNS];
} sc_equations;

/* Adds the equation terms . x = value. */
void sc_equations_add(sc_equations* equations, const double* terms, double value);

/* Leaves the matrix's eigenvalues and eigenvectors in `eigen`. The first solves terms . x = 0. */
bool sc_equations_decompose(const sc_equations* equations, sc_eigen* eigen);

/* The best x, and of several the shortest. */
bool sc_equations_solve(const sc_equations* equations, sc_eigen* eigen, double* x);

#endif
