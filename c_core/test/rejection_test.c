/* Parts with one known fault each, and the objection that they are rejected for. */
#include <math.h>

#include "support/world.h"

/* The objection to the best rejected candidate, which must lie on the body. */
static spincue_objection objection_to(const world* w, const spincue_model* model, scan* scene,
                                      body faulty) {
  const spincue_cloud cloud = view_of(scene);
  spincue_find_options options = spincue_find_defaults();
  options.min_score = 1;
  options.max_rejections = 1;
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, &model, 1, &cloud, &options, nullptr, &result));
  free_scan(scene);
  assert_int_equal(result.rejection_count, 1);
  const vec3 origin = {0, 0, 0};
  const pose found = pose_from(result.rejections->candidate.scene_from_model);
  assert_between(
      length(subtract(transform(found, origin), transform(faulty.scene_from_model, origin))), 0,
      40);
  return result.rejections->objection;
}

static void a_hole_in_the_part_is_seen_through(void** state) {
  const world* w = *state;
  const body lump = on_table(&w->shapes[LUMP], 0, 0, 0, 0);
  scan scene = scan_table(&lump, 1, 240, 0.2);
  scan bare = scan_table(nullptr, 0, 240, 0.2);
  for (size_t i = 0; i < scene.count; ++i) {
    const vec3 point = scene.points[i];
    if (scene.labels[i] && hypot(point.x, point.y + 15) < 13) scene.points[i] = bare.points[i];
  }
  free_scan(&bare);
  assert_int_equal(objection_to(w, w->models[LUMP], &scene, lump), SPINCUE_OBJECTION_SEEN_THROUGH);
}

static void a_dark_part_gives_no_return(void** state) {
  const world* w = *state;
  const body lump = on_table(&w->shapes[LUMP], 0, 0, 0, 0);
  scan scene = scan_table(&lump, 1, 240, 0.2);
  for (size_t i = 0; i < scene.count; ++i) {
    if (scene.labels[i] && fabs(scene.points[i].x) < 25) scene.points[i].x = NAN;
  }
  assert_int_equal(objection_to(w, w->models[LUMP], &scene, lump), SPINCUE_OBJECTION_NO_RETURN);
}

static void a_longer_part_runs_on(void** state) {
  const world* w = *state;
  mesh shorter = make_cylinder(25, 90);
  mesh longer = make_cylinder(25, 150);
  spincue_model* model = train_mesh(w->context, &shorter);
  const body can = on_table(&longer, 0, 0, 90, 60);
  scan scene = scan_table(&can, 1, 240, 0.2);
  assert_int_equal(objection_to(w, model, &scene, can), SPINCUE_OBJECTION_RUNS_ON);
  spincue_model_destroy(model);
  free_mesh(&shorter);
  free_mesh(&longer);
}

static void asking_for_them_changes_no_instance(void** state) {
  const world* w = *state;
  const spincue_find_result plain = find_parts(w, &w->cloud);
  assert_int_equal(plain.rejection_count, 0);
  spincue_find_options options = spincue_find_defaults();
  options.max_rejections = SIZE_MAX;
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, w->models, MODEL_COUNT, &w->cloud, &options,
                                     nullptr, &result));
  assert_int_equal(result.instance_count, plain.instance_count);
  for (size_t i = 0; i < plain.instance_count; ++i) {
    assert_memory_equal(result.instances[i].scene_from_model, plain.instances[i].scene_from_model,
                        sizeof(pose));
  }
  for (size_t i = 0; i < result.rejection_count; ++i) {
    const spincue_find_result one = {.instances = &result.rejections[i].candidate,
                                     .instance_count = 1};
    for (size_t part = 0; part < PART_COUNT; ++part)
      assert_int_equal(match_of(&one, w->bodies[part], one.instances->model), SIZE_MAX);
  }
}

int main() {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_hole_in_the_part_is_seen_through),
                                     cmocka_unit_test(a_dark_part_gives_no_return),
                                     cmocka_unit_test(a_longer_part_runs_on),
                                     cmocka_unit_test(asking_for_them_changes_no_instance)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
