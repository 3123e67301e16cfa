#include "query/instance.h"

#include "base/motion.h"

spincue_instance sc_instance_of(const sc_query* query, size_t target, const sc_pose* pose,
                                float score) {
  const double* centre = query->targets[target].model->frame.origin;
  /* Made orthonormal in double precision, since a far-off model's centre multiplies any error. */
  double rows[3][3] = {{pose->rotation.x.x, pose->rotation.x.y, pose->rotation.x.z},
                       {pose->rotation.y.x, pose->rotation.y.y, pose->rotation.y.z},
                       {pose->rotation.z.x, pose->rotation.z.y, pose->rotation.z.z}};
  double shift[3];
  sc_frame_world(&query->scene.frame, pose->shift, shift);
  spincue_instance instance = {.model = target, .scene_from_model = {[15] = 1}, .score = score};
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double along = sc_inner(rows[i], rows[j], 3);
      for (size_t k = 0; k < 3; ++k) rows[i][k] -= along * rows[j][k];
    }
    const double length = sqrt(sc_inner(rows[i], rows[i], 3));
    for (size_t k = 0; k < 3; ++k) instance.scene_from_model[4 * i + k] = rows[i][k] /= length;
    instance.scene_from_model[4 * i + 3] = shift[i] - sc_inner(rows[i], centre, 3);
  }
  return instance;
}

sc_pose sc_local_pose(const sc_query* query, const spincue_instance* instance) {
  const sc_target* target = &query->targets[instance->model];
  sc_v3 rows[3];
  double centre[3];
  for (size_t i = 0; i < 3; ++i) {
    const double* row = instance->scene_from_model + 4 * i;
    rows[i] = (sc_v3){(float)row[0], (float)row[1], (float)row[2]};
    centre[i] = sc_inner(row, target->model->frame.origin, 3) + row[3];
  }
  return (sc_pose){
      {rows[0], rows[1], rows[2]}, sc_frame_local(&query->scene.frame, centre), target->size};
}

float sc_symmetric_distance(const spincue_model* model, const sc_pose* a, const sc_pose* b) {
  sc_pose nearest = sc_nearest_symmetric(&model->group, a, b->rotation);
  nearest.scale *= model->surface.diameter;
  return sqrtf(sc_pose_distance2(&nearest, b));
}

bool sc_check_instances(spincue_context* context, const spincue_instance* instances, size_t count,
                        size_t model_count) {
  if (count > SPINCUE_MAX_HYPOTHESES) {
    return sc_fail(context, SPINCUE_TOO_LARGE, "%zu hypotheses were given; the limit is %u", count,
                   SPINCUE_MAX_HYPOTHESES);
  }
  if (count > 0 && !instances)
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the hypotheses are null");
  for (size_t i = 0; i < count; ++i) {
    if (instances[i].model >= model_count || !sc_is_rigid(instances[i].scene_from_model)) {
      return sc_fail(context, SPINCUE_INVALID_ARGUMENT,
                     "hypothesis %zu needs a model's index and a rigid pose", i);
    }
  }
  return true;
}
