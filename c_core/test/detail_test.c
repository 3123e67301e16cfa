/* The last pass, on parts of random proportions: exact poses, near-symmetric poses, similar models
 * and hidden details. */
#include <math.h>

#include "support/machine_parts.h"
#include "support/world.h"

enum { WIDTH = 640, TRIALS = 2, THREE_HOLES = 0x19, FOUR_HOLES = 0x1B };
constexpr double NOISE = 0.1;
static const vec3 X = {1, 0, 0}, Z = {0, 0, 1}, ORIGIN = {0, 0, 0};

static body lay(uint64_t* random, const mesh* shape, double tilt_degrees) {
  const double x = random_between(random, -60, 60), y = random_between(random, -50, 50);
  return on_table(shape, x, y, tilt_degrees, random_between(random, 0, 360));
}

static spincue_find_result find_in(const world* w, const spincue_model* const* models, size_t count,
                                   const scan* scene) {
  const spincue_cloud cloud = view_of(scene);
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, models, count, &cloud, nullptr, nullptr, &result));
  return result;
}

static spincue_instance refine_from(const world* w, const spincue_model* model, const scan* scene,
                                    pose start) {
  const spincue_cloud cloud = view_of(scene);
  spincue_instance rough = {};
  write_pose(start, rough.scene_from_model);
  spincue_find_result result;
  assert_ok(w->context,
            spincue_refine(w->context, &model, 1, &cloud, nullptr, &rough, 1, nullptr, &result));
  return result.instances[0];
}

/* In diameters, under the turns about z in `order` steps, and the flip about x if there is one. */
static double error_of(const spincue_instance* found, body truth, int order, bool flips) {
  double least = INFINITY;
  for (int k = 0; k < order * (1 + flips); ++k) {
    const pose symmetry =
        compose(make_pose(X, k < order ? 0 : 180, ORIGIN), make_pose(Z, 360.0 * k / order, ORIGIN));
    least = fmin(least, pose_error(truth.shape, pose_from(found->scene_from_model),
                                   compose(truth.scene_from_model, symmetry)));
  }
  return least / mesh_diameter(truth.shape);
}

static void a_flat_part_is_placed_by_its_outline_and_its_holes(void** state) {
  const world* w = *state;
  uint64_t random = 1;
  for (int trial = 0; trial < TRIALS; ++trial) {
    const double tile = random_between(&random, 26, 36);
    mesh plate = make_plate(tile, random_between(&random, 2, 5), THREE_HOLES);
    spincue_model* model = train_mesh(w->context, &plate);
    const body truth = lay(&random, &plate, trial % 2 * 180);
    scan scene = scan_table(&truth, 1, WIDTH, NOISE);
    const pose wrong[] = {make_pose(Z, 2, (vec3){3, -2, 0}), make_pose(Z, 180, ORIGIN),
                          make_pose(X, 180, ORIGIN)};
    for (size_t i = 0; i < COUNT_OF(wrong); ++i) {
      const spincue_instance found =
          refine_from(w, model, &scene, compose(truth.scene_from_model, wrong[i]));
      assert_between(error_of(&found, truth, 1, false), 0, 0.003);
      assert_between(found.score, 0.7, 1);
    }
    free_scan(&scene);
    spincue_model_destroy(model);
    free_mesh(&plate);
  }
}

static mesh random_gear(uint64_t* random) {
  const double radius = random_between(random, 42, 60);
  const int teeth = (int)random_between(random, 13, 30);
  return make_gear(radius, teeth, random_between(random, 10, 25), true);
}

static void a_gear_is_turned_to_its_keyway(void** state) {
  const world* w = *state;
  uint64_t random = 2;
  for (int trial = 0; trial < TRIALS; ++trial) {
    mesh gear = random_gear(&random);
    const spincue_model* model = train_mesh(w->context, &gear);
    const body truth = lay(&random, &gear, 0);
    scan scene = scan_table(&truth, 1, WIDTH, NOISE);
    const spincue_find_result result = find_in(w, &model, 1, &scene);
    assert_int_equal(result.instance_count, 1);
    assert_between(error_of(result.instances, truth, 1, true), 0, 0.003);
    assert_int_equal(result.instances[0].rival_poses, 0);
    free_scan(&scene);
    spincue_model_destroy((spincue_model*)model);
    free_mesh(&gear);
  }
}

