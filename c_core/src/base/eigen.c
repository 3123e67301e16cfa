#include "base/eigen.h"

#include <string.h>

/* LAPACK's Fortran interface; the last two arguments are the lengths of the strings. */
void dsyevd_(const char* job, const char* triangle, const int* size, double* matrix,
             const int* row_stride, double* values, double* work, const int* work_size,
             int* int_work, const int* int_work_size, int* info, size_t job_length,
             size_t triangle_length);

bool sc_eigen_create(spincue_context* context, size_t largest, sc_eigen* eigen) {
  /* The workspace that dsyevd documents. */
  const size_t work_size = 1 + 6 * largest + 2 * largest * largest;
  const size_t int_work_size = 3 + 5 * largest;
  *eigen = (sc_eigen){
      .context = context, .work_size = (int)work_size, .int_work_size = (int)int_work_size};
  eigen->values = SC_NEW(&context->scratch, double, largest);
  eigen->vectors = SC_NEW(&context->scratch, double, largest* largest);
  eigen->work = SC_NEW(&context->scratch, double, work_size);
  eigen->int_work = SC_NEW(&context->scratch, int, int_work_size);
  return sc_ok(context);
}

bool sc_eigen_solve(sc_eigen* eigen, size_t size, bool want_vectors) {
  spincue_context* context = eigen->context;
  if (!sc_progress(context, context->activity, context->done)) return false;
  const int rows = (int)size;
  int info = 0;
  dsyevd_(want_vectors ? "V" : "N", "L", &rows, eigen->vectors, &rows, eigen->values, eigen->work,
          &eigen->work_size, eigen->int_work, &eigen->int_work_size, &info, 1, 1);
  eigen->size = size;
  ++eigen->calls;
  return info == 0 ||
         sc_fail(context, SPINCUE_INVALID_ARGUMENT, "LAPACK cannot decompose the covariance");
}

void sc_eigen_compose(const sc_eigen* eigen, double* matrix) {
  const size_t size = eigen->size;
  memset(matrix, 0, size * size * sizeof *matrix);
  for (size_t k = 0; k < size; ++k) {
    if (eigen->values[k] == 0) continue;
    const double* vector = eigen->vectors + k * size;
    for (size_t i = 0; i < size; ++i) {
      for (size_t j = 0; j < size; ++j) {
        matrix[i * size + j] += eigen->values[k] * (vector[i] * vector[j]);
      }
    }
  }
}
