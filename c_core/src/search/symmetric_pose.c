#include "search/symmetric_pose.h"

/* Unequal weights, or a part that lies upside down would do as well at any angle. */
static const sc_m3 AXIS_WEIGHTS = {{1, 0, 0}, {0, 0.5F, 0}, {0, 0, 0.25F}};
/* Parts often lie square to the base, or at 30 or 45 degrees. The skew moves the ties between
 * their poses, which noise would decide, away from there. */
static const sc_m3 SKEWED_WEIGHTS = {
    {1, -0.13F, 0.19F}, {0.07F, 0.5F, -0.11F}, {-0.05F, 0.03F, 0.25F}};
/* A model lists its axes, not all products of their turns, so a few passes may be needed. */
enum { MOST_PASSES = 4 };
static const float LEAST_GAIN = 1e-4F;

static float agreement(sc_m3 a, sc_m3 b) {
  return v3_dot(a.x, b.x) + v3_dot(a.y, b.y) + v3_dot(a.z, b.z);
}

/* Turns about the axes that allow any angle, to agree best with `wanted`. */
static sc_m3 turn_freely(const sc_symmetries* symmetries, sc_m3 rotation, sc_m3 wanted) {
  for (size_t i = 0; i < symmetries->count; ++i) {
    if (symmetries->orders[i] != 0) continue;
    const sc_v3 axis = symmetries->axes[i];
    const sc_m3 m = m3_multiply(m3_transpose(rotation), wanted);
    const float sine = v3_dot(axis, (sc_v3){m.z.y - m.y.z, m.x.z - m.z.x, m.y.x - m.x.y});
    const float cosine = m.x.x + m.y.y + m.z.z - v3_dot(axis, m3_apply(m, axis));
    rotation = m3_multiply(rotation, m3_turn(axis, atan2f(sine, cosine)));
  }
  return rotation;
}

static sc_m3 best_rotation(const sc_symmetries* symmetries, sc_m3 rotation, sc_m3 wanted,
                           sc_m3 tie_breaker) {
  sc_m3 best = rotation;
  for (int pass = 0; pass < MOST_PASSES; ++pass) {
    const sc_m3 start = best = turn_freely(symmetries, best, wanted);
    for (size_t i = 0; i < symmetries->count; ++i) {
      for (uint32_t step = 1; step < symmetries->orders[i]; ++step) {
        const float angle = 2 * SC_PI * (float)step / (float)symmetries->orders[i];
        const sc_m3 tried = turn_freely(
            symmetries, m3_multiply(start, m3_turn(symmetries->axes[i], angle)), wanted);
        if (agreement(tried, tie_breaker) > agreement(best, tie_breaker) + LEAST_GAIN) best = tried;
      }
    }
    if (agreement(best, tie_breaker) < agreement(rotation, tie_breaker) + LEAST_GAIN) break;
    rotation = best;
  }
  return best;
}

sc_pose sc_nearest_symmetric_pose(const spincue_model* model, sc_pose pose, const sc_pose* near) {
  pose.rotation = best_rotation(&model->symmetries, pose.rotation, near->rotation, near->rotation);
  return pose;
}

sc_pose sc_standard_pose(const spincue_model* model, sc_pose pose, sc_m3 scene_from_base) {
  pose.rotation =
      best_rotation(&model->symmetries, pose.rotation, m3_multiply(scene_from_base, AXIS_WEIGHTS),
                    m3_multiply(scene_from_base, SKEWED_WEIGHTS));
  return pose;
}

float sc_symmetric_distance(const spincue_model* model, const sc_pose* a, const sc_pose* b) {
  sc_pose nearest = sc_nearest_symmetric_pose(model, *a, b);
  nearest.scale *= model->surface.diameter;
  return sqrtf(sc_pose_distance2(&nearest, b));
}
