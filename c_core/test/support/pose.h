/* Rigid motions and random numbers, written apart from the core's own. */
#ifndef TEST_SUPPORT_POSE_H
#define TEST_SUPPORT_POSE_H

#include <stdint.h>

#define PI 3.14159265358979323846

typedef struct vec3 {
  double x, y, z;
} vec3;

/* Row-major 4 x 4, as in spincue_instance. */
typedef struct pose {
  double m[16];
} pose;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 times(vec3 a, double k) { return (vec3){a.x * k, a.y * k, a.z * k}; }
static inline double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline vec3 cross(vec3 a, vec3 b) {
  return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
double length(vec3 a);
vec3 unit(vec3 a);

/* A turn about an axis through the origin, then a shift. */
pose make_pose(vec3 axis, double degrees, vec3 shift);
pose pose_from(const double* matrix);
void write_pose(pose motion, double* matrix);
pose compose(pose second, pose first);
vec3 rotate(pose motion, vec3 direction);
vec3 transform(pose motion, vec3 point);

/* From 0 to 1. */
double next_uniform(uint64_t* state);
double next_normal(uint64_t* state);

#endif
