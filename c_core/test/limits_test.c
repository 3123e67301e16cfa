/* Where, how many and for how long to search, and the frame of the answer. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

static spincue_status try_with(const world* w, const spincue_cloud* scene,
                               const spincue_find_options* options, spincue_find_result* result) {
  return spincue_find(w->context, w->models, MODEL_COUNT, scene, options, nullptr, result);
}

static spincue_find_result find_with(const world* w, const spincue_find_options* options) {
  spincue_find_result result;
  assert_ok(w->context, try_with(w, &w->cloud, options, &result));
  return result;
}

static size_t model_of(const world* w, size_t part) {
  return (size_t)(w->bodies[part].shape - w->shapes);
}

static void poses_and_the_box_are_in_the_base_frame(void** state) {
  const world* w = *state;
  const pose base = make_pose((vec3){1, 0.4, -0.2}, 155, (vec3){4e5, -3e6, 900});
  spincue_find_options options = spincue_find_defaults();
  memcpy(options.base_from_scene, base.m, sizeof base.m);
  spincue_find_result result = find_with(w, &options);
  assert_parts(w, &result, base);

  for (size_t part = 0; part < PART_COUNT; ++part) {
    const body truth = {w->bodies[part].shape, compose(base, w->bodies[part].scene_from_model)};
    const spincue_model_info info = spincue_model_describe(w->models[model_of(w, part)]);
    const vec3 at =
        transform(truth.scene_from_model, (vec3){info.centre[0], info.centre[1], info.centre[2]});
    /* So small that no point of the scan is in it. */
    const double box[] = {at.x - 4, at.y - 4, at.z - 4, at.x + 4, at.y + 4, at.z + 4};
    memcpy(options.box, box, sizeof box);
    result = find_with(w, &options);
    assert_int_equal(result.instance_count, 1);
    assert_int_equal(match_of(&result, truth, model_of(w, part)), 0);
    options.box[0] = at.x + 3;
    options.box[3] = at.x + 60;
    assert_int_equal(find_with(w, &options).instance_count, 0);
  }
}

static void a_mask_picks_the_parts_that_lie_on_it(void** state) {
  const world* w = *state;
  uint8_t* mask = allocate(w->scene.count, 1);
  spincue_find_options options = spincue_find_defaults();
  options.mask = mask;
  assert_int_equal(find_with(w, &options).instance_count, 0);
  for (size_t part = 0; part < PART_COUNT; ++part) {
    for (size_t i = 0; i < w->scene.count; ++i) mask[i] = w->scene.labels[i] == part + 1;
    const spincue_find_result result = find_with(w, &options);
    assert_int_equal(result.instance_count, 1);
    assert_int_equal(match_of(&result, w->bodies[part], model_of(w, part)), 0);
  }
  free(mask);
}

static void the_part_that_nothing_lies_on_comes_first(void** state) {
  const world* w = *state;
  spincue_find_options options = spincue_find_defaults();
  for (size_t covered = 0; covered < 2; ++covered) {
    body bodies[] = {w->bodies[0], w->bodies[1], w->bodies[covered]};
    bodies[2].shape = &w->shapes[MODEL_COUNT];
    bodies[2].scene_from_model.m[3] = 0.8 * bodies[2].scene_from_model.m[3] + 40;
    bodies[2].scene_from_model.m[7] *= 0.8;
    bodies[2].scene_from_model.m[11] *= 0.8;
    scan scene = scan_table(bodies, COUNT_OF(bodies), 240, 0.2);
    const spincue_cloud cloud = view_of(&scene);
    for (options.max_instances = 1; options.max_instances <= 3; ++options.max_instances) {
      spincue_find_result result;
      assert_ok(w->context, try_with(w, &cloud, &options, &result));
      assert_int_equal(result.instance_count, options.max_instances == 1 ? 1 : 2);
      assert_int_equal(match_of(&result, bodies[1 - covered], LUMP), 0);
    }
    free_scan(&scene);
  }
}

static void a_time_limit_says_when_it_cut_the_search_short(void** state) {
  const world* w = *state;
  spincue_find_options options = spincue_find_defaults();
  /* Wherever the cut falls, what is reported is right, and all of it unless the call says not. */
  for (int step = 0;; ++step) {
    options.time_limit_milliseconds = 1e-3 * pow(1.5, step);
    const spincue_find_result result = find_with(w, &options);
    size_t right = 0;
    for (size_t i = 0; i < PART_COUNT; ++i)
      right += match_of(&result, w->bodies[i], model_of(w, i)) != SIZE_MAX;
    assert_int_equal(right, result.instance_count);
    if (result.timed_out) continue;
    assert_int_equal(right, PART_COUNT);
    break;
  }
  assert_true(options.time_limit_milliseconds > 1e-2);
}

static void bad_limits_are_refused(void** state) {
  const world* w = *state;
  const spincue_find_options bad[] = {
      {.base_from_scene = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}},
      {.base_from_scene = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1}},
      {.base_from_scene = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1}}, /* by columns */
      {.base_from_scene = {NAN}},
      {.box = {0, 0, 1, 1, 1, 0}},
      {.box = {0, 0, 0, 1, 1, NAN}},
      {.time_limit_milliseconds = -1},
      {.time_limit_milliseconds = NAN}};
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    spincue_find_result result;
    assert_int_equal(try_with(w, &w->cloud, &bad[i], &result), SPINCUE_INVALID_ARGUMENT);
  }
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(poses_and_the_box_are_in_the_base_frame),
      cmocka_unit_test(a_mask_picks_the_parts_that_lie_on_it),
      cmocka_unit_test(the_part_that_nothing_lies_on_comes_first),
      cmocka_unit_test(a_time_limit_says_when_it_cut_the_search_short),
      cmocka_unit_test(bad_limits_are_refused)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
