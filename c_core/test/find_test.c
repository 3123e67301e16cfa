/* spincue_find against the true poses of ray-cast scenes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

static void finds_each_part_once(void** state) {
  const world* w = *state;
  const spincue_find_result result = find_parts(w, &w->cloud);
  assert_parts(w, &result, no_motion());
}

static void sorts_by_score_and_gives_each_models_best(void** state) {
  const world* w = *state;
  const spincue_find_result result = find_parts(w, &w->cloud);
  float best[MODEL_COUNT] = {}, previous = 1;
  for (size_t i = 0; i < result.instance_count; ++i) {
    const spincue_instance* found = &result.instances[i];
    assert_between(found->score, spincue_find_defaults().min_score, previous);
    previous = found->score;
    best[found->model] = fmaxf(best[found->model], found->score);
  }
  for (int i = 0; i < MODEL_COUNT; ++i) assert_near(result.best_scores[i], best[i], 1e-6);
}

static void poses_are_rigid(void** state) {
  const world* w = *state;
  const spincue_find_result result = find_parts(w, &w->cloud);
  assert_int_not_equal(result.instance_count, 0);
  for (size_t i = 0; i < result.instance_count; ++i) {
    const pose found = pose_from(result.instances[i].scene_from_model);
    const vec3 x = rotate(found, (vec3){1, 0, 0}), y = rotate(found, (vec3){0, 1, 0});
    assert_near(length(x), 1, 1e-5);
    assert_near(length(y), 1, 1e-5);
    assert_near(dot(x, y), 0, 1e-5);
    assert_near(length(subtract(cross(x, y), rotate(found, (vec3){0, 0, 1}))), 0, 1e-5);
    assert_true(found.m[12] == 0 && found.m[13] == 0 && found.m[14] == 0 && found.m[15] == 1);
  }
}

static void is_precise_without_noise(void** state) {
  const world* w = *state;
  scan scene = scan_table(w->bodies, 1, 240, 0);
  const spincue_cloud cloud = view_of(&scene);
  const spincue_find_result result = find_parts(w, &cloud);
  assert_int_equal(result.instance_count, 1);
  assert_between(pose_error(&w->shapes[LUMP], pose_from(result.instances[0].scene_from_model),
                            w->bodies[0].scene_from_model),
                 0, 0.004 * mesh_diameter(&w->shapes[LUMP]));
  free_scan(&scene);
}

static void finds_the_same_without_the_cue_and_with_the_papers(void** state) {
  const world* w = *state;
  spincue_find_options choices[5];
  for (size_t i = 0; i < COUNT_OF(choices); ++i) choices[i] = spincue_find_defaults();
  choices[0].use_cue = false;
  choices[1].cue.classifier = SPINCUE_CLASSIFIER_PAPER;
  choices[2].skipped_cue_steps = SPINCUE_CUE_CLASSIFIER;
  choices[3].skipped_cue_steps = SPINCUE_CUE_PLANES;
  choices[4].skipped_cue_steps = SPINCUE_CUE_VOTER;
  for (size_t i = 0; i < COUNT_OF(choices); ++i) {
    spincue_find_result result;
    assert_ok(w->context, spincue_find(w->context, w->models, MODEL_COUNT, &w->cloud, &choices[i],
                                       nullptr, &result));
    assert_parts(w, &result, no_motion());
  }
}

static void labels_the_points_of_each_instance(void** state) {
  const world* w = *state;
  uint32_t* labels = allocate(w->scene.count, sizeof *labels);
  memset(labels, 0xff, w->scene.count * sizeof *labels);
  spincue_find_result result;
  assert_ok(w->context,
            spincue_find(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr, labels, &result));
  for (size_t part = 0; part < PART_COUNT; ++part) {
    const body truth = w->bodies[part];
    const size_t label = 1 + match_of(&result, truth, (size_t)(truth.shape - w->shapes));
    double both = 0, either = 0;
    for (size_t i = 0; i < w->scene.count; ++i) {
      both += labels[i] == label && w->scene.labels[i] == part + 1;
      either += labels[i] == label || w->scene.labels[i] == part + 1;
    }
    assert_between(both / either, 0.85, 1);
  }
  for (size_t i = 0; i < w->scene.count; ++i) {
    assert_in_range(labels[i], 0, isnan(w->scene.points[i].z) ? 0 : PART_COUNT);
  }
  free(labels);
}

static void finds_a_part_that_is_a_third_hidden(void** state) {
  const world* w = *state;
  mesh post = make_box((vec3){36, 20, 170});
  const body bodies[] = {on_table(&w->shapes[LUMP], 0, 20, 10, 40), on_table(&post, 15, -55, 0, 0)};
  scan open = scan_table(bodies, 1, 240, 0.2), hidden = scan_table(bodies, 2, 240, 0.2);
  double seen = 0, whole = 0;
  for (size_t i = 0; i < open.count; ++i) {
    whole += open.labels[i] == 1;
    seen += hidden.labels[i] == 1;
  }
  assert_between(seen / whole, 0.5, 0.7);
  const spincue_cloud cloud = view_of(&hidden);
  const spincue_find_result result = find_parts(w, &cloud);
  assert_int_equal(result.instance_count, 1);
  assert_int_equal(match_of(&result, bodies[0], LUMP), 0);
  free_scan(&open);
  free_scan(&hidden);
  free_mesh(&post);
}

static void finds_copies_that_stand_close_together(void** state) {
  const world* w = *state;
  body bodies[9];
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      bodies[3 * row + column] = on_table(&w->shapes[LUMP], 125 * (column - 1), 105 * (row - 1),
                                          12 * (column - row), 180 * (row + column));
    }
  }
  scan scene = scan_table(bodies, COUNT_OF(bodies), 240, 0.2);
  const spincue_cloud cloud = view_of(&scene);
  const spincue_find_result result = find_parts(w, &cloud);
  assert_int_equal(result.instance_count, COUNT_OF(bodies));
  for (size_t i = 0; i < COUNT_OF(bodies); ++i) {
    assert_int_not_equal(match_of(&result, bodies[i], LUMP), SIZE_MAX);
  }
  free_scan(&scene);
}

static void reports_a_model_given_twice_once(void** state) {
  const world* w = *state;
  const spincue_model* twice[] = {w->models[STEPS], w->models[STEPS]};
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, twice, 2, &w->cloud, nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, 1);
}

static void finds_nothing_in_clutter_or_on_a_bare_table(void** state) {
  const world* w = *state;
  for (size_t clutter = 0; clutter <= BODY_COUNT - PART_COUNT; ++clutter) {
    scan scene = scan_table(w->bodies + PART_COUNT, clutter, 240, 0.2);
    const spincue_cloud cloud = view_of(&scene);
    const spincue_find_result result = find_parts(w, &cloud);
    assert_int_equal(result.instance_count, 0);
    for (int i = 0; i < MODEL_COUNT; ++i) {
      assert_between(result.best_scores[i], 0, spincue_find_defaults().min_score);
    }
    free_scan(&scene);
  }
}

static void finds_nothing_in_a_scene_with_next_to_no_points(void** state) {
  const world* w = *state;
  const vec3 points[] = {{10, 20, 700}, {NAN, 0, 1}, {0, 0, 0}, {1, INFINITY, 1}};
  const spincue_cloud scenes[] = {
      {}, cloud_of(points, 0), cloud_of(points, 1), cloud_of(points + 1, 3), cloud_of(points, 4)};
  for (size_t i = 0; i < COUNT_OF(scenes); ++i) {
    assert_int_equal(find_parts(w, &scenes[i]).instance_count, 0);
  }
}

static void refuses_a_scene_in_another_unit(void** state) {
  const world* w = *state;
  const double factors[] = {0.001, 1000};
  for (size_t i = 0; i < COUNT_OF(factors); ++i) {
    scan scene = copy_scan(&w->scene);
    for (size_t k = 0; k < scene.count; ++k) scene.points[k] = times(scene.points[k], factors[i]);
    const spincue_cloud cloud = view_of(&scene);
    spincue_find_result result;
    assert_int_equal(spincue_find(w->context, w->models, 1, &cloud, nullptr, nullptr, &result),
                     SPINCUE_SCALE_MISMATCH);
    assert_int_equal(
        spincue_cue(w->context, w->models, 1, &cloud, nullptr, nullptr, nullptr, nullptr),
        SPINCUE_SCALE_MISMATCH);
    assert_non_null(strpbrk(spincue_context_message(w->context), "123456789"));
    free_scan(&scene);
  }
}

static void describes_the_scene(void** state) {
  const world* w = *state;
  size_t valid = 0;
  for (size_t i = 0; i < w->scene.count; ++i) valid += !isnan(w->scene.points[i].z);
  assert_in_range(valid, w->scene.count / 2, w->scene.count - 1);
  spincue_scene_report reports[2] = {find_parts(w, &w->cloud).scene};
  assert_ok(w->context, spincue_scene_describe(w->context, &w->cloud, &reports[1]));
  for (size_t i = 0; i < COUNT_OF(reports); ++i) {
    assert_int_equal(reports[i].valid_points, valid);
    assert_between(reports[i].extent, 600, 800);
    assert_between(reports[i].scan_spacing, 1.5, 3.2);
    assert_true(reports[i].has_viewpoint);
  }
}

static double noise_of(const world* w, const scan* scene) {
  const spincue_cloud cloud = view_of(scene);
  return find_parts(w, &cloud).scene.noise;
}

/* Rounding to a step adds an error that is even over it, with a deviation of step / sqrt(12). */
static void counts_steps_in_depth_as_noise(void** state) {
  const world* w = *state;
  enum { WIDTH = 300, COUNT = WIDTH * WIDTH };
  scan wall = {.points = allocate(COUNT, sizeof(vec3)), .count = COUNT, .width = WIDTH};
  for (int step = 0; step <= 6; step += 3) {
    for (size_t i = 0; i < COUNT; ++i) {
      const size_t row = i / WIDTH;
      const vec3 ray = {((double)(i % WIDTH) - 150) / 500, ((double)row - 150) / 500, 1};
      const double depth = 1000 / (1 - 0.15 * ray.x);
      wall.points[i] = times(ray, step > 0 ? step * round(depth / step) : depth);
    }
    assert_near(noise_of(w, &wall), step / sqrt(12), 0.05 + 0.1 * step);
  }
  free_scan(&wall);

  scan exact = scan_table(w->bodies, BODY_COUNT, w->scene.width, 0);
  assert_between(noise_of(w, &exact), 0, 0.05);
  free_scan(&exact);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_each_part_once),
      cmocka_unit_test(sorts_by_score_and_gives_each_models_best),
      cmocka_unit_test(poses_are_rigid),
      cmocka_unit_test(is_precise_without_noise),
      cmocka_unit_test(finds_the_same_without_the_cue_and_with_the_papers),
      cmocka_unit_test(labels_the_points_of_each_instance),
      cmocka_unit_test(finds_a_part_that_is_a_third_hidden),
      cmocka_unit_test(finds_copies_that_stand_close_together),
      cmocka_unit_test(reports_a_model_given_twice_once),
      cmocka_unit_test(finds_nothing_in_clutter_or_on_a_bare_table),
      cmocka_unit_test(finds_nothing_in_a_scene_with_next_to_no_points),
      cmocka_unit_test(refuses_a_scene_in_another_unit),
      cmocka_unit_test(describes_the_scene),
      cmocka_unit_test(counts_steps_in_depth_as_noise),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
