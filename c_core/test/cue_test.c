/* spincue_cue against the true labels of a ray-cast scene. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

typedef struct tally {
  double coverage[PART_COUNT]; /* the share of each part's points that was kept */
  double kept_share;           /* of all valid points */
  double table_share;          /* of the table's points */
} tally;

/* Cues the scene, and checks that scores, flags and count agree. */
static tally cue(const world* w, size_t first_model, size_t model_count, const scan* scene,
                 spincue_cue_options options) {
  float* scores = allocate(scene->count, sizeof *scores);
  uint8_t* kept = allocate(scene->count, 1);
  memset(scores, 0xff, scene->count * sizeof *scores);
  memset(kept, 0xff, scene->count);
  const spincue_cloud cloud = view_of(scene);
  spincue_cue_result result;
  assert_ok(w->context, spincue_cue(w->context, w->models + first_model, model_count, &cloud,
                                    &options, scores, kept, &result));
  double points[BODY_COUNT + 1] = {}, kept_points[BODY_COUNT + 1] = {};
  size_t kept_count = 0;
  for (size_t i = 0; i < scene->count; ++i) {
    const bool valid = !isnan(scene->points[i].z);
    assert_between(scores[i], 0, valid ? 1 : 0);
    assert_int_equal(kept[i], valid && scores[i] >= options.threshold);
    points[scene->labels[i]] += valid;
    kept_points[scene->labels[i]] += kept[i];
    kept_count += kept[i];
  }
  assert_int_equal(result.kept_count, kept_count);
  tally counted = {.kept_share = (double)kept_count / (double)result.scene.valid_points,
                   .table_share = kept_points[0] / points[0]};
  for (int i = 0; i < PART_COUNT; ++i) counted.coverage[i] = kept_points[i + 1] / points[i + 1];
  free(scores);
  free(kept);
  return counted;
}

static void assert_parts_without_table(tally counted) {
  for (int i = 0; i < PART_COUNT; ++i) assert_between(counted.coverage[i], 0.7, 1);
  assert_between(counted.table_share, 0, 0.1);
}

static void keeps_the_parts_and_drops_the_table(void** state) {
  const world* w = *state;
  assert_parts_without_table(cue(w, 0, MODEL_COUNT, &w->scene, spincue_cue_defaults()));
}

static void each_model_alone_keeps_its_parts(void** state) {
  const world* w = *state;
  for (size_t part = 0; part < PART_COUNT; ++part) {
    const size_t model = (size_t)(w->bodies[part].shape - w->shapes);
    const tally counted = cue(w, model, 1, &w->scene, spincue_cue_defaults());
    assert_between(counted.coverage[part], 0.7, 1);
    assert_between(counted.table_share, 0, 0.1);
  }
}

static void works_on_shuffled_points_in_a_far_frame(void** state) {
  const world* w = *state;
  scan scene = copy_scan(&w->scene);
  shuffle_scan(&scene);
  move_scan(&scene, make_pose((vec3){1, 2, 3}, 70, (vec3){5e8, 5e9, 3e5}));
  assert_parts_without_table(cue(w, 0, MODEL_COUNT, &scene, spincue_cue_defaults()));
  free_scan(&scene);
}

static void a_higher_threshold_keeps_fewer(void** state) {
  const world* w = *state;
  for (int paper = 0; paper < 2; ++paper) {
    spincue_cue_options options = {.classifier =
                                       paper ? SPINCUE_CLASSIFIER_PAPER : SPINCUE_CLASSIFIER_BAYES};
    double previous = 1;
    for (int step = 0; step <= 4; ++step) {
      options.threshold = (float)step / 4;
      const double share = cue(w, LUMP, 1, &w->scene, options).kept_share;
      assert_between(share, step == 0 ? 1 : 0, previous);
      previous = share;
    }
    assert_between(previous, 0, 0.5);
  }
}

static void the_papers_classifier_covers_the_part(void** state) {
  const world* w = *state;
  spincue_cue_options options = spincue_cue_defaults();
  options.classifier = SPINCUE_CLASSIFIER_PAPER;
  const tally counted = cue(w, LUMP, 1, &w->scene, options);
  assert_between(counted.coverage[0], 0.5, 1);
  assert_between(counted.coverage[1], 0.5, 1);
}

static void keeps_next_to_nothing_of_a_bare_table(void** state) {
  const world* w = *state;
  scan table = scan_table(nullptr, 0, 240, 0.2);
  const spincue_cloud cloud = view_of(&table);
  spincue_cue_result result;
  assert_ok(w->context, spincue_cue(w->context, w->models, MODEL_COUNT, &cloud, nullptr, nullptr,
                                    nullptr, &result));
  assert_in_range(result.kept_count, 0, table.count / 50);
  free_scan(&table);
}

/* Cues rows of one shape, `gap` apart, and checks that each is kept and the table is not. */
static void assert_rows_kept(const world* w, mesh shape, vec3 size, double tilt, double gap) {
  enum { SIDE = 4, COUNT = SIDE * SIDE };
  body bodies[COUNT];
  for (size_t i = 0; i < COUNT; ++i) {
    const size_t row = i / SIDE;
    bodies[i] = on_table(&shape, ((double)(i % SIDE) - 1.5) * (size.x + gap),
                         ((double)row - 1.5) * (size.y + gap), tilt, 0);
  }
  scan scene = scan_table(bodies, COUNT, 480, 0.1);
  spincue_model* model = train_mesh(w->context, &shape);
  uint8_t* kept = allocate(scene.count, 1);
  const spincue_cloud cloud = view_of(&scene);
  assert_ok(w->context, spincue_cue(w->context, (const spincue_model* const*)&model, 1, &cloud,
                                    nullptr, nullptr, kept, nullptr));
  double points[COUNT + 1] = {}, kept_points[COUNT + 1] = {};
  for (size_t i = 0; i < scene.count; ++i) {
    points[scene.labels[i]] += !isnan(scene.points[i].z);
    kept_points[scene.labels[i]] += kept[i];
  }
  assert_between(kept_points[0] / points[0], 0, 0.2);
  for (size_t i = 1; i <= COUNT; ++i) assert_between(kept_points[i] / points[i], 0.7, 1);
  free(kept);
  spincue_model_destroy(model);
  free_scan(&scene);
  free_mesh(&shape);
}

static void a_layer_of_cartons_is_no_floor(void** state) {
  const vec3 size = {70, 50, 40};
  assert_rows_kept(*state, make_box(size), size, 0, 5);
}

static void sheets_on_a_table_are_no_table(void** state) {
  const vec3 size = {80, 50, 1.5};
  assert_rows_kept(*state, make_box(size), size, 0, 6);
}

static void keeps_pipes_that_touch(void** state) {
  assert_rows_kept(*state, make_cylinder(10, 80), (vec3){20, 84, 0}, 90, 0);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keeps_the_parts_and_drops_the_table),
      cmocka_unit_test(each_model_alone_keeps_its_parts),
      cmocka_unit_test(works_on_shuffled_points_in_a_far_frame),
      cmocka_unit_test(a_higher_threshold_keeps_fewer),
      cmocka_unit_test(the_papers_classifier_covers_the_part),
      cmocka_unit_test(keeps_next_to_nothing_of_a_bare_table),
      cmocka_unit_test(a_layer_of_cartons_is_no_floor),
      cmocka_unit_test(sheets_on_a_table_are_no_table),
      cmocka_unit_test(keeps_pipes_that_touch),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
