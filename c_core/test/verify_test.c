/* Verification of the caller's hypotheses, as poses and as placed clouds. */
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

enum { HYPOTHESIS_COUNT = 8 };

static spincue_instance hypothesis(size_t model, pose scene_from_model) {
  spincue_instance made = {.model = model, .score = -1};
  memcpy(made.scene_from_model, scene_from_model.m, sizeof made.scene_from_model);
  return made;
}

/* The three true poses, then: a true pose a little off, the wrong model on a part, a lump on the
 * ball, one in the air, and one hidden under the table. */
static void make_hypotheses(const world* w, spincue_instance* made) {
  const vec3 z = {0, 0, 1};
  const pose first = w->bodies[0].scene_from_model;
  made[0] = hypothesis(LUMP, first);
  made[1] = hypothesis(LUMP, w->bodies[1].scene_from_model);
  made[2] = hypothesis(STEPS, w->bodies[2].scene_from_model);
  made[3] = hypothesis(LUMP, compose(first, make_pose(z, 4, (vec3){2, 1, 1})));
  made[4] = hypothesis(STEPS, w->bodies[1].scene_from_model);
  made[5] = hypothesis(LUMP, w->bodies[3].scene_from_model);
  made[6] = hypothesis(LUMP, compose(make_pose(z, 0, (vec3){0, 0, -200}), first));
  made[7] = hypothesis(LUMP, compose(make_pose(z, 0, (vec3){0, 0, 300}), first));
}

static void assert_only_true_ones(const uint8_t* accepted, const float* scores) {
  for (size_t i = 0; i < HYPOTHESIS_COUNT; ++i) {
    if (accepted[i] != (i < PART_COUNT)) fail_msg("hypothesis %zu scored %g", i, scores[i]);
    assert_between(scores[i], accepted[i] ? spincue_verify_defaults().min_score : 0, 1);
  }
}

static void accepts_only_the_true_poses_with_any_seed(void** state) {
  const world* w = *state;
  spincue_verify_options options = spincue_verify_defaults();
  for (options.seed = 0; options.seed < 3; ++options.seed) {
    spincue_instance hypotheses[HYPOTHESIS_COUNT], given[HYPOTHESIS_COUNT];
    make_hypotheses(w, hypotheses);
    make_hypotheses(w, given);
    uint8_t accepted[HYPOTHESIS_COUNT];
    float scores[HYPOTHESIS_COUNT];
    assert_ok(w->context, spincue_verify_poses(w->context, w->models, MODEL_COUNT, &w->cloud,
                                               &options, hypotheses, HYPOTHESIS_COUNT, accepted));
    for (size_t i = 0; i < HYPOTHESIS_COUNT; ++i) {
      scores[i] = hypotheses[i].score;
      const pose back = pose_from(hypotheses[i].scene_from_model);
      /* The pose that is a little off comes back refined, and no other goes astray. */
      const pose expected = pose_from(given[i == 3 ? 0 : i].scene_from_model);
      assert_between(pose_error(&w->shapes[given[i].model], back, expected), 0, i <= 3 ? 1.3 : 20);
    }
    assert_only_true_ones(accepted, scores);
  }
}

static void accepts_one_of_identical_poses(void** state) {
  const world* w = *state;
  const spincue_instance truth = hypothesis(LUMP, w->bodies[0].scene_from_model);
  spincue_instance copies[] = {truth, truth, truth};
  uint8_t accepted[3];
  assert_ok(w->context, spincue_verify_poses(w->context, w->models, 1, &w->cloud, nullptr, copies,
                                             3, accepted));
  assert_int_equal(accepted[0] + accepted[1] + accepted[2], 1);
}

static void check_clouds(const world* w, pose motion, double unit_size) {
  scan scene = copy_scan(&w->scene);
  for (int i = 0; i < 12; ++i) motion.m[i] *= unit_size;
  move_scan(&scene, motion);
  spincue_instance poses[HYPOTHESIS_COUNT];
  make_hypotheses(w, poses);
  spincue_cloud clouds[HYPOTHESIS_COUNT];
  for (size_t i = 0; i < HYPOTHESIS_COUNT; ++i) {
    const spincue_model* model = w->models[poses[i].model];
    const size_t count = spincue_model_describe(model).surface_points;
    vec3* points = allocate(count, sizeof(vec3));
    spincue_model_surface(model, &points->x, nullptr, nullptr);
    const pose placement = compose(motion, pose_from(poses[i].scene_from_model));
    for (size_t k = 0; k < count; ++k) points[k] = transform(placement, points[k]);
    clouds[i] = cloud_of(points, count);
  }
  const spincue_cloud cloud = view_of(&scene);
  uint8_t accepted[HYPOTHESIS_COUNT];
  float scores[HYPOTHESIS_COUNT];
  pose corrections[HYPOTHESIS_COUNT];
  spincue_verify_options options = spincue_verify_defaults();
  options.corrections = corrections[0].m;
  assert_ok(w->context, spincue_verify_clouds(w->context, &cloud, &options, clouds,
                                              HYPOTHESIS_COUNT, scores, accepted));
  const vec3* right = clouds[0].points;
  const vec3* a_little_off = clouds[3].points;
  for (size_t k = 0; k < clouds[0].count; ++k) {
    assert_between(length(subtract(transform(corrections[3], a_little_off[k]), right[k])), 0,
                   1.3 * unit_size);
  }
  assert_only_true_ones(accepted, scores);
  for (size_t i = 0; i < HYPOTHESIS_COUNT; ++i) free((void*)clouds[i].points);
  free_scan(&scene);
}

static void accepts_only_the_true_clouds(void** state) { check_clouds(*state, no_motion(), 1); }

static void accepts_the_same_clouds_in_metres_at_utm_size(void** state) {
  check_clouds(*state, make_pose((vec3){1, 0.3, 0}, -140, (vec3){5e8, 5e9, 3e5}), 0.001);
}

static void an_empty_list_scene_or_cloud_accepts_nothing(void** state) {
  const world* w = *state;
  assert_ok(w->context, spincue_verify_poses(w->context, w->models, 1, &w->cloud, nullptr, nullptr,
                                             0, nullptr));
  assert_ok(w->context,
            spincue_verify_clouds(w->context, &w->cloud, nullptr, nullptr, 0, nullptr, nullptr));
  const spincue_cloud empty = cloud_of(w->scene.points, 0);
  spincue_instance truth = hypothesis(LUMP, w->bodies[0].scene_from_model);
  uint8_t accepted[2] = {1, 1};
  assert_ok(w->context,
            spincue_verify_poses(w->context, w->models, 1, &empty, nullptr, &truth, 1, accepted));
  assert_ok(w->context, spincue_verify_clouds(w->context, &w->cloud, nullptr, &empty, 1, nullptr,
                                              accepted + 1));
  assert_int_equal(accepted[0] + accepted[1], 0);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(accepts_only_the_true_poses_with_any_seed),
      cmocka_unit_test(accepts_one_of_identical_poses),
      cmocka_unit_test(accepts_only_the_true_clouds),
      cmocka_unit_test(accepts_the_same_clouds_in_metres_at_utm_size),
      cmocka_unit_test(an_empty_list_scene_or_cloud_accepts_nothing),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
