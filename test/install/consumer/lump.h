/* A lumpy shape and a scan of it, for a program that has only the installed package. */
#pragma once

#include <math.h>
#include <stdbool.h>

enum { LUMP_POINTS = 20000 };
/* The scan sees the lump a quarter turn about z, this far along z. */
static const double LUMP_DISTANCE = 0.8;

static inline void lump_point(int index, float* point) {
  const double z = 1 - (2.0 * index + 1) / LUMP_POINTS, ring = sqrt(1 - z * z);
  const double x = ring * cos(2.39996323 * index), y = ring * sin(2.39996323 * index);
  const double reach =
      0.05 + 0.03 * exp(12 * (0.6 * x - 0.8 * z - 1)) + 0.02 * exp(12 * (0.8 * y - 0.6 * z - 1));
  point[0] = (float)(1.4 * reach * x);
  point[1] = (float)(reach * y);
  point[2] = (float)(0.8 * reach * z);
}

/* The far half gives no return. */
static inline void scan_point(int index, float* point) {
  float on_model[3];
  lump_point(index, on_model);
  point[0] = -on_model[1];
  point[1] = on_model[0];
  point[2] = on_model[2] < 0 ? on_model[2] + (float)LUMP_DISTANCE : NAN;
}

static inline bool is_true_pose(double y_from_x, double z_shift) {
  return fabs(y_from_x - 1) < 0.01 && fabs(z_shift - LUMP_DISTANCE) < 0.002;
}
