/* A model's true symmetries: every one is a turn about one main axis, then one of a few others. */
#ifndef SC_MODEL_GROUP_H
#define SC_MODEL_GROUP_H

#include "model/symmetry.h"

/* An icosahedron has the most cosets. A gear with more teeth than the highest order is a disc. */
enum { SC_MOST_COSETS = 60, SC_MOST_ORDER = 128 };

typedef struct sc_axis {
  sc_v3 point, direction;
} sc_axis;

typedef struct sc_group {
  sc_axis axis;
  uint32_t order; /* about the axis: 1 for none, 0 for any angle */
  uint32_t ball;  /* 1 if every turn about the centre is one */
  uint32_t coset_count;
  sc_pose cosets[SC_MOST_COSETS]; /* the first is the identity */
} sc_group;

static inline sc_pose sc_turn_about(sc_axis axis, float radians) {
  const sc_m3 rotation = m3_turn(axis.direction, radians);
  return (sc_pose){rotation, v3_sub(axis.point, m3_apply(rotation, axis.point)), 1};
}

/* The axis of a turn of at least a few degrees, through its point nearest to the origin. */
sc_axis sc_axis_of(const sc_pose* turn);

/* With the identity alone. */
sc_group sc_trivial_group();
/* For a model with no mesh, whose coarse symmetries are the best that is known. */
sc_group sc_group_of(const sc_symmetries* symmetries);
/* The group's axes, the main one first. */
sc_symmetries sc_group_axes(const sc_group* group);

/* Of the poses that put the model in the same place, the one whose rotation is nearest to
 * `reference`, which may be any matrix. */
sc_pose sc_nearest_symmetric(const sc_group* group, const sc_pose* scene_from_model,
                             sc_m3 reference);
/* The one that is reported when there is no earlier pose to stay near. */
sc_pose sc_canonical_pose(const sc_group* group, const sc_pose* scene_from_model,
                          sc_m3 output_from_scene);

/* Adds a symmetry unless the group has it. Returns whether it did. */
bool sc_group_add(sc_group* group, const sc_pose* symmetry);

#endif
