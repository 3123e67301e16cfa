/* The public scene, and what must not change the instances: bad pixels, a crop, other models. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

enum { SEEDS = 4 };

static void assert_parts_and_free(const world* w, scan* scene, pose motion) {
  const spincue_cloud cloud = view_of(scene);
  const spincue_find_result result = find_parts(w, &cloud);
  assert_true(result.scene.has_viewpoint);
  assert_parts(w, &result, motion);
  free_scan(scene);
}

static void pixels_at_a_wrong_depth(void** state) {
  const world* w = *state;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    uint64_t random = seed;
    scan scene = copy_scan(&w->scene);
    for (size_t i = 0; i < scene.count; ++i) {
      if (next_uniform(&random) < 0.02)
        scene.points[i] = times(scene.points[i], 0.5 + next_uniform(&random));
    }
    if (seed % 2) shuffle_scan(&scene);
    assert_parts_and_free(w, &scene, no_motion());
  }
}

/* As support/scan.c has them. */
static spincue_depth_image camera_of(const scan* scene) {
  const size_t height = scene->count / scene->width;
  return (spincue_depth_image){.width = scene->width,
                               .height = height,
                               .fx = 1.4 * (double)scene->width,
                               .fy = 1.4 * (double)scene->width,
                               .cx = (double)scene->width / 2,
                               .cy = (double)height / 2};
}

static void empty_pixels_that_read_far(void** state) {
  const world* w = *state;
  const double fills[SEEDS] = {3000, 20000, 65535, 1e9};
  const spincue_depth_image camera = camera_of(&w->scene);
  for (size_t k = 0; k < SEEDS; ++k) {
    scan scene = copy_scan(&w->scene);
    for (size_t i = 0; i < scene.count; ++i) {
      const size_t row = i / scene.width;
      const vec3 ray = {((double)(i % scene.width) - camera.cx) / camera.fx,
                        ((double)row - camera.cy) / camera.fy, 1};
      if (isnan(scene.points[i].z)) scene.points[i] = times(ray, fills[k]);
    }
    if (k % 2) scene.width = 0;
    assert_parts_and_free(w, &scene, no_motion());
  }
}

static void a_crop_in_a_robots_frame_with_no_viewpoint(void** state) {
  const world* w = *state;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    uint64_t random = seed;
    const double reach = 200 + 40 * next_uniform(&random);
    scan scene = copy_scan(&w->scene);
    scene.count = scene.width = 0;
    for (size_t i = 0; i < w->scene.count; ++i) {
      const vec3 point = w->scene.points[i];
      if (fabs(point.x) < reach && fabs(point.y) < reach) scene.points[scene.count++] = point;
    }
    const pose motion = make_pose((vec3){1, next_normal(&random), next_normal(&random)},
                                  360 * next_uniform(&random), (vec3){100, -400, 1200});
    move_scan(&scene, motion);
    scene.viewpoint = (vec3){0, 0, 0};
    assert_parts_and_free(w, &scene, motion);
  }
}

static void a_random_third_of_the_points(void** state) {
  const world* w = *state;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    uint64_t random = seed;
    scan scene = scan_table(w->bodies, BODY_COUNT, 400, 0.2);
    for (size_t i = 0; i < scene.count; ++i) {
      if (next_uniform(&random) > 1.0 / 3) scene.points[i].z = NAN;
    }
    shuffle_scan(&scene);
    assert_parts_and_free(w, &scene, no_motion());
  }
}

/* From straight above nothing hides anything, but the sides are edge-on. */
static void boxes_scanned_from_two_sides_have_no_viewpoint(void** state) {
  const world* w = *state;
  mesh box = make_box((vec3){90, 60, 50});
  scan halves[2];
  for (int side = 0; side < 2; ++side) {
    body boxes[] = {on_table(&box, -90, 0, 0, 20), on_table(&box, 80, 40, 0, 70)};
    for (size_t i = 0; i < COUNT_OF(boxes); ++i)
      boxes[i].scene_from_model = compose(table_turn(180 * side), boxes[i].scene_from_model);
    halves[side] = scan_table(boxes, COUNT_OF(boxes), 320, 0.2);
    move_scan(&halves[side], table_turn(-180 * side));
  }
  scan both = {.points = allocate(2 * halves[0].count, sizeof(vec3)), .count = 2 * halves[0].count};
  for (size_t i = 0; i < both.count; ++i) both.points[i] = halves[i % 2].points[i / 2];
  move_scan(&both, make_pose((vec3){1, 0, 0}, -145, (vec3){100, -400, 573}));
  both.viewpoint = (vec3){0, 0, 0};
  const spincue_cloud cloud = view_of(&both);
  spincue_scene_report report;
  assert_ok(w->context, spincue_scene_describe(w->context, &cloud, &report));
  assert_false(report.has_viewpoint);
  free_scan(&halves[0]);
  free_scan(&halves[1]);
  free_scan(&both);
  free_mesh(&box);
}

