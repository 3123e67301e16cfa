/* The right shape in another size, on a scan too rough for the last pass to tell by its pixels. */
#include "support/world.h"

enum { COPIES = 4, WIDTH = 320 };
constexpr double ROUGH_NOISE = 1;

static mesh resized(const mesh* shape, double factor) {
  mesh copy = {};
  append_mesh(&copy, shape, no_motion());
  for (size_t i = 0; i < copy.vertex_count; ++i) copy.vertices[i] = times(copy.vertices[i], factor);
  return copy;
}

static spincue_model* train_resized(const world* w, double factor) {
  mesh shape = resized(&w->shapes[LUMP], factor);
  spincue_model* model = train_mesh(w->context, &shape);
  free_mesh(&shape);
  return model;
}

/* All are of the world's size but the last. */
static scan scan_lumps(const world* w, const mesh* last, double noise, body bodies[COPIES]) {
  for (int i = 0; i < COPIES; ++i) {
    bodies[i] = on_table(i + 1 < COPIES ? &w->shapes[LUMP] : last, i % 2 ? 105 : -105,
                         i < 2 ? 100 : -80, 35 * i - 40, 80 * i);
  }
  return scan_table(bodies, COPIES, WIDTH, noise);
}

static spincue_find_result find_in(const world* w, const spincue_model* const* models, size_t count,
                                   const scan* scene) {
  const spincue_cloud cloud = view_of(scene);
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, models, count, &cloud, nullptr, nullptr, &result));
  return result;
}

static void only_a_sensors_error_of_scale_is_forgiven(void** state) {
  const world* w = *state;
  body bodies[COPIES];
  scan scene = scan_lumps(w, &w->shapes[LUMP], ROUGH_NOISE, bodies);
  const struct {
    double factor;
    size_t reports;
  } cases[] = {{0.92, 0}, {0.98, COPIES}, {1.02, COPIES}, {1.065, 0}, {1.1, 0}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const spincue_model* model = train_resized(w, cases[i].factor);
    assert_int_equal(find_in(w, &model, 1, &scene).instance_count, cases[i].reports);
    spincue_model_destroy((spincue_model*)model);
  }
  free_scan(&scene);
}

static void the_one_of_the_right_size_is_found_among_others(void** state) {
  const world* w = *state;
  mesh larger = resized(&w->shapes[LUMP], 1.08);
  const spincue_model* model = train_mesh(w->context, &larger);
  body bodies[COPIES];
  scan scene = scan_lumps(w, &larger, ROUGH_NOISE, bodies);
  const spincue_find_result result = find_in(w, &model, 1, &scene);
  assert_int_equal(result.instance_count, 1);
  assert_int_equal(match_of(&result, bodies[COPIES - 1], 0), 0);
  free_scan(&scene);
  spincue_model_destroy((spincue_model*)model);
  free_mesh(&larger);
}

static void of_two_loaded_sizes_the_tighter_fit_is_reported(void** state) {
  const world* w = *state;
  const spincue_model* models[2] = {train_resized(w, 1.02), w->models[LUMP]};
  body bodies[COPIES];
  scan scene = scan_lumps(w, &w->shapes[LUMP], 0.1, bodies);
  const spincue_find_result result = find_in(w, models, 2, &scene);
  assert_int_equal(result.instance_count, COPIES);
  for (size_t i = 0; i < COPIES; ++i) assert_int_equal(result.instances[i].model, 1);
  free_scan(&scene);
  spincue_model_destroy((spincue_model*)models[0]);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_a_sensors_error_of_scale_is_forgiven),
      cmocka_unit_test(the_one_of_the_right_size_is_found_among_others),
      cmocka_unit_test(of_two_loaded_sizes_the_tighter_fit_is_reported),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
