#include "base/motion.h"

#include <string.h>

static double cofactor(const double m[16], size_t row, size_t column) {
  const double* next = m + 4 * ((row + 1) % 3);
  const double* last = m + 4 * ((row + 2) % 3);
  return next[(column + 1) % 3] * last[(column + 2) % 3] -
         next[(column + 2) % 3] * last[(column + 1) % 3];
}

static double determinant(const double m[16]) {
  return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2);
}

bool sc_is_rigid(const double matrix[16]) {
  bool rigid = isfinite(matrix[3] + matrix[7] + matrix[11]);
  for (size_t k = 0; k < 9; ++k)
    rigid &= fabs(sc_inner(matrix + 4 * (k / 3), matrix + 4 * (k % 3), 3) - (k % 4 == 0)) < 1e-2;
  return rigid && determinant(matrix) > 0;
}

bool sc_read_motion(spincue_context* context, const double matrix[16], const char* name,
                    sc_motion* motion) {
  *motion = (sc_motion){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
  if (sc_inner(matrix, matrix, 16) == 0) return true;
  const double off = fabs(matrix[12]) + fabs(matrix[13]) + fabs(matrix[14]) + fabs(matrix[15] - 1);
  if (!(off < 1e-6) || !sc_is_rigid(matrix)) {
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT,
                   "%s must be a rotation and a shift, row by row, with 0 0 0 1 as the last row",
                   name);
  }
  memcpy(motion->m, matrix, 12 * sizeof *matrix);
  return true;
}

sc_motion sc_motion_inverse(const sc_motion* motion) {
  sc_motion inverse = {{[15] = 1}};
  const double scale = 1 / determinant(motion->m);
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < 3; ++j) {
      inverse.m[4 * i + j] = scale * cofactor(motion->m, j, i);
      inverse.m[4 * i + 3] -= inverse.m[4 * i + j] * motion->m[4 * j + 3];
    }
  }
  return inverse;
}

void sc_move_direction(const sc_motion* motion, double direction[3]) {
  const double given[3] = {direction[0], direction[1], direction[2]};
  for (size_t i = 0; i < 3; ++i) direction[i] = sc_inner(motion->m + 4 * i, given, 3);
}

void sc_move_point(const sc_motion* motion, double point[3]) {
  sc_move_direction(motion, point);
  for (size_t i = 0; i < 3; ++i) point[i] += motion->m[4 * i + 3];
}

void sc_move_pose(const sc_motion* motion, double pose[16]) {
  for (size_t j = 0; j < 4; ++j) {
    double column[3] = {pose[j], pose[4 + j], pose[8 + j]};
    (j < 3 ? sc_move_direction : sc_move_point)(motion, column);
    for (size_t i = 0; i < 3; ++i) pose[4 * i + j] = column[i];
  }
}
