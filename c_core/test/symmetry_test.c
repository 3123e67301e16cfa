/* Symmetric parts: their axes are reported, each is found once, and none in a bare table. */
#include <math.h>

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
    assert_ok(w->context, spincue_find(w->context, &model, 1, &cloud, NULL, NULL, &result));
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
  mesh upright = make_box((vec3){110, 70, 45}), turned = {0};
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

static void irregular_parts_have_none(void** state) {
  const world* w = *state;
  for (int i = 0; i < MODEL_COUNT; ++i) {
    assert_int_equal(spincue_model_describe(w->models[i]).symmetry_count, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ring),
      cmocka_unit_test(cylinder),
      cmocka_unit_test(box),
      cmocka_unit_test(square_box),
      cmocka_unit_test(axes_turn_with_the_model),
      cmocka_unit_test(irregular_parts_have_none),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
