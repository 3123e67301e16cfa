/* Models taught from scans, against the poses and labels of the scans themselves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

enum { WIDTH = 320, MOST_VIEWS = 3 };
constexpr double NOISE = 0.2;

typedef struct taught {
  size_t count;
  body bodies[MOST_VIEWS];
  spincue_taught_view views[MOST_VIEWS];
  spincue_model* model;
} taught;

/* Scans each body alone. */
static void teach(spincue_context* context, taught* lesson) {
  scan scans[MOST_VIEWS];
  spincue_cloud clouds[MOST_VIEWS];
  for (size_t i = 0; i < lesson->count; ++i) {
    scans[i] = scan_table(&lesson->bodies[i], 1, WIDTH, NOISE);
    clouds[i] = view_of(&scans[i]);
  }
  assert_ok(context, spincue_teach(context, clouds, lesson->count, lesson->views, &lesson->model));
  for (size_t i = 0; i < lesson->count; ++i) free_scan(&scans[i]);
}

static pose inverse(pose motion) {
  pose back = no_motion();
  for (int k = 0; k < 9; ++k) back.m[k / 3 * 4 + k % 3] = motion.m[k % 3 * 4 + k / 3];
  const vec3 shift = rotate(back, (vec3){motion.m[3], motion.m[7], motion.m[11]});
  return compose(make_pose((vec3){0, 0, 1}, 0, times(shift, -1)), back);
}

/* How far off the mesh is, if the taught model lies at `found` and the mesh truly at `truth`. */
static double error_of(const taught* lesson, const double* found, body truth) {
  const pose model_from_mesh = compose(inverse(pose_from(lesson->views[0].scene_from_model)),
                                       lesson->bodies[0].scene_from_model);
  return pose_error(truth.shape, compose(pose_from(found), model_from_mesh),
                    truth.scene_from_model);
}

static void assert_joined(const taught* lesson, double most_error) {
  for (size_t i = 0; i < lesson->count; ++i) {
    assert_true(lesson->views[i].joined);
    assert_between(error_of(lesson, lesson->views[i].scene_from_model, lesson->bodies[i]), 0,
                   most_error);
  }
}

static void three_views_find_what_the_mesh_finds(void** state) {
  const world* w = *state;
  const mesh* lump = &w->shapes[LUMP];
  taught lesson = {3, .bodies = {on_table(lump, 0, 0, 0, 0), on_table(lump, 30, -20, 110, 40),
                                 on_table(lump, -20, 10, 230, 200)}};
  teach(w->context, &lesson);
  assert_joined(&lesson, 2.5);
  const spincue_model_info info = spincue_model_describe(lesson.model);
  assert_true(info.centre[0] == 0 && info.centre[1] == 0 && info.centre[2] == 0);
  assert_near(info.diameter, mesh_diameter(lump), 4);

  const spincue_model* model = lesson.model;
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, &model, 1, &w->cloud, nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, 2);
  for (size_t part = 0; part < 2; ++part) {
    assert_between(fmin(error_of(&lesson, result.instances[0].scene_from_model, w->bodies[part]),
                        error_of(&lesson, result.instances[1].scene_from_model, w->bodies[part])),
                   0, 3);
  }
  spincue_model_destroy(lesson.model);
}

static void two_sides_of_a_flat_part_join_by_their_outline(void** state) {
  const world* w = *state;
  mesh plate = {};
  mesh long_arm = make_box((vec3){130, 40, 6});
  mesh short_arm = make_box((vec3){30, 50, 6});
  append_mesh(&plate, &long_arm, no_motion());
  append_mesh(&plate, &short_arm, make_pose((vec3){0, 0, 1}, 0, (vec3){35, 40, 0}));
  for (int turn = 0; turn < 2; ++turn) {
    taught lesson = {2, .bodies = {on_table(&plate, 0, 0, 0, 93 * turn),
                                   on_table(&plate, 20, 0, 180, 70 + 141 * turn)}};
    teach(w->context, &lesson);
    assert_joined(&lesson, 4);
    spincue_model_destroy(lesson.model);
  }
  free_mesh(&plate);
  free_mesh(&long_arm);
  free_mesh(&short_arm);
}

static void another_part_is_left_out_on_any_threads(void** state) {
  const world* w = *state;
  uint8_t* bytes[2];
  size_t sizes[2];
  for (int run = 0; run < 2; ++run) {
    spincue_context* context = make_context((spincue_context_options){.threads = 1 + 2 * run});
    taught lesson = {3, .bodies = {on_table(&w->shapes[STEPS], 0, 0, 0, 0),
                                   on_table(&w->shapes[LUMP], 0, 0, 0, 0),
                                   on_table(&w->shapes[LUMP], 0, 0, 50, 90)}};
    teach(context, &lesson);
    assert_true(!lesson.views[0].joined && lesson.views[1].joined && lesson.views[2].joined);
    bytes[run] = save_model(context, lesson.model, &sizes[run]);
    spincue_model_destroy(lesson.model);
    spincue_context_destroy(context);
  }
  assert_int_equal(sizes[0], sizes[1]);
  assert_memory_equal(bytes[0], bytes[1], sizes[0]);
  free(bytes[0]);
  free(bytes[1]);
}

