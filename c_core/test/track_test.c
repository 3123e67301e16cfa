/* Following parts from scan to scan. */
#include <string.h>

#include "support/world.h"

static spincue_find_options tracking() {
  spincue_find_options options = spincue_find_defaults();
  assert_int_equal(spincue_tracker_create(&options.tracker), SPINCUE_OK);
  return options;
}

/* Scans the bodies, which are all parts, and gives the id of each. */
static void find_ids(const world* w, const spincue_find_options* options, const body* bodies,
                     size_t count, uint64_t* ids) {
  scan scene = scan_table(bodies, count, 240, 0.2);
  const spincue_cloud cloud = view_of(&scene);
  spincue_find_result result;
  assert_ok(w->context,
            spincue_find(w->context, w->models, MODEL_COUNT, &cloud, options, nullptr, &result));
  assert_int_equal(result.instance_count, count);
  for (size_t i = 0; i < count; ++i) {
    const size_t match = match_of(&result, bodies[i], (size_t)(bodies[i].shape - w->shapes));
    assert_int_not_equal(match, SIZE_MAX);
    ids[i] = result.instances[match].id;
  }
  free_scan(&scene);
}

static void parts_keep_their_ids_as_they_start_move_and_stop(void** state) {
  const world* w = *state;
  const spincue_find_options options = tracking();
  const double places[] = {-70, -70, -68, -60, -30, 0, 30, 30, 30};
  uint64_t first[2];
  for (size_t frame = 0; frame < COUNT_OF(places); ++frame) {
    const body bodies[] = {
        on_table(&w->shapes[LUMP], places[frame], 90, 10, 40 + 4 * (double)frame),
        on_table(&w->shapes[LUMP], -places[frame], -70, -25, 200)};
    uint64_t ids[2];
    find_ids(w, &options, bodies, 2, ids);
    if (frame == 0) memcpy(first, ids, sizeof first);
    assert_memory_equal(ids, first, sizeof first);
  }
  assert_int_equal(first[0] * first[1], 2);
  spincue_tracker_destroy(options.tracker);
}

static void a_new_part_is_noticed_at_once_and_no_id_is_used_again(void** state) {
  const world* w = *state;
  const spincue_find_options options = tracking();
  uint64_t ids[PART_COUNT];
  for (size_t count = 0; count <= PART_COUNT; ++count) {
    find_ids(w, &options, w->bodies, count, ids);
    for (size_t i = 0; i < count; ++i) assert_int_equal(ids[i], i + 1);
  }
  /* The third is hidden for a scan, and is then replaced by one that lies another way. */
  find_ids(w, &options, w->bodies, 2, ids);
  find_ids(w, &options, w->bodies, 3, ids);
  assert_int_equal(ids[2], 3);
  find_ids(w, &options, w->bodies, 2, ids);
  const body replaced[] = {w->bodies[0], w->bodies[1],
                           on_table(&w->shapes[STEPS], 100, 100, 0, 30)};
  find_ids(w, &options, replaced, 3, ids);
  assert_int_equal(ids[2], 4);
  spincue_tracker_destroy(options.tracker);
}

static void a_moving_sensor_leaves_ids_and_poses_in_the_base_alone(void** state) {
  const world* w = *state;
  spincue_find_options options = tracking();
  for (int frame = 0; frame < 3; ++frame) {
    body seen[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; ++i) {
      seen[i] = (body){w->bodies[i].shape,
                       compose(table_turn(90 * frame), w->bodies[i].scene_from_model)};
    }
    memcpy(options.base_from_scene, table_turn(-90 * frame).m, sizeof(pose));
    scan scene = scan_table(seen, PART_COUNT, 240, 0.2);
    const spincue_cloud cloud = view_of(&scene);
    spincue_find_result result;
    assert_ok(w->context,
              spincue_find(w->context, w->models, MODEL_COUNT, &cloud, &options, nullptr, &result));
    assert_parts(w, &result, no_motion());
    for (size_t i = 0; i < PART_COUNT; ++i) assert_in_range(result.instances[i].id, 1, PART_COUNT);
    free_scan(&scene);
  }
  spincue_tracker_destroy(options.tracker);
}

/* A brick has four poses for each place, and a can has a whole family. */
static void a_symmetric_part_does_not_jump_between_its_poses(void** state) {
  const world* w = *state;
  mesh shapes[] = {make_box((vec3){110, 70, 45}), make_cylinder(35, 80)};
  for (size_t i = 0; i < 2 * COUNT_OF(shapes); ++i) {
    const mesh* shape = &shapes[i / 2];
    const spincue_model* model = train_mesh(w->context, shape);
    /* A tracker follows a turning part. Without one, a still part keeps its pose. */
    const bool turning = i % 2;
    const spincue_find_options options = turning ? tracking() : spincue_find_defaults();
    pose last = no_motion();
    for (int frame = 0; frame < 10; ++frame) {
      const pose turn = table_turn(turning ? 22 * frame : 0);
      const body part = {shape, compose(turn, on_table(shape, 0, 0, 35, 20).scene_from_model)};
      scan scene = scan_table(&part, 1, 200 + 3 * (size_t)frame, 0.2);
      const spincue_cloud cloud = view_of(&scene);
      spincue_find_result result;
      assert_ok(w->context,
                spincue_find(w->context, &model, 1, &cloud, &options, nullptr, &result));
      assert_int_equal(result.instance_count, 1);
      assert_int_equal(result.instances[0].id, turning);
      const pose now = pose_from(result.instances[0].scene_from_model);
      if (frame > 0) assert_between(pose_error(shape, now, last), 0, turning ? 32 : 2);
      last = now;
      free_scan(&scene);
    }
    spincue_tracker_destroy(options.tracker);
    spincue_model_destroy((spincue_model*)model);
  }
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) free_mesh(&shapes[i]);
}

