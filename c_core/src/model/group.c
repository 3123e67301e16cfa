#include "model/group.h"

/* In radians: rotations closer than this are one. */
constexpr float SAME_TURN = 0.1F;
constexpr float SAME_AXIS = 0.9999F;
static const sc_pose IDENTITY = {SC_NO_TURN, {0, 0, 0}, 1};

static float m3_inner(sc_m3 a, sc_m3 b) {
  return v3_dot(a.x, b.x) + v3_dot(a.y, b.y) + v3_dot(a.z, b.z);
}

sc_axis sc_axis_of(const sc_pose* turn) {
  const sc_v3 direction = sc_turn_axis(turn->rotation);
  const float cosine = (m3_trace(turn->rotation) - 1) / 2;
  /* The point p across the axis with p - R p = shift. */
  const sc_v3 across = v3_along(turn->shift, direction, -v3_dot(turn->shift, direction));
  const sc_v3 back = v3_sub(across, m3_apply(m3_transpose(turn->rotation), across));
  return (sc_axis){v3_scale(back, 1 / sc_max(2 - 2 * cosine, 1e-6F)), direction};
}

sc_group sc_trivial_group() {
  return (sc_group){
      .axis.direction = {0, 0, 1}, .order = 1, .coset_count = 1, .cosets = {IDENTITY}};
}

/* The pose turned about the main axis to be nearest to the reference. */
static sc_pose nearest_turn(const sc_group* group, const sc_pose* pose, sc_m3 reference) {
  if (group->order == 1) return *pose;
  const sc_m3 wanted = m3_multiply(m3_transpose(pose->rotation), reference);
  const sc_v3 axis = group->axis.direction;
  const sc_v3 skew = {wanted.z.y - wanted.y.z, wanted.x.z - wanted.z.x, wanted.y.x - wanted.x.y};
  float angle = atan2f(v3_dot(axis, skew), m3_trace(wanted) - v3_dot(axis, m3_apply(wanted, axis)));
  if (group->order > 0) {
    const float step = 2 * SC_PI / (float)group->order;
    angle = step * roundf(angle / step);
  }
  const sc_pose turn = sc_turn_about(group->axis, angle);
  return sc_pose_after(pose, &turn);
}

sc_pose sc_nearest_symmetric(const sc_group* group, const sc_pose* scene_from_model,
                             sc_m3 reference) {
  sc_pose best = *scene_from_model;
  if (group->ball) {
    const sc_v3 x = v3_unit(reference.x);
    const sc_v3 z = v3_unit(v3_cross(x, reference.y));
    best.rotation = (sc_m3){x, v3_cross(z, x), z};
    return best;
  }
  float most = -INFINITY;
  for (uint32_t i = 0; i < group->coset_count; ++i) {
    const sc_pose moved = sc_pose_after(scene_from_model, &group->cosets[i]);
    const sc_pose turned = nearest_turn(group, &moved, reference);
    const float nearness = m3_inner(turned.rotation, reference);
    best = nearness > most ? turned : best;
    most = sc_max(most, nearness);
  }
  return best;
}

/* Any rule has ties, at which a still part would jump between two poses. The axes count unequally
 * so that a part that lies upside down is no tie, and the reference is a few degrees askew so that
 * parts laid out at round angles are none. */
sc_pose sc_canonical_pose(const sc_group* group, const sc_pose* scene_from_model,
                          sc_m3 output_from_scene) {
  static const sc_m3 WEIGHTS = {{1, 0, 0}, {0, 0.55F, 0}, {0, 0, 0.3F}};
  const sc_m3 askew = m3_turn(v3_unit((sc_v3){0.3F, 0.5F, 1}), 0.14F);
  return sc_nearest_symmetric(
      group, scene_from_model,
      m3_multiply(m3_transpose(output_from_scene), m3_multiply(askew, WEIGHTS)));
}

bool sc_group_add(sc_group* group, const sc_pose* symmetry) {
  const sc_pose left = sc_nearest_symmetric(group, symmetry, IDENTITY.rotation);
  if (m3_trace(left.rotation) > 1 + 2 * cosf(SAME_TURN) || group->coset_count == SC_MOST_COSETS)
    return false;
  const sc_v3 axis = group->axis.direction;
  if (group->order == 0 && fabsf(v3_dot(m3_apply(symmetry->rotation, axis), axis)) < 0.9F) {
    group->ball = 1;
  } else {
    group->cosets[group->coset_count++] = *symmetry;
  }
  return true;
}

sc_group sc_group_of(const sc_symmetries* symmetries) {
  sc_group group = sc_trivial_group();
  for (uint32_t i = 0; i < symmetries->count; ++i) {
    if (group.order == 0 || (symmetries->orders[i] != 0 && symmetries->orders[i] <= group.order))
      continue;
    group.order = symmetries->orders[i];
    group.axis.direction = symmetries->axes[i];
  }
  for (uint32_t i = 0; i < symmetries->count; ++i) {
    const uint32_t order = symmetries->orders[i] ? symmetries->orders[i] : 4;
    for (uint32_t steps = 1; steps < order; ++steps) {
      const sc_pose turn = sc_turn_about((sc_axis){.direction = symmetries->axes[i]},
                                         2 * SC_PI * (float)steps / (float)order);
      sc_group_add(&group, &turn);
    }
  }
  return group;
}

/* An axis of order n carries n - 1 of the symmetries. */
static void count_turn(sc_symmetries* axes, sc_v3 axis) {
  uint32_t i = 0;
  while (i < axes->count && fabsf(v3_dot(axes->axes[i], axis)) < SAME_AXIS) ++i;
  if (i == SPINCUE_MAX_SYMMETRIES) return;
  if (i == axes->count) {
    axes->axes[axes->count++] = axis;
    axes->orders[i] = 1;
  }
  ++axes->orders[i];
}

sc_symmetries sc_group_axes(const sc_group* group) {
  if (group->ball) return (sc_symmetries){3, {}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  sc_symmetries axes = {group->order != 1, {group->order}, {group->axis.direction}};
  /* About an axis of any angle, one flip stands for a whole family. */
  const uint32_t turns = group->order ? group->order : 1;
  for (uint32_t i = 1; i < group->coset_count; ++i) {
    for (uint32_t steps = 0; steps < turns; ++steps) {
      const sc_m3 turn = m3_turn(group->axis.direction, 2 * SC_PI * (float)steps / (float)turns);
      count_turn(&axes, sc_turn_axis(m3_multiply(group->cosets[i].rotation, turn)));
    }
  }
  return axes;
}
