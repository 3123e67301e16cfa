#include "support/pose.h"

#include <math.h>
#include <string.h>

double length(vec3 a) { return sqrt(dot(a, a)); }

vec3 unit(vec3 a) { return times(a, 1 / length(a)); }

pose make_pose(vec3 axis, double degrees, vec3 shift) {
  const vec3 u = unit(axis);
  const double c = cos(degrees * PI / 180), s = sin(degrees * PI / 180), k = 1 - c;
  return (pose){{c + u.x * u.x * k, u.x * u.y * k - u.z * s, u.x * u.z * k + u.y * s, shift.x,  //
                 u.y * u.x * k + u.z * s, c + u.y * u.y * k, u.y * u.z * k - u.x * s, shift.y,  //
                 u.z * u.x * k - u.y * s, u.z * u.y * k + u.x * s, c + u.z * u.z * k, shift.z,  //
                 0, 0, 0, 1}};
}

pose pose_from(const double* matrix) {
  pose copy;
  memcpy(copy.m, matrix, sizeof copy.m);
  return copy;
}

pose compose(pose second, pose first) {
  pose product = {};
  for (int i = 0; i < 16; ++i) {
    for (int k = 0; k < 4; ++k) product.m[i] += second.m[i / 4 * 4 + k] * first.m[k * 4 + i % 4];
  }
  return product;
}

vec3 rotate(pose motion, vec3 direction) {
  const double* m = motion.m;
  return (vec3){dot((vec3){m[0], m[1], m[2]}, direction), dot((vec3){m[4], m[5], m[6]}, direction),
                dot((vec3){m[8], m[9], m[10]}, direction)};
}

vec3 transform(pose motion, vec3 point) {
  return add(rotate(motion, point), (vec3){motion.m[3], motion.m[7], motion.m[11]});
}

double next_uniform(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (double)(*state >> 11) * 0x1p-53;
}

double next_normal(uint64_t* state) {
  const double radius = sqrt(-2 * log(1 - next_uniform(state)));
  return radius * cos(2 * PI * next_uniform(state));
}

void write_pose(pose motion, double* matrix) {
  for (int i = 0; i < 16; ++i) matrix[i] = motion.m[i];
}
