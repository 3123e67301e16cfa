/* Weighted least-squares fits of z = a + bx + cy + dx^2 + exy + fy^2, one per lane. Unlike the
 * shift of a weighted mean, they need no correction for uneven point density. */
#ifndef SC_KEYPOINT_WIDE_QUADRIC_H
#define SC_KEYPOINT_WIDE_QUADRIC_H

#include "base/wide_vec.h"

enum { SC_TERMS = 6 };

/* Where each lane fits, and along which axes. */
typedef struct sc_wide_frames {
  sc_w3 origin, x, y, z;
  sc_wf radius; /* of the kernel */
} sc_wide_frames;

typedef struct sc_wide_quadric {
  sc_wf terms[SC_TERMS]; /* a to f */
  sc_wf weight;
  sc_wf shift2;    /* of the weighted mean from the origin, within the plane */
  sc_wf breadth2;  /* the root of the determinant of the covariance within the plane */
  sc_wf residual2; /* the mean squared misfit */
} sc_wide_quadric;

/* The normal equations' upper triangle, with z as a last term. */
typedef struct sc_wide_equations {
  sc_wf sums[SC_TERMS + 1][SC_TERMS + 1];
} sc_wide_equations;

/* The kernel is (1 - d^2 / radius^2)^3, times each point's mass. */
SC_INLINE sc_wide_equations wide_quadric_sums(sc_vectors points, const float* masses, size_t count,
                                              const sc_wide_frames* frames) {
  enum { BATCH = 32 };
  const sc_wf falloff = 1 / (frames->radius * frames->radius);
  sc_wf low[6] = {}, high[9] = {}, heights[7] = {};
  /* In three short loops, so that each keeps its sums in registers. */
  for (size_t first = 0; first < count; first += BATCH) {
    sc_w3 local[BATCH];
    sc_wf weights[BATCH];
    size_t used = 0;
    for (size_t i = first; i < sc_fewer(first + BATCH, count); ++i) {
      const sc_w3 offset = w3_sub(w3_of(sc_get(points, i)), frames->origin);
      const sc_wf nearness = wf_max(1 - w3_dot(offset, offset) * falloff, wf_all(0));
      weights[used] = nearness * nearness * (nearness * masses[i]);
      local[used] = offset;
      used += wi_bits(nearness > 0) != 0;
    }
    for (size_t i = 0; i < used; ++i) {
      const sc_w3 offset = local[i];
      local[i] =
          (sc_w3){w3_dot(offset, frames->x), w3_dot(offset, frames->y), w3_dot(offset, frames->z)};
      const sc_wf x = local[i].x, y = local[i].y, wx = weights[i] * x, wy = weights[i] * y;
      low[0] += weights[i], low[1] += wx, low[2] += wy;
      low[3] += wx * x, low[4] += wx * y, low[5] += wy * y;
    }
    for (size_t i = 0; i < used; ++i) {
      const sc_wf x = local[i].x, y = local[i].y, xx = x * x, xy = x * y, yy = y * y;
      const sc_wf wxx = weights[i] * xx, wyy = weights[i] * yy;
      high[0] += wxx * x, high[1] += wxx * y, high[2] += wyy * x, high[3] += wyy * y;
      high[4] += wxx * xx, high[5] += wxx * xy, high[6] += wxx * yy, high[7] += wyy * xy;
      high[8] += wyy * yy;
    }
    for (size_t i = 0; i < used; ++i) {
      const sc_wf x = local[i].x, y = local[i].y, wz = weights[i] * local[i].z;
      const sc_wf wzx = wz * x, wzy = wz * y;
      heights[0] += wz, heights[1] += wzx, heights[2] += wzy;
      heights[3] += wzx * x, heights[4] += wzx * y, heights[5] += wzy * y;
      heights[6] += wz * local[i].z;
    }
  }
  return (sc_wide_equations){{{low[0], low[1], low[2], low[3], low[4], low[5], heights[0]},
                              {[1] = low[3], low[4], high[0], high[1], high[2], heights[1]},
                              {[2] = low[5], high[1], high[2], high[3], heights[2]},
                              {[3] = high[4], high[5], high[6], heights[3]},
                              {[4] = high[6], high[7], heights[4]},
                              {[5] = high[8], heights[5]},
                              {[6] = heights[6]}}};
}

/* By Gaussian elimination, which a positive definite matrix needs no pivoting for. */
SC_INLINE sc_wide_quadric wide_quadric_solve(sc_wide_equations* equations) {
  sc_wf(*sums)[SC_TERMS + 1] = equations->sums;
  sc_wide_quadric fit = {.weight = sums[0][0]};
  const sc_wf ridge = fit.weight * 1e-6F + 1e-12F; /* against points on a line */
  sc_wf inverses[SC_TERMS];
#pragma GCC unroll 6
  for (int pivot = 0; pivot < SC_TERMS; ++pivot) {
    inverses[pivot] = 1 / wf_max(sums[pivot][pivot], ridge);
#pragma GCC unroll 6
    for (int row = pivot + 1; row <= SC_TERMS; ++row) {
      const sc_wf factor = sums[pivot][row] * inverses[pivot];
      for (int column = row; column <= SC_TERMS; ++column) {
        sums[row][column] -= factor * sums[pivot][column];
      }
    }
  }
  for (int row = SC_TERMS - 1; row >= 0; --row) {
    sc_wf rest = sums[row][SC_TERMS];
    for (int column = row + 1; column < SC_TERMS; ++column)
      rest -= sums[row][column] * fit.terms[column];
    fit.terms[row] = rest * inverses[row];
  }
  const sc_wf share = inverses[0];
  fit.shift2 = (sums[0][1] * sums[0][1] + sums[0][2] * sums[0][2]) * share * share;
  fit.breadth2 = wf_sqrt(wf_max(sums[1][1] * sums[2][2], wf_all(0))) * share;
  fit.residual2 = wf_max(sums[SC_TERMS][SC_TERMS], wf_all(0)) * share;
  return fit;
}

#endif