static void a_shaft_is_turned_end_for_end(void** state) {
  const world* w = *state;
  uint64_t random = 3;
  for (int trial = 0; trial < TRIALS; ++trial) {
    const double radius = random_between(&random, 12, 18),
                 journal = random_between(&random, 15, 25);
    mesh shaft = make_shaft(radius, random_between(&random, 170, 220), journal, journal + 14);
    spincue_model* model = train_mesh(w->context, &shaft);
    const body truth = lay(&random, &shaft, 90);
    scan scene = scan_table(&truth, 1, WIDTH, NOISE);
    /* With its ends in place, and with its shoulders. */
    for (int shoulders = 0; shoulders < 2; ++shoulders) {
      const pose flip = make_pose(X, 180, times(Z, -14 * shoulders));
      const spincue_instance found =
          refine_from(w, model, &scene, compose(truth.scene_from_model, flip));
      assert_between(error_of(&found, truth, 360, false), 0, 0.004);
    }
    free_scan(&scene);
    spincue_model_destroy(model);
    free_mesh(&shaft);
  }
}

/* Each is found as itself, alone or with the other loaded, and is not taken for the other. */
static void assert_told_apart(const world* w, uint64_t* random, mesh first, mesh second,
                              double tilt_degrees) {
  mesh shapes[2] = {first, second};
  const spincue_model* models[2] = {train_mesh(w->context, &first),
                                    train_mesh(w->context, &second)};
  for (size_t present = 0; present < 2; ++present) {
    const body truth = lay(random, &shapes[present], tilt_degrees);
    scan scene = scan_table(&truth, 1, WIDTH, NOISE);
    assert_int_equal(find_in(w, &models[present], 1, &scene).instance_count, 1);
    assert_int_equal(find_in(w, &models[!present], 1, &scene).instance_count, 0);
    const spincue_find_result result = find_in(w, models, 2, &scene);
    assert_int_equal(result.instance_count, 1);
    assert_int_equal(result.instances[0].model, present);
    free_scan(&scene);
  }
  for (size_t i = 0; i < 2; ++i) {
    spincue_model_destroy((spincue_model*)models[i]);
    free_mesh(&shapes[i]);
  }
}

static void a_bolt_of_another_length_is_another_part(void** state) {
  uint64_t random = 4;
  for (int trial = 0; trial < TRIALS; ++trial) {
    const double radius = random_between(&random, 9, 13), length = random_between(&random, 90, 130);
    assert_told_apart(*state, &random, make_bolt(radius, length), make_bolt(radius, 1.1 * length),
                      90);
  }
}

static void a_plate_with_one_more_hole_is_another_part(void** state) {
  uint64_t random = 5;
  for (int trial = 0; trial < TRIALS; ++trial) {
    const double tile = random_between(&random, 26, 36), thickness = random_between(&random, 4, 8);
    assert_told_apart(*state, &random, make_plate(tile, thickness, THREE_HOLES),
                      make_plate(tile, thickness, FOUR_HOLES), 0);
  }
}

static void the_same_shape_loaded_twice_is_still_found(void** state) {
  const world* w = *state;
  mesh bolt = make_bolt(11, 100), finer = subdivide(&bolt, 1);
  const spincue_model* models[2] = {train_mesh(w->context, &bolt), train_mesh(w->context, &finer)};
  const body truth = on_table(&bolt, 0, 0, 90, 50);
  scan scene = scan_table(&truth, 1, WIDTH, NOISE);
  assert_int_equal(find_in(w, models, 2, &scene).instance_count, 1);
  free_scan(&scene);
  for (size_t i = 0; i < 2; ++i) spincue_model_destroy((spincue_model*)models[i]);
  free_mesh(&bolt);
  free_mesh(&finer);
}

static void an_error_of_scale_is_the_sensors(void** state) {
  const world* w = *state;
  mesh shapes[] = {make_bolt(11, 120), make_plate(32, 6, THREE_HOLES), make_shaft(12, 240, 20, 35)};
  for (size_t i = 0; i < COUNT_OF(shapes); ++i) {
    const spincue_model* model = train_mesh(w->context, &shapes[i]);
    const body truth = on_table(&shapes[i], 10, 0, i == 1 ? 0 : 90, 70);
    for (int sign = -1; sign <= 1; sign += 2) {
      scan scene = scan_table(&truth, 1, WIDTH, NOISE);
      for (size_t k = 0; k < scene.count; ++k)
        scene.points[k] = times(scene.points[k], 1 + 0.025 * sign);
      assert_int_equal(find_in(w, &model, 1, &scene).instance_count, 1);
      free_scan(&scene);
    }
    spincue_model_destroy((spincue_model*)model);
    free_mesh(&shapes[i]);
  }
}

