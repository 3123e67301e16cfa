/* What comes with each instance, against what the ray caster knows. */
#include <math.h>
#include <stdlib.h>

#include "support/machine_parts.h"
#include "support/world.h"

enum { WIDTH = 480 };
static const vec3 Z = {0, 0, 1}, ORIGIN = {0, 0, 0};

static vec3 vec_of(const double at[3]) { return (vec3){at[0], at[1], at[2]}; }

static spincue_find_result refine_bodies(const world* w, const spincue_model* model,
                                         const scan* scene, const body* bodies, size_t count,
                                         const spincue_refine_options* options) {
  spincue_instance rough[3] = {};
  for (size_t i = 0; i < count; ++i)
    write_pose(bodies[i].scene_from_model, rough[i].scene_from_model);
  const spincue_cloud cloud = view_of(scene);
  spincue_find_result result;
  assert_ok(w->context,
            spincue_refine(w->context, &model, 1, &cloud, options, rough, count, nullptr, &result));
  return result;
}

static double pixels_of(const scan* scene, uint32_t label) {
  double count = 0;
  for (size_t i = 0; i < scene->count; ++i) count += scene->labels[i] == label;
  return count;
}

static void a_part_under_another_is_partly_visible_and_covered_by_it(void** state) {
  const world* w = *state;
  uint64_t random = 1;
  mesh gear = make_gear(50, 11, 16, false);
  spincue_model* model = train_mesh(w->context, &gear);
  for (int trial = 0; trial < 3; ++trial) {
    body bodies[3] = {on_table(&gear, -70, 0, 0, 10), {}, on_table(&gear, 130, 40, 0, 0)};
    const vec3 offset = {random_between(&random, 50, 80), random_between(&random, -30, 10), 16};
    bodies[1] = (body){&gear, compose(bodies[0].scene_from_model, make_pose(Z, 40, offset))};
    scan alone = scan_table(bodies, 1, WIDTH, 0.1), scene = scan_table(bodies, 3, WIDTH, 0.1);
    const spincue_instance* found = refine_bodies(w, model, &scene, bodies, 3, nullptr).instances;
    assert_near(found[0].visible, pixels_of(&scene, 1) / pixels_of(&alone, 1), 0.05);
    assert_int_equal(found[0].covered_by_count, 1);
    assert_int_equal(found[0].covered_by[0], 1);
    for (size_t i = 1; i < 3; ++i) {
      assert_between(found[i].visible, 0.98, 1);
      assert_int_equal(found[i].covered_by_count, 0);
      const vec3 centre = transform(bodies[i].scene_from_model, ORIGIN);
      assert_between(length(subtract(vec_of(found[i].centre), centre)), 0, 0.5);
    }
    free_scan(&alone);
    free_scan(&scene);
  }
  spincue_model_destroy(model);
  free_mesh(&gear);
}

static void residual_and_uncertainty_follow_the_noise(void** state) {
  const world* w = *state;
  const body truth = w->bodies[0];
  double last_position = 0, last_angle = 0;
  for (int level = 1; level <= 3; ++level) {
    const double noise = 0.1 * level * level;
    scan scene = scan_table(&truth, 1, WIDTH, noise);
    const spincue_instance found =
        refine_bodies(w, w->models[LUMP], &scene, &truth, 1, nullptr).instances[0];
    /* The noise is along the rays, and the surface lies at a slant to them. */
    assert_between(found.residual, 0.6 * noise, noise);
    assert_between(found.position_uncertainty, 1.5 * last_position, noise);
    assert_between(found.angle_uncertainty, 1.5 * last_angle, 2 * noise);
    const double bound = 3 * (found.position_uncertainty + found.angle_uncertainty * PI / 180 * 65);
    assert_between(
        pose_error(truth.shape, pose_from(found.scene_from_model), truth.scene_from_model), 0,
        bound);
    assert_int_equal(found.free_shift_count + found.free_turn_count, 0);
    last_position = found.position_uncertainty;
    last_angle = found.angle_uncertainty;
    free_scan(&scene);
  }
}

static void a_rod_with_hidden_ends_is_free_along_its_axis_alone(void** state) {
  const world* w = *state;
  mesh rod = make_cylinder(14, 200), lid = make_box((vec3){220, 6, 110});
  spincue_model* model = train_mesh(w->context, &rod);
  body bodies[3] = {on_table(&rod, 0, 0, 90, 90)};
  for (size_t end = 1; end < 3; ++end) {
    const vec3 above = {0, 45, end == 1 ? -120 : 120};
    bodies[end] = (body){&lid, compose(bodies[0].scene_from_model, make_pose(Z, 0, above))};
  }
  for (size_t count = 2; count <= 3; ++count) {
    scan scene = scan_table(bodies, count, WIDTH, 0.1);
    const spincue_instance found = refine_bodies(w, model, &scene, bodies, 1, nullptr).instances[0];
    assert_int_equal(found.free_turn_count, 0);
    assert_int_equal(found.free_shift_count, count == 3);
    if (count == 3) {
      assert_between(fabs(dot(vec_of(found.free_shifts[0]), rotate(bodies[0].scene_from_model, Z))),
                     0.999, 1.001);
      assert_between(found.score, 0, 0.5);
    }
    free_scan(&scene);
  }
  spincue_model_destroy(model);
  free_mesh(&rod);
  free_mesh(&lid);
}

static void a_bump_and_a_dent_have_their_depths(void** state) {
  const world* w = *state;
  mesh block = make_box((vec3){120, 80, 40});
  spincue_model* model = train_mesh(w->context, &block);
  const body truth = on_table(&block, 0, 0, 0, 30);
  scan scene = scan_table(&truth, 1, WIDTH, 0);
  double* made = allocate(scene.count, sizeof *made);
  const vec3 up = rotate(truth.scene_from_model, Z);
  for (size_t i = 0; i < 2 * scene.count; ++i) {
    const double side = i % 2 ? 1 : -1;
    const vec3 spot = transform(truth.scene_from_model, (vec3){30 * side, 0, 20});
    vec3* point = &scene.points[i / 2];
    if (!(length(subtract(*point, spot)) < 8)) continue;
    made[i / 2] = 1.5 * side;
    *point = times(*point, 1 + made[i / 2] / dot(*point, up));
  }
  spincue_refine_options options = spincue_refine_defaults();
  options.deviations = allocate(scene.count, sizeof(float));
  refine_bodies(w, model, &scene, &truth, 1, &options);
  double on_part = 0, on_table_too = 0;
  for (size_t i = 0; i < scene.count; ++i) {
    const bool measured = !isnan(options.deviations[i]);
    if (scene.labels[i] && (measured || made[i] != 0))
      assert_near(options.deviations[i], made[i], 0.15);
    on_part += measured && scene.labels[i];
    on_table_too += measured && !scene.labels[i];
  }
  assert_between(on_part / pixels_of(&scene, 1), 0.99, 1);
  assert_between(on_table_too / pixels_of(&scene, 1), 0, 0.03);
  free(options.deviations);
  free(made);
  free_scan(&scene);
  spincue_model_destroy(model);
  free_mesh(&block);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_part_under_another_is_partly_visible_and_covered_by_it),
      cmocka_unit_test(residual_and_uncertainty_follow_the_noise),
      cmocka_unit_test(a_rod_with_hidden_ends_is_free_along_its_axis_alone),
      cmocka_unit_test(a_bump_and_a_dent_have_their_depths),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
