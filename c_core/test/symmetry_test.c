/* Symmetric parts: their axes are reported, each is found once, and none in a bare table. */
#include <math.h>

#include "support/machine_parts.h"
#include "support/world.h"

/* The order of the symmetry about `axis`: 0 for any angle, 1 if there is none. */
static int order_about(const spincue_model_info* info, vec3 axis) {
  for (size_t i = 0; i < info->symmetry_count; ++i) {
    const double* found = info->symmetries[i].axis;
    if (fabs(dot((vec3){found[0], found[1], found[2]}, axis)) > 0.999) {
      return info->symmetries[i].order;
    }
  }
  return 1;
}

static void assert_found_once(const world* w, const spincue_model* model, const mesh* shape,
                              double tilt_degrees) {
  const body truth = on_table(shape, 20, 10, tilt_degrees, 35);
  for (size_t present = 0; present < 2; ++present) {
    scan scene = scan_table(&truth, present, 240, 0.2);
    const spincue_cloud cloud = view_of(&scene);
    spincue_find_result result;
    assert_ok(w->context, spincue_find(w->context, &model, 1, &cloud, nullptr, nullptr, &result));
    assert_int_equal(result.instance_count, present);
    if (present) {
      /* Every symmetry of these shapes keeps the centre and the line of the z axis. */
      const pose found = pose_from(result.instances[0].scene_from_model);
      const vec3 centre = {0, 0, 0}, z = {0, 0, 1};
      assert_between(
          length(subtract(transform(found, centre), transform(truth.scene_from_model, centre))), 0,
          1.2);
      assert_between(fabs(dot(rotate(found, z), rotate(truth.scene_from_model, z))), 0.999, 1.001);
    }
    free_scan(&scene);
  }
}

static void check_shape(const world* w, mesh shape, int z_order) {
  spincue_model* model = train_mesh(w->context, &shape);
  const spincue_model_info info = spincue_model_describe(model);
  assert_int_equal(order_about(&info, (vec3){0, 0, 1}), z_order);
  assert_found_once(w, model, &shape, 0);
  assert_found_once(w, model, &shape, 90);
  spincue_model_destroy(model);
  free_mesh(&shape);
}

static void ring(void** state) { check_shape(*state, make_ring(45, 14), 0); }
static void cylinder(void** state) { check_shape(*state, make_cylinder(30, 110), 0); }
static void box(void** state) { check_shape(*state, make_box((vec3){110, 70, 45}), 2); }
static void square_box(void** state) { check_shape(*state, make_box((vec3){60, 60, 110}), 4); }

static void axes_turn_with_the_model(void** state) {
  const world* w = *state;
  const pose motion = make_pose((vec3){1, -2, 0.5}, 65, (vec3){400, 30, -80});
  mesh upright = make_box((vec3){110, 70, 45}), turned = {};
  append_mesh(&turned, &upright, motion);
  spincue_model* model = train_mesh(w->context, &turned);
  const spincue_model_info info = spincue_model_describe(model);
  assert_int_equal(info.symmetry_count, 3);
  assert_int_equal(order_about(&info, rotate(motion, (vec3){1, 0, 0})), 2);
  assert_int_equal(order_about(&info, rotate(motion, (vec3){0, 1, 0})), 2);
  assert_int_equal(order_about(&info, rotate(motion, (vec3){0, 0, 1})), 2);
  spincue_model_destroy(model);
  free_mesh(&upright);
  free_mesh(&turned);
}

/* Trains on the shape in a random frame, and frees it. */
static void assert_symmetries(const world* w, uint64_t* random, mesh upright, int z_order,
                              size_t flips) {
  const vec3 axis = {next_normal(random), next_normal(random), next_normal(random)};
  const pose motion = make_pose(axis, random_between(random, 0, 180), times(axis, 50));
  mesh turned = {};
  append_mesh(&turned, &upright, motion);
  spincue_model* model = train_mesh(w->context, &turned);
  const spincue_model_info info = spincue_model_describe(model);
  assert_int_equal(order_about(&info, rotate(motion, (vec3){0, 0, 1})), z_order);
  assert_int_equal(info.symmetry_count, flips + (z_order != 1));
  if (flips > 0 && z_order != 0)
    assert_int_equal(order_about(&info, rotate(motion, (vec3){1, 0, 0})), 2);
  spincue_model_destroy(model);
  free_mesh(&turned);
  free_mesh(&upright);
}

static void a_small_detail_breaks_a_symmetry(void** state) {
  uint64_t random = 1;
  for (int trial = 0; trial < 2; ++trial) {
    const double radius = random_between(&random, 4, 10), length = random_between(&random, 40, 120);
    const int teeth = (int)random_between(&random, 9, 30);
    assert_symmetries(*state, &random, make_bolt(radius, length), 6, 0);
    assert_symmetries(*state, &random, make_gear(30, teeth, 2 * radius, false), teeth,
                      (size_t)teeth);
    assert_symmetries(*state, &random, make_gear(30, teeth, 2 * radius, true), 1, 1);
    assert_symmetries(*state, &random, make_shaft(radius, 2 * length, 12, 12), 0, 1);
    assert_symmetries(*state, &random, make_shaft(radius, 2 * length, 12, 17), 0, 0);
    assert_symmetries(*state, &random, make_plate(length, radius, 0x11), 1, 1);
  }
}

static void a_huge_mesh_is_kept_small_with_its_details(void** state) {
  const world* w = *state;
  uint64_t random = 2;
  mesh bolt = make_bolt(8, 70), fine = subdivide(&bolt, 5);
  spincue_model* model = train_mesh(w->context, &fine);
  assert_true(spincue_model_saved_size(model) < fine.triangle_count * 3 * sizeof(uint32_t));
  spincue_model_destroy(model);
  assert_symmetries(w, &random, fine, 6, 0);
  free_mesh(&bolt);
}

static void irregular_parts_have_none(void** state) {
  const world* w = *state;
  for (int i = 0; i < MODEL_COUNT; ++i) {
    assert_int_equal(spincue_model_describe(w->models[i]).symmetry_count, 0);
  }
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ring),
      cmocka_unit_test(cylinder),
      cmocka_unit_test(box),
      cmocka_unit_test(square_box),
      cmocka_unit_test(axes_turn_with_the_model),
      cmocka_unit_test(a_small_detail_breaks_a_symmetry),
      cmocka_unit_test(a_huge_mesh_is_kept_small_with_its_details),
      cmocka_unit_test(irregular_parts_have_none),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