static void another_model_in_the_call(void** state) {
  const world* w = *state;
  const spincue_scene_report alone = find_parts(w, &w->cloud).scene;
  const double factors[] = {0.001, 0.04, 0.3, 3, 1000};
  for (size_t i = 0; i < COUNT_OF(factors); ++i) {
    spincue_model* other = nullptr;
    assert_ok(w->context, spincue_model_scale(w->context, w->models[LUMP], factors[i], &other));
    const spincue_model* models[] = {w->models[LUMP], w->models[STEPS], other};
    spincue_find_result result;
    assert_ok(w->context,
              spincue_find(w->context, models, 3, &w->cloud, nullptr, nullptr, &result));
    assert_parts(w, &result, no_motion());
    assert_false(result.scene.skipped[LUMP] || result.scene.skipped[STEPS]);
    assert_int_equal(result.scene.skipped[2], factors[i] < 0.1 || factors[i] > 100);
    assert_true(result.scene.noise == alone.noise &&
                result.scene.scan_spacing == alone.scan_spacing);
    spincue_model_destroy(other);
  }
}

/* `model` is one that the scan cannot show. */
static void check_calls_that_skip(const world* w, const spincue_model* const* models, size_t count,
                                  size_t model) {
  uint8_t* flags = allocate(w->cloud.count, 1);
  uint32_t* labels = allocate(w->cloud.count, sizeof *labels);
  for (int paper = 0; paper < 2; ++paper) {
    spincue_find_options options = spincue_find_defaults();
    options.cue.classifier = paper ? SPINCUE_CLASSIFIER_PAPER : SPINCUE_CLASSIFIER_BAYES;
    spincue_cue_result cued;
    assert_ok(w->context, spincue_cue(w->context, models, count, &w->cloud, &options.cue, nullptr,
                                      flags, &cued));
    assert_true(cued.scene.skipped[model]);
    assert_int_equal(cued.kept_count > 0, count > 1);
    options.mask = memset(flags, 1, w->cloud.count);
    spincue_find_result found;
    assert_ok(w->context,
              spincue_find(w->context, models, count, &w->cloud, &options, labels, &found));
    assert_true(found.best_scores[model] == 0);
  }
  spincue_instance rough = {.model = model};
  memcpy(rough.scene_from_model, &w->bodies[0].scene_from_model, sizeof(pose));
  spincue_find_result refined;
  assert_ok(w->context, spincue_refine(w->context, models, count, &w->cloud, nullptr, &rough, 1,
                                       labels, &refined));
  assert_true(refined.instances[0].score == 0);
  uint8_t accepted = 1;
  assert_ok(w->context, spincue_verify_poses(w->context, models, count, &w->cloud, nullptr, &rough,
                                             1, &accepted));
  assert_false(accepted);
  free(flags);
  free(labels);
}

static void every_call_passes_over_a_skipped_model(void** state) {
  const world* w = *state;
  spincue_model* small = nullptr;
  assert_ok(w->context, spincue_model_scale(w->context, w->models[LUMP], 0.06, &small));
  const spincue_model* models[] = {small, w->models[LUMP], small};
  check_calls_that_skip(w, models, 1, 0);
  check_calls_that_skip(w, models, 2, 0);
  check_calls_that_skip(w, models + 1, 2, 1);
  spincue_model_destroy(small);
}

static void a_nearly_empty_frame_is_no_unit_error(void** state) {
  const world* w = *state;
  for (int form = 0; form < 4; ++form) {
    /* A patch a tenth of a model across, or points further apart than a model is long. */
    const bool patch = form < 2;
    scan scene = scan_table(nullptr, 0, 1920, 0.2);
    for (size_t i = 0; i < scene.count; ++i) {
      const vec3 point = scene.points[i];
      if (patch ? fabs(point.x) > 3 || fabs(point.y) > 3 : i % 9973 != 0) scene.points[i].z = NAN;
    }
    if (form % 2) scene.width = 0;
    const spincue_cloud cloud = view_of(&scene);
    const spincue_find_result result = find_parts(w, &cloud);
    assert_in_range(result.scene.valid_points, 200, 1000);
    assert_int_equal(result.instance_count, 0);
    free_scan(&scene);
  }
}

