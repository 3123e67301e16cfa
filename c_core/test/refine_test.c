/* Refining the caller's rough poses. */
#include <string.h>

#include "support/world.h"

static spincue_instance rough_pose(size_t model, pose scene_from_model, uint64_t id) {
  spincue_instance made = {.model = model, .id = id};
  memcpy(made.scene_from_model, scene_from_model.m, sizeof made.scene_from_model);
  return made;
}

static vec3 any_direction(uint64_t* random) {
  const double x = next_normal(random);
  const double y = next_normal(random);
  return unit((vec3){x, y, next_normal(random)});
}

static void poses_up_to_30_degrees_off_come_back_right_and_in_order(void** state) {
  const world* w = *state;
  const pose base = make_pose((vec3){0.3, 1, 0}, 170, (vec3){800, -200, 1500});
  spincue_refine_options options = spincue_refine_defaults();
  memcpy(options.base_from_scene, base.m, sizeof base.m);
  uint64_t random = 1;
  for (int degrees = 0; degrees <= 30; degrees += 3) {
    spincue_instance rough[PART_COUNT];
    body truths[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; ++i) {
      truths[i] = (body){w->bodies[i].shape, compose(base, w->bodies[i].scene_from_model)};
      const vec3 axis = any_direction(&random);
      const pose error = make_pose(axis, degrees, times(any_direction(&random), 0.6 * degrees));
      rough[i] = rough_pose((size_t)(truths[i].shape - w->shapes),
                            compose(truths[i].scene_from_model, error), 70 + i);
    }
    spincue_find_result result;
    assert_ok(w->context, spincue_refine(w->context, w->models, MODEL_COUNT, &w->cloud, &options,
                                         rough, PART_COUNT, nullptr, &result));
    assert_int_equal(result.instance_count, PART_COUNT);
    for (size_t i = 0; i < PART_COUNT; ++i) {
      if (match_of(&result, truths[i], rough[i].model) != i) fail_msg("%d degrees", degrees);
      assert_between(result.instances[i].score, 0.5, 1);
      assert_int_equal(result.instances[i].id, 70 + i);
    }
  }
}

static void a_pose_stays_with_its_own_part_and_not_its_neighbour(void** state) {
  const world* w = *state;
  mesh bar = make_box((vec3){220, 26, 18});
  const spincue_model* model = train_mesh(w->context, &bar);
  const body bodies[] = {on_table(&bar, 0, 25, 0, 0), on_table(&bar, 0, -25, 0, 0)};
  scan scene = scan_table(bodies, 2, 320, 0.2);
  const spincue_cloud cloud = view_of(&scene);
  spincue_instance rough[2];
  for (size_t i = 0; i < 2; ++i) {
    const pose error = make_pose((vec3){0, 0, 1}, 14, (vec3){20, 0, 9});
    rough[i] = rough_pose(0, compose(bodies[i].scene_from_model, error), 0);
  }
  spincue_find_result result;
  assert_ok(w->context,
            spincue_refine(w->context, &model, 1, &cloud, nullptr, rough, 2, nullptr, &result));
  for (size_t i = 0; i < 2; ++i) assert_int_equal(match_of(&result, bodies[i], 0), i);
  free_scan(&scene);
  spincue_model_destroy((spincue_model*)model);
  free_mesh(&bar);
}

static void a_pose_with_no_part_scores_low(void** state) {
  const world* w = *state;
  const spincue_instance rough[] = {
      rough_pose(LUMP, make_pose((vec3){1, 0, 0}, 20, (vec3){1e40, 0, 0.1}), 0),
      rough_pose(LUMP, no_motion(), 0), rough_pose(LUMP, w->bodies[3].scene_from_model, 0),
      rough_pose(STEPS, w->bodies[0].scene_from_model, 0)};
  spincue_find_result result;
  assert_ok(w->context, spincue_refine(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr,
                                       rough, COUNT_OF(rough), nullptr, &result));
  assert_int_equal(result.instance_count, COUNT_OF(rough));
  for (size_t i = 0; i < COUNT_OF(rough); ++i) assert_between(result.instances[i].score, 0, 0.5);
  for (size_t i = 0; i < 2; ++i)
    assert_memory_equal(result.instances[i].scene_from_model, rough[i].scene_from_model,
                        sizeof(pose));
}

static void the_last_result_can_be_the_input(void** state) {
  const world* w = *state;
  spincue_find_result result = find_parts(w, &w->cloud);
  for (int i = 0; i < 3; ++i) {
    assert_ok(w->context,
              spincue_refine(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr,
                             result.instances, result.instance_count, nullptr, &result));
    assert_parts(w, &result, no_motion());
  }
}

static void bad_poses_are_refused(void** state) {
  const world* w = *state;
  const spincue_instance bad[] = {{.model = LUMP}, rough_pose(MODEL_COUNT, no_motion(), 0)};
  spincue_find_result result;
  for (size_t i = 0; i <= COUNT_OF(bad); ++i) {
    assert_int_equal(spincue_refine(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr,
                                    i < COUNT_OF(bad) ? &bad[i] : nullptr, 1, nullptr, &result),
                     SPINCUE_INVALID_ARGUMENT);
  }
  assert_ok(w->context, spincue_refine(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr,
                                       nullptr, 0, nullptr, &result));
  assert_int_equal(result.instance_count, 0);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(poses_up_to_30_degrees_off_come_back_right_and_in_order),
      cmocka_unit_test(a_pose_stays_with_its_own_part_and_not_its_neighbour),
      cmocka_unit_test(a_pose_with_no_part_scores_low),
      cmocka_unit_test(the_last_result_can_be_the_input), cmocka_unit_test(bad_poses_are_refused)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