static void parts_that_glide_are_followed_without_a_search(void** state) {
  const world* w = *state;
  const spincue_find_options options = tracking();
  enum { FRAMES = 24, ARRIVAL = 20 };
  int searches = 0;
  for (int frame = 0; frame < FRAMES; ++frame) {
    const body bodies[] = {on_table(&w->shapes[LUMP], -120 + 2 * frame, 90, 10, 40 + frame),
                           w->bodies[1], on_table(&w->shapes[STEPS], -100, -70, 0, 125)};
    const size_t count = frame < ARRIVAL ? 2 : 3;
    scan scene = scan_table(bodies, count, 240, 0.2);
    const spincue_cloud cloud = view_of(&scene);
    spincue_find_result result;
    assert_ok(w->context,
              spincue_find(w->context, w->models, MODEL_COUNT, &cloud, &options, nullptr, &result));
    assert_int_equal(result.instance_count, count);
    for (size_t i = 0; i < count; ++i) {
      const size_t match = match_of(&result, bodies[i], i < 2 ? LUMP : STEPS);
      assert_int_not_equal(match, SIZE_MAX);
      assert_in_range(result.instances[match].id, i < 2 ? 1 : 3, i < 2 ? 2 : 3);
      assert_between(result.instances[match].visible, 0.9, 1);
    }
    searches += result.scene.stage_milliseconds[SPINCUE_STAGE_VOTE] > 0;
    free_scan(&scene);
  }
  assert_in_range(searches, 3, FRAMES / 4);
  spincue_tracker_destroy(options.tracker);
}

static void any_scan_may_come_between_two_good_ones(void** state) {
  const world* w = *state;
  spincue_find_options options = tracking();
  scan shuffled = copy_scan(&w->scene);
  shuffle_scan(&shuffled);
  scan far_off = copy_scan(&w->scene);
  move_scan(&far_off, make_pose((vec3){1, 0, 0}, 90, (vec3){1e9, 0, 0}));
  scan coarse = scan_table(w->bodies, 2, 24, 0.2);
  const spincue_cloud others[] = {cloud_of(w->scene.points, 0),
                                  cloud_of(w->scene.points, 3),
                                  view_of(&shuffled),
                                  view_of(&far_off),
                                  view_of(&coarse),
                                  w->cloud};
  for (size_t i = 0; i < COUNT_OF(others); ++i) {
    spincue_find_options odd = options;
    if (i + 1 == COUNT_OF(others)) {
      const pose beyond_floats = make_pose((vec3){0, 1, 0}, 10, (vec3){1e300, 0, 0});
      memcpy(odd.base_from_scene, beyond_floats.m, sizeof beyond_floats.m);
    }
    spincue_find_result result;
    for (int again = 0; again < 2; ++again) {
      assert_ok(w->context, spincue_find(w->context, w->models, MODEL_COUNT, &others[i], &odd,
                                         nullptr, &result));
    }
    assert_ok(w->context, spincue_find(w->context, w->models, MODEL_COUNT, &w->cloud, &options,
                                       nullptr, &result));
    assert_parts(w, &result, no_motion());
    for (size_t k = 0; k < PART_COUNT; ++k) assert_in_range(result.instances[k].id, 1, PART_COUNT);
  }
  free_scan(&shuffled);
  free_scan(&far_off);
  free_scan(&coarse);
  spincue_tracker_destroy(options.tracker);
}

static void other_models_are_refused_and_the_tracks_are_kept(void** state) {
  const world* w = *state;
  const spincue_find_options options = tracking();
  uint64_t before[PART_COUNT];
  uint64_t after[PART_COUNT];
  find_ids(w, &options, w->bodies, PART_COUNT, before);
  const spincue_model* swapped[] = {w->models[STEPS], w->models[LUMP]};
  for (size_t count = 1; count <= 2; ++count) {
    spincue_find_result result;
    assert_int_equal(
        spincue_find(w->context, swapped, count, &w->cloud, &options, nullptr, &result),
        SPINCUE_INVALID_ARGUMENT);
  }
  find_ids(w, &options, w->bodies, PART_COUNT, after);
  assert_memory_equal(after, before, sizeof before);
  spincue_tracker_destroy(options.tracker);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(parts_keep_their_ids_as_they_start_move_and_stop),
      cmocka_unit_test(a_new_part_is_noticed_at_once_and_no_id_is_used_again),
      cmocka_unit_test(a_moving_sensor_leaves_ids_and_poses_in_the_base_alone),
      cmocka_unit_test(a_symmetric_part_does_not_jump_between_its_poses),
      cmocka_unit_test(parts_that_glide_are_followed_without_a_search),
      cmocka_unit_test(any_scan_may_come_between_two_good_ones),
      cmocka_unit_test(other_models_are_refused_and_the_tracks_are_kept)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
