#include "model/turns.h"

/* Normals that agree to this cosine are on one face. */
constexpr float SAME_FACE = 0.9F;

void sc_list_turns(const sc_surface* surface, const sc_symmetries* symmetries, sc_turns* turns) {
  *turns = (sc_turns){.count = 1, .rotations = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  for (size_t i = 0; i < surface->points.count; ++i) {
    const sc_v3 at = sc_get(surface->points.at, i);
    turns->lever2 += v3_dot(at, at) / (float)surface->points.count;
  }
  for (uint32_t i = 0; i < symmetries->count; ++i) {
    const uint32_t order = symmetries->orders[i];
    if (order == 0 && !turns->revolved) turns->axis = symmetries->axes[i];
    turns->revolved |= order == 0;
    for (uint32_t steps = 1; steps < order && turns->count < SC_MOST_TURNS; ++steps) {
      turns->rotations[turns->count++] =
          m3_turn(symmetries->axes[i], 2 * SC_PI * (float)steps / (float)order);
    }
  }
}

bool sc_same_placement(const sc_turns* turns, const sc_pose* a, const sc_pose* b, float distance) {
  const float left2 = sc_square(distance) - v3_distance2(a->shift, b->shift) / sc_square(a->scale);
  if (!(left2 > 0)) return false;
  const sc_m3 between = m3_multiply(m3_transpose(a->rotation), b->rotation);
  for (size_t i = 0; i < turns->count; ++i) {
    const sc_m3* turn = &turns->rotations[i];
    /* Twice the versine of the angle that is left; a turn moves two thirds of the lever. */
    const float angle2 =
        turns->revolved ? v3_distance2(m3_apply(between, turns->axis), m3_apply(*turn, turns->axis))
                        : 3 - v3_dot(between.x, turn->x) - v3_dot(between.y, turn->y) -
                              v3_dot(between.z, turn->z);
    if (2 * angle2 * turns->lever2 < 3 * left2) return true;
  }
  return false;
}

/* The point and its normal, turned about the axis into one half-plane. */
static void unwind(sc_v3 axis, sc_v3* at, sc_v3* normal) {
  const sc_v3 round = v3_unit(v3_cross(axis, *at));
  const sc_m3 basis = {v3_cross(round, axis), round, axis};
  *at = m3_apply(basis, *at);
  *normal = m3_apply(basis, *normal);
}

bool sc_same_place(const sc_turns* turns, const sc_points* points, size_t a, size_t b,
                   float distance) {
  sc_v3 goal = sc_get(points->at, b);
  sc_v3 goal_normal = sc_get(points->normal, b);
  if (fabsf(v3_length(goal) - v3_length(sc_get(points->at, a))) > distance) return false;
  if (turns->revolved) unwind(turns->axis, &goal, &goal_normal);
  for (size_t i = 0; i < turns->count; ++i) {
    sc_v3 at = m3_apply(turns->rotations[i], sc_get(points->at, a));
    sc_v3 normal = m3_apply(turns->rotations[i], sc_get(points->normal, a));
    if (turns->revolved) unwind(turns->axis, &at, &normal);
    if (v3_distance2(at, goal) < sc_square(distance) && v3_dot(normal, goal_normal) > SAME_FACE)
      return true;
  }
  return false;
}
