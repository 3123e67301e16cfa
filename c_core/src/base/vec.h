/* 3-vectors, rotations and poses. */
#ifndef SC_BASE_VEC_H
#define SC_BASE_VEC_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

constexpr float SC_PI = 3.14159265358979323846F;

static inline float sc_min(float a, float b) { return a < b ? a : b; }
static inline float sc_max(float a, float b) { return a > b ? a : b; }
/* A NaN gives `low`. */
static inline float sc_clamp(float value, float low, float high) {
  return sc_min(sc_max(value, low), high);
}
static inline float sc_square(float value) { return value * value; }
static inline size_t sc_fewer(size_t a, size_t b) { return a < b ? a : b; }
static inline float sc_logistic(float log_odds) { return 1 / (1 + expf(-log_odds)); }

static inline double sc_inner(const double* a, const double* b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

typedef struct sc_v3 {
  float x, y, z;
} sc_v3;

static inline sc_v3 v3_add(sc_v3 a, sc_v3 b) { return (sc_v3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline sc_v3 v3_sub(sc_v3 a, sc_v3 b) { return (sc_v3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline sc_v3 v3_scale(sc_v3 a, float by) { return (sc_v3){a.x * by, a.y * by, a.z * by}; }
static inline sc_v3 v3_along(sc_v3 from, sc_v3 direction, float distance) {
  return v3_add(from, v3_scale(direction, distance));
}
static inline float v3_dot(sc_v3 a, sc_v3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline sc_v3 v3_cross(sc_v3 a, sc_v3 b) {
  return (sc_v3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline float v3_length(sc_v3 a) { return sqrtf(v3_dot(a, a)); }
static inline float v3_distance2(sc_v3 a, sc_v3 b) { return v3_dot(v3_sub(a, b), v3_sub(a, b)); }
static inline sc_v3 v3_least(sc_v3 a, sc_v3 b) {
  return (sc_v3){sc_min(a.x, b.x), sc_min(a.y, b.y), sc_min(a.z, b.z)};
}
static inline sc_v3 v3_most(sc_v3 a, sc_v3 b) {
  return (sc_v3){sc_max(a.x, b.x), sc_max(a.y, b.y), sc_max(a.z, b.z)};
}
/* A vector with no direction gives +z. */
static inline sc_v3 v3_unit(sc_v3 a) {
  const float length = v3_length(a);
  return length > 1e-18F && length < INFINITY ? v3_scale(a, 1 / length) : (sc_v3){0, 0, 1};
}
/* `a` or its opposite, whichever agrees with `side`. */
static inline sc_v3 v3_facing(sc_v3 a, sc_v3 side) {
  return v3_dot(a, side) < 0 ? v3_scale(a, -1) : a;
}

/* Three coordinates from -1 to 1 in ten signed bits each. The zero vector is 0. */
static inline uint32_t sc_pack_unit(sc_v3 a) {
  const uint32_t x = (uint32_t)(sc_clamp(a.x, -1, 1) * 511 + 1024.5F) & 1023;
  const uint32_t y = (uint32_t)(sc_clamp(a.y, -1, 1) * 511 + 1024.5F) & 1023;
  const uint32_t z = (uint32_t)(sc_clamp(a.z, -1, 1) * 511 + 1024.5F) & 1023;
  return x | y << 10 | z << 20;
}

static inline sc_v3 sc_unpack_unit(uint32_t packed) {
  const sc_v3 whole = {(float)((int32_t)(packed << 22) >> 22),
                       (float)((int32_t)(packed << 12) >> 22),
                       (float)((int32_t)(packed << 2) >> 22)};
  return v3_scale(whole, 1.0F / 511);
}

/* A point and a packed unit vector, as one row of a table that kernels gather from. */
typedef struct sc_packed_point {
  sc_v3 at;
  uint32_t direction;
} sc_packed_point;

/* A matrix by rows. */
typedef struct sc_m3 {
  sc_v3 x, y, z;
} sc_m3;

#define SC_NO_TURN {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

static inline sc_v3 m3_apply(sc_m3 m, sc_v3 a) {
  return (sc_v3){v3_dot(m.x, a), v3_dot(m.y, a), v3_dot(m.z, a)};
}
static inline sc_m3 m3_transpose(sc_m3 m) {
  return (sc_m3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
static inline float m3_trace(sc_m3 m) { return m.x.x + m.y.y + m.z.z; }
static inline sc_m3 m3_multiply(sc_m3 a, sc_m3 b) {
  const sc_m3 columns = m3_transpose(b);
  return (sc_m3){m3_apply(columns, a.x), m3_apply(columns, a.y), m3_apply(columns, a.z)};
}

/* The x with m x = b, by Cramer's rule. Not finite if m is singular. */
static inline sc_v3 m3_solve(sc_m3 m, sc_v3 b) {
  const sc_m3 adjugate =
      m3_transpose((sc_m3){v3_cross(m.y, m.z), v3_cross(m.z, m.x), v3_cross(m.x, m.y)});
  return v3_scale(m3_apply(adjugate, b), 1 / v3_dot(m.x, v3_cross(m.y, m.z)));
}

/* A rotation whose last row is the unit vector `z` (Duff et al. 2017). */
static inline sc_m3 m3_about(sc_v3 z) {
  const float sign = copysignf(1, z.z);
  const float a = -1 / (sign + z.z);
  const float b = z.x * z.y * a;
  return (sc_m3){
      {1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/* The rotation of the quaternion (w, v), which need not have unit length. */
static inline sc_m3 m3_from_quaternion(float w, sc_v3 v) {
  const float s = 2 / (w * w + v3_dot(v, v));
  return (sc_m3){
      {1 - s * (v.y * v.y + v.z * v.z), s * (v.x * v.y - w * v.z), s * (v.x * v.z + w * v.y)},
      {s * (v.x * v.y + w * v.z), 1 - s * (v.x * v.x + v.z * v.z), s * (v.y * v.z - w * v.x)},
      {s * (v.x * v.z - w * v.y), s * (v.y * v.z + w * v.x), 1 - s * (v.x * v.x + v.y * v.y)}};
}

static inline sc_m3 m3_turn(sc_v3 axis, float radians) {
  return m3_from_quaternion(cosf(radians / 2), v3_scale(axis, sinf(radians / 2)));
}

/* Direction `index` of `count` spread evenly over the sphere, from +z down to -z. */
static inline sc_v3 v3_on_sphere(int index, int count) {
  const float z = 1 - (2 * (float)index + 1) / (float)count;
  const float golden_turns = 2.39996323F * (float)index;
  const float radius = sqrtf(1 - z * z);
  return (sc_v3){radius * cosf(golden_turns), radius * sinf(golden_turns), z};
}

/* p -> scale * rotation * p + shift. */
typedef struct sc_pose {
  sc_m3 rotation;
  sc_v3 shift;
  float scale;
} sc_pose;

static inline sc_v3 sc_pose_apply(const sc_pose* pose, sc_v3 point) {
  return v3_along(pose->shift, m3_apply(pose->rotation, point), pose->scale);
}

static inline sc_pose sc_pose_inverse(const sc_pose* pose) {
  const sc_m3 back = m3_transpose(pose->rotation);
  return (sc_pose){back, v3_scale(m3_apply(back, pose->shift), -1 / pose->scale), 1 / pose->scale};
}

/* `first`, then `second`. */
static inline sc_pose sc_pose_after(const sc_pose* second, const sc_pose* first) {
  return (sc_pose){m3_multiply(second->rotation, first->rotation),
                   sc_pose_apply(second, first->shift), second->scale * first->scale};
}

/* About how far apart two poses place a shape of unit diameter, squared. */
static inline float sc_pose_distance2(const sc_pose* a, const sc_pose* b) {
  const float turn2 = v3_distance2(a->rotation.x, b->rotation.x) +
                      v3_distance2(a->rotation.y, b->rotation.y) +
                      v3_distance2(a->rotation.z, b->rotation.z);
  return v3_distance2(a->shift, b->shift) / sc_square(a->scale) + turn2 / 24;
}

static inline bool sc_poses_close(const sc_pose* a, const sc_pose* b, float distance) {
  return sc_pose_distance2(a, b) < sc_square(distance);
}

/* Vectors stored by coordinate, as the kernels load them. */
typedef struct sc_vectors {
  float *x, *y, *z;
} sc_vectors;

static inline sc_v3 sc_get(sc_vectors from, size_t index) {
  return (sc_v3){from.x[index], from.y[index], from.z[index]};
}

static inline void sc_set(sc_vectors to, size_t index, sc_v3 value) {
  to.x[index] = value.x;
  to.y[index] = value.y;
  to.z[index] = value.z;
}

static inline sc_vectors sc_new_vectors(sc_arena* arena, size_t count) {
  float* x = SC_NEW(arena, float, count);
  float* y = SC_NEW(arena, float, count);
  return (sc_vectors){x, y, SC_NEW(arena, float, count)};
}

/* Points with unit normals. */
typedef struct sc_points {
  size_t count;
  sc_vectors at, normal;
} sc_points;

static inline sc_points sc_new_points(sc_arena* arena, size_t count) {
  const sc_vectors at = sc_new_vectors(arena, count);
  return (sc_points){count, at, sc_new_vectors(arena, count)};
}

#endif
