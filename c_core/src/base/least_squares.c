#include "base/least_squares.h"

#include "base/vec.h"

/* The terms come from floats, so an eigenvalue this much below the largest is their rounding. */
constexpr double LEAST_EIGENVALUE = 1e-12;

void sc_equations_add(sc_equations* equations, const double* terms, double value) {
  for (size_t row = 0; row < equations->unknowns; ++row) {
    const double term = terms[row];
    if (term == 0) continue;
    equations->right[row] += term * value;
    double* sums = equations->matrix + row * SC_MOST_UNKNOWNS;
    for (size_t column = 0; column <= row; ++column) sums[column] += term * terms[column];
  }
}

bool sc_equations_decompose(const sc_equations* equations, sc_eigen* eigen) {
  const size_t size = equations->unknowns;
  for (size_t row = 0; row < size; ++row) {
    for (size_t column = 0; column <= row; ++column) {
      const double sum = equations->matrix[row * SC_MOST_UNKNOWNS + column];
      if (!isfinite(sum)) return false;
      eigen->vectors[row * size + column] = eigen->vectors[column * size + row] = sum;
    }
  }
  return sc_eigen_solve(eigen, size, true);
}

bool sc_equations_solve(const sc_equations* equations, sc_eigen* eigen, double* x) {
  if (!sc_equations_decompose(equations, eigen)) return false;
  const size_t size = equations->unknowns;
  for (size_t i = 0; i < size; ++i) x[i] = 0;
  for (size_t k = 0; k < size; ++k) {
    if (!(eigen->values[k] > LEAST_EIGENVALUE * sc_eigen_top(eigen))) continue;
    const double* vector = eigen->vectors + k * size;
    const double amount = sc_inner(vector, equations->right, size) / eigen->values[k];
    for (size_t i = 0; i < size; ++i) x[i] += amount * vector[i];
  }
  return true;
}