static void a_box_is_not_turned_to_lie_across_its_neighbour(void** state) {
  const world* w = *state;
  mesh box = make_box((vec3){75, 56, 100});
  spincue_model* model = train_mesh(w->context, &box);
  body bodies[3] = {on_table(&box, 0, 0, 0, 15)};
  for (int i = 1; i < 3; ++i) {
    const pose step = make_pose(Z, 0, times(X, i == 1 ? 78 : -78));
    bodies[i] = (body){&box, compose(bodies[0].scene_from_model, step)};
  }
  scan scene = scan_table(bodies, COUNT_OF(bodies), WIDTH, NOISE);
  /* Nothing comes back from the gaps. */
  const vec3 up = rotate(bodies[0].scene_from_model, Z),
             top = transform(bodies[0].scene_from_model, times(Z, 49.5));
  for (size_t i = 0; i < scene.count; ++i) {
    if (scene.labels[i] && dot(subtract(scene.points[i], top), up) < 0) scene.points[i].x = NAN;
  }
  const spincue_instance found = refine_from(w, model, &scene, bodies[0].scene_from_model);
  assert_between(error_of(&found, bodies[0], 2, true), 0, 0.01);
  assert_int_equal(found.rival_poses, 0);
  free_scan(&scene);
  spincue_model_destroy(model);
  free_mesh(&box);
}

static void a_model_with_no_mesh_is_measured_and_not_judged(void** state) {
  const world* w = *state;
  mesh dense = subdivide(&w->shapes[LUMP], 1);
  dense.triangle_count = 0;
  spincue_model* model = train_mesh(w->context, &dense);
  scan scene = scan_table(w->bodies, 1, WIDTH, NOISE);
  const spincue_instance found = refine_from(w, model, &scene, w->bodies[0].scene_from_model);
  assert_between(found.score, 0.7, 1);
  assert_between(found.visible, 0.95, 1);
  assert_between(found.residual, NOISE / 2, 5 * NOISE);
  free_scan(&scene);
  spincue_model_destroy(model);
  free_mesh(&dense);
}

static void a_covered_keyway_leaves_a_guess(void** state) {
  const world* w = *state;
  mesh gear = make_gear(55, 19, 14, true), lid = make_cylinder(36, 3);
  const spincue_model* model = train_mesh(w->context, &gear);
  body bodies[2] = {on_table(&gear, 0, 0, 0, 20)};
  bodies[1] = (body){&lid, compose(bodies[0].scene_from_model, make_pose(Z, 0, times(Z, 8.5)))};
  for (size_t count = 1; count <= 2; ++count) {
    scan scene = scan_table(bodies, count, WIDTH, NOISE);
    const spincue_instance found = refine_from(w, model, &scene, bodies[0].scene_from_model);
    assert_int_equal(found.rival_poses, count == 1 ? 0 : 18);
    assert_int_equal(find_in(w, &model, 1, &scene).instance_count, count == 1);
    free_scan(&scene);
  }
  spincue_model_destroy((spincue_model*)model);
  free_mesh(&gear);
  free_mesh(&lid);
}

static void a_part_that_hides_its_own_detail_is_reported_as_unsure(void** state) {
  const world* w = *state;
  mesh block = make_plate(30, 12, THREE_HOLES), top = make_plate(30, 24, 0);
  append_mesh(&block, &top, make_pose(Z, 0, times(Z, 18)));
  const spincue_model* model = train_mesh(w->context, &block);
  for (int holes_up = 0; holes_up < 2; ++holes_up) {
    const body truth = on_table(&block, 0, 0, 180 * holes_up, 25);
    scan scene = scan_table(&truth, 1, WIDTH, NOISE);
    const spincue_find_result result = find_in(w, &model, 1, &scene);
    assert_int_equal(result.instance_count, 1);
    assert_int_equal(result.instances[0].rival_poses > 0, !holes_up);
    assert_int_equal(result.instances[0].score < 0.61, !holes_up);
    free_scan(&scene);
  }
  spincue_model_destroy((spincue_model*)model);
  free_mesh(&block);
  free_mesh(&top);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_flat_part_is_placed_by_its_outline_and_its_holes),
      cmocka_unit_test(a_gear_is_turned_to_its_keyway),
      cmocka_unit_test(a_shaft_is_turned_end_for_end),
      cmocka_unit_test(a_bolt_of_another_length_is_another_part),
      cmocka_unit_test(a_plate_with_one_more_hole_is_another_part),
      cmocka_unit_test(the_same_shape_loaded_twice_is_still_found),
      cmocka_unit_test(an_error_of_scale_is_the_sensors),
      cmocka_unit_test(a_box_is_not_turned_to_lie_across_its_neighbour),
      cmocka_unit_test(a_model_with_no_mesh_is_measured_and_not_judged),
      cmocka_unit_test(a_covered_keyway_leaves_a_guess),
      cmocka_unit_test(a_part_that_hides_its_own_detail_is_reported_as_unsure),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
