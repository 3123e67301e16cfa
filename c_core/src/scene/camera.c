/* The direct linear transform (Hartley and Zisserman, Multiple View Geometry, 7.1). */
#include "scene/camera.h"

#include "base/eigen.h"

enum { SAMPLES = 251, UNKNOWNS = 12 };
/* The best projection must fit this many times better than the next, which it does not for a
 * plane or for another kind of sensor. */
static const double LEAST_MARGIN = 1e4;

static double determinant(const double* projection, int a, int b, int c) {
  const double* x = projection;
  const double* y = projection + 4;
  const double* z = projection + 8;
  return x[a] * (y[b] * z[c] - y[c] * z[b]) - x[b] * (y[a] * z[c] - y[c] * z[a]) +
         x[c] * (y[a] * z[b] - y[b] * z[a]);
}

bool sc_locate_camera(spincue_context* context, const spincue_cloud* cloud, const sc_survey* survey,
                      double position[3]) {
  if (cloud->width < 2 || cloud->width >= cloud->count || !(survey->extent > 0)) return false;
  sc_eigen eigen;
  if (!sc_eigen_create(context, UNKNOWNS, &eigen)) return false;
  double* normal = memset(eigen.vectors, 0, sizeof(double[UNKNOWNS][UNKNOWNS]));
  size_t used = 0;
  for (size_t sample = 0; sample < SAMPLES; ++sample) {
    const size_t index =
        (cloud->count * sample / SAMPLES + sample * 7919 % cloud->width) % cloud->count;
    double point[4] = {0, 0, 0, 1};
    if (!sc_cloud_point(cloud, index, true, point)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = (point[axis] - survey->median[axis]) / survey->extent;
    }
    if (!(fabs(point[0]) + fabs(point[1]) + fabs(point[2]) < 10)) continue;
    const size_t row = index / cloud->width;
    const double pixel[2] = {(double)(index % cloud->width) / (double)cloud->width - 0.5,
                             (double)row / (double)cloud->width - 0.5};
    for (int axis = 0; axis < 2; ++axis) {
      double equation[UNKNOWNS] = {0};
      for (int k = 0; k < 4; ++k) {
        equation[4 * axis + k] = point[k];
        equation[8 + k] = -pixel[axis] * point[k];
      }
      for (int k = 0; k < UNKNOWNS * UNKNOWNS; ++k) {
        normal[k] += equation[k / UNKNOWNS] * equation[k % UNKNOWNS];
      }
    }
    ++used;
  }
  const double* values = eigen.values;
  if (used < 2 * UNKNOWNS || !sc_eigen_solve(&eigen, UNKNOWNS, true)) return false;
  if (!(values[1] > LEAST_MARGIN * fabs(values[0]) && values[1] > 1e-7 * (double)used))
    return false;

  /* The centre is the null vector of the 3 x 4 projection. */
  const double centre[3] = {determinant(normal, 1, 2, 3), -determinant(normal, 0, 2, 3),
                            determinant(normal, 0, 1, 3)};
  const double weight = -determinant(normal, 0, 1, 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(fabs(centre[axis]) < 1e3 * fabs(weight))) return false;
    position[axis] = survey->median[axis] + survey->extent * centre[axis] / weight;
  }
  return true;
}
