#include "search/scope.h"

#include "query/instance.h"

/* In voxels of the first layer: coarse enough that a sample is near its own voxels. */
constexpr float MASK_CELL = 1.5F;
/* Of the samples that were searched before, one in this many votes again. That gives a part that
 * was missed, or that crept in, another chance in each search. */
enum { REVISIT_STEP = 16 };

bool sc_scope_begin(spincue_context* context, const sc_query* query,
                    const double base_from_scene[16], const double* box, sc_scope* scope) {
  if (box && sc_inner(box, box, 6) == 0) box = nullptr;
  *scope = (sc_scope){.query = query, .box = box};
  for (int axis = 0; axis < 3 && box; ++axis) {
    if (box[axis] < box[3 + axis]) continue;
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT,
                   "the box's least %c, %g, must be below its greatest, %g", "xyz"[axis], box[axis],
                   box[3 + axis]);
  }
  if (!sc_read_motion(context, base_from_scene, "base_from_scene", &scope->base_from_scene))
    return false;
  scope->scene_from_base = sc_motion_inverse(&scope->base_from_scene);
  return true;
}

bool sc_scope_mask(sc_scope* scope, const uint8_t* mask, size_t points) {
  spincue_context* context = scope->query->context;
  const sc_level* level = &scope->query->scene.layers[0].level;
  if (!sc_cell_set_create(context, &context->keep, MASK_CELL * level->bins.grid.size / 4,
                          level->voxels.count, &scope->mask))
    return false;
  for (size_t i = 0; i < points; ++i) {
    const uint32_t voxel = mask[i] ? sc_voxel_of(&level->bins, &level->voxels, i) : SC_NONE;
    if (voxel != SC_NONE) sc_cell_set_add(&scope->mask, sc_get(level->voxels.at, voxel));
  }
  return true;
}

static bool box_reaches(const sc_scope* scope, sc_v3 point, float reach) {
  if (!scope->box) return true;
  const sc_frame* frame = &scope->query->scene.frame;
  double at[3];
  sc_frame_world(frame, point, at);
  sc_move_point(&scope->base_from_scene, at);
  double outside[3] = {};
  for (int axis = 0; axis < 3; ++axis) {
    if (at[axis] < scope->box[axis]) outside[axis] = scope->box[axis] - at[axis];
    if (at[axis] > scope->box[3 + axis]) outside[axis] = at[axis] - scope->box[3 + axis];
  }
  return sqrt(sc_inner(outside, outside, 3)) <= reach * frame->unit;
}

bool sc_scope_reaches(const sc_scope* scope, sc_v3 point, float reach) {
  return box_reaches(scope, point, reach) &&
         (!scope->mask.keys || sc_cell_set_is_near(&scope->mask, point));
}

bool sc_scope_votes_from(const sc_scope* scope, size_t target, sc_v3 point, size_t index) {
  const sc_target* sought = &scope->query->targets[target];
  const float radius = sought->model->nearest.radius * sought->size;
  if (!sc_scope_reaches(scope, point, radius)) return false;
  for (size_t i = 0; i < scope->doubt_count; ++i) {
    const sc_hypothesis* doubt = &scope->doubts[i];
    if (doubt->target == target &&
        v3_distance2(point, doubt->scene_from_model.shift) < sc_square(radius))
      return true;
  }
  if (scope->only_doubts) return false;
  const sc_searched* searched = &scope->searched;
  return !searched->layers || (index + searched->turn) % REVISIT_STEP == 0 ||
         !sc_cell_set_is_near(&searched->layers[sought->layer - scope->query->scene.layers],
                              sc_pose_apply(&searched->earlier_from_scene, point));
}

bool sc_scope_wants(const sc_scope* scope, const sc_hypothesis* found) {
  if (!box_reaches(scope, found->scene_from_model.shift, 0)) return false;
  if (!scope->mask.keys) return true;
  size_t masked = 0;
  for (size_t k = 0; k < found->inlier_count; ++k) {
    masked += sc_cell_set_is_near(
        &scope->mask, (sc_v3){found->inliers[0][k], found->inliers[1][k], found->inliers[2][k]});
  }
  return 2 * masked > found->inlier_count;
}

sc_pose sc_scope_local_pose(const sc_scope* scope, spincue_instance instance) {
  sc_move_pose(&scope->scene_from_base, instance.scene_from_model);
  return sc_local_pose(scope->query, &instance);
}

spincue_instance sc_scope_instance(const sc_scope* scope, const sc_hypothesis* found) {
  spincue_instance instance =
      sc_instance_of(scope->query, found->target, &found->scene_from_model, found->score);
  sc_move_pose(&scope->base_from_scene, instance.scene_from_model);
  instance.id = found->id;
  return instance;
}