/* The first body is the part. */
static void assert_cut_out(const world* w, const scan* scene) {
  const spincue_cloud cloud = view_of(scene);
  uint8_t* labels = allocate(scene->count, 1);
  spincue_cut_out_result result;
  assert_ok(w->context, spincue_cut_out(w->context, &cloud, labels, &result));
  size_t truth[3] = {};
  size_t taken[3] = {};
  for (size_t i = 0; i < scene->count; ++i) {
    truth[scene->labels[i]] += !isnan(scene->points[i].x);
    taken[scene->labels[i]] += labels[i] == SPINCUE_TEACH_PART;
  }
  assert_between(taken[1], 0.93 * truth[1], truth[1]);
  assert_between(taken[0] + taken[2], 0, 0.005 * truth[1]);
  assert_int_equal(result.part_points, taken[0] + taken[1] + taken[2]);
  assert_near(result.table_points, truth[0], 0.03 * truth[0]);
  free(labels);
}

static void the_largest_body_is_cut_out_in_any_order_and_frame(void** state) {
  const world* w = *state;
  mesh ball = make_sphere(20);
  const body bodies[] = {on_table(&w->shapes[LUMP], -40, 0, 20, 0), on_table(&ball, 120, 40, 0, 0)};
  scan scene = scan_table(bodies, 2, WIDTH, NOISE);
  assert_cut_out(w, &scene);
  shuffle_scan(&scene);
  move_scan(&scene, make_pose((vec3){1, 2, 3}, 140, (vec3){5e5, 5e6, 100}));
  assert_cut_out(w, &scene);
  free_scan(&scene);
  free_mesh(&ball);
}

static void a_merged_scan_teaches_alone(void** state) {
  const world* w = *state;
  scan merged = {};
  const body lump = on_table(&w->shapes[LUMP], 0, 0, 0, 0);
  for (int station = 0; station < 3; ++station) {
    const body turned = {lump.shape, compose(table_turn(120 * station), lump.scene_from_model)};
    scan view = scan_table(&turned, 1, WIDTH, NOISE);
    move_scan(&view, table_turn(-120 * station));
    if (!merged.points) merged.points = allocate(3 * view.count, sizeof(vec3));
    memcpy(merged.points + merged.count, view.points, view.count * sizeof(vec3));
    merged.count += view.count;
    free_scan(&view);
  }
  const spincue_cloud clouds[2] = {view_of(&merged), view_of(&merged)};
  spincue_model* model = nullptr;
  assert_int_equal(spincue_teach(w->context, clouds, 2, nullptr, &model), SPINCUE_BAD_GEOMETRY);
  assert_ok(w->context, spincue_teach(w->context, clouds, 1, nullptr, &model));
  assert_near(spincue_model_describe(model).diameter, mesh_diameter(lump.shape), 5);
  spincue_model_destroy(model);
  free_scan(&merged);
}

static void scans_with_no_part_are_refused(void** state) {
  const world* w = *state;
  const body half_in_view = on_table(&w->shapes[LUMP], 230, 0, 0, 0);
  scan scans[] = {scan_table(nullptr, 0, WIDTH, NOISE), scan_table(&half_in_view, 1, WIDTH, NOISE)};
  const vec3 few[] = {{1, 2, 3}, {1, 2, 3}, {NAN, 0, 0}};
  const spincue_cloud clouds[] = {view_of(&scans[0]), view_of(&scans[1]), cloud_of(few, 3),
                                  cloud_of(few, 0)};
  spincue_model* model = nullptr;
  for (size_t i = 0; i < COUNT_OF(clouds); ++i) {
    assert_int_equal(spincue_teach(w->context, &clouds[i], 1, nullptr, &model),
                     SPINCUE_BAD_GEOMETRY);
    assert_non_null(strstr(spincue_context_message(w->context), "scan 1 shows no part"));
  }
  assert_int_equal(spincue_teach(w->context, clouds, SPINCUE_MAX_TAUGHT_SCANS + 1, nullptr, &model),
                   SPINCUE_TOO_LARGE);
  assert_int_equal(spincue_teach(w->context, nullptr, 1, nullptr, &model),
                   SPINCUE_INVALID_ARGUMENT);
  assert_int_equal(spincue_teach(w->context, clouds, 1, nullptr, nullptr),
                   SPINCUE_INVALID_ARGUMENT);
  assert_int_equal(spincue_cut_out(w->context, clouds, nullptr, nullptr), SPINCUE_INVALID_ARGUMENT);
  assert_null(model);
  free_scan(&scans[0]);
  free_scan(&scans[1]);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(three_views_find_what_the_mesh_finds),
      cmocka_unit_test(two_sides_of_a_flat_part_join_by_their_outline),
      cmocka_unit_test(another_part_is_left_out_on_any_threads),
      cmocka_unit_test(the_largest_body_is_cut_out_in_any_order_and_frame),
      cmocka_unit_test(a_merged_scan_teaches_alone),
      cmocka_unit_test(scans_with_no_part_are_refused)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