static void a_scene_gives_what_its_cloud_gives(void** state) {
  const world* w = *state;
  for (int shuffled = 0; shuffled < 2; ++shuffled) {
    scan copy = copy_scan(&w->scene);
    if (shuffled) shuffle_scan(&copy);
    const spincue_cloud cloud = view_of(&copy);
    const uint64_t expected = digest_results(w, w->context, &cloud);
    spincue_context* maker = make_context(spincue_context_defaults());
    spincue_scene* scene = nullptr;
    assert_ok(maker, spincue_scene_create(maker, &cloud, &scene));
    spincue_context_destroy(maker);
    free_scan(&copy);
    assert_int_not_equal(expected, 0);
    assert_int_equal(digest_results(w, w->context, spincue_scene_cloud(scene)), expected);

    spincue_cloud changed = *spincue_scene_cloud(scene);
    --changed.count;
    spincue_scene_report report;
    assert_int_equal(spincue_scene_describe(w->context, &changed, &report),
                     SPINCUE_INVALID_ARGUMENT);
    spincue_scene_destroy(scene);
  }
}

static void a_depth_image_of_either_type(void** state) {
  const world* w = *state;
  spincue_depth_image image = camera_of(&w->scene);
  image.row_stride = sizeof(float) * image.width + 3;
  uint8_t* bytes = allocate(image.height, image.row_stride);
  image.depths = bytes;
  for (int floats = 0; floats < 2; ++floats) {
    image.type = floats ? SPINCUE_DEPTH_FLOAT32 : SPINCUE_DEPTH_UINT16;
    image.depth_scale = floats ? 0 : 0.05;
    size_t valid = 0;
    for (size_t i = 0; i < w->scene.count; ++i) {
      const float depth = (float)w->scene.points[i].z;
      const uint16_t steps =
          isnan(depth) ? (uint16_t)(i % 2 * UINT16_MAX) : (uint16_t)lroundf(20 * depth);
      const size_t size = floats ? sizeof depth : sizeof steps;
      memcpy(bytes + i / image.width * image.row_stride + i % image.width * size,
             floats ? (const void*)&depth : &steps, size);
      valid += !isnan(depth);
    }
    spincue_scene* scene = nullptr;
    assert_ok(w->context, spincue_scene_from_depth(w->context, &image, &scene));
    const spincue_find_result result = find_parts(w, spincue_scene_cloud(scene));
    assert_parts(w, &result, no_motion());
    assert_int_equal(result.scene.valid_points, valid);
    spincue_scene_destroy(scene);
  }
  free(bytes);
}

static void refuses_a_bad_depth_image(void** state) {
  const world* w = *state;
  const uint16_t depths[4] = {};
  const spincue_depth_image good = {.depths = depths, .width = 2, .height = 2, .fx = 1, .fy = 1};
  spincue_depth_image bad[] = {good, good, good, good, good, good, good, good};
  bad[0].depths = nullptr;
  bad[1].height = 0;
  bad[2].row_stride = 3;
  bad[3].fx = 0;
  bad[4].cy = NAN;
  bad[5].depth_scale = -1;
  bad[6].type = (spincue_depth_type)7;
  bad[7].width = SIZE_MAX / 2 + 1;
  spincue_scene* scene = nullptr;
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    assert_int_equal(spincue_scene_from_depth(w->context, &bad[i], &scene),
                     i == 7 ? SPINCUE_TOO_LARGE : SPINCUE_INVALID_ARGUMENT);
    assert_null(scene);
  }
  assert_int_equal(spincue_scene_from_depth(w->context, nullptr, &scene), SPINCUE_INVALID_ARGUMENT);
  assert_int_equal(spincue_scene_from_depth(w->context, &good, nullptr), SPINCUE_INVALID_ARGUMENT);
  assert_ok(w->context, spincue_scene_from_depth(w->context, &good, &scene));
  assert_int_equal(find_parts(w, spincue_scene_cloud(scene)).instance_count, 0);
  spincue_scene_destroy(scene);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pixels_at_a_wrong_depth),
      cmocka_unit_test(empty_pixels_that_read_far),
      cmocka_unit_test(a_crop_in_a_robots_frame_with_no_viewpoint),
      cmocka_unit_test(a_random_third_of_the_points),
      cmocka_unit_test(boxes_scanned_from_two_sides_have_no_viewpoint),
      cmocka_unit_test(another_model_in_the_call),
      cmocka_unit_test(every_call_passes_over_a_skipped_model),
      cmocka_unit_test(a_nearly_empty_frame_is_no_unit_error),
      cmocka_unit_test(a_scene_gives_what_its_cloud_gives),
      cmocka_unit_test(a_depth_image_of_either_type),
      cmocka_unit_test(refuses_a_bad_depth_image),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
