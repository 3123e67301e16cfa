/* Training: the surface against analytic shapes, and models as users bring them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

/* The model's points lie on a sphere about `centre`, evenly, with outward normals. */
static void assert_sphere(const spincue_model* model, vec3 centre, double radius) {
  const spincue_model_info info = spincue_model_describe(model);
  assert_true(info.closed);
  assert_near(info.diameter, 2 * radius, 0.04 * radius);
  const vec3 found_centre = {info.centre[0], info.centre[1], info.centre[2]};
  assert_between(length(subtract(found_centre, centre)), 0, 0.02 * radius);
  const double area = (double)info.surface_points * info.spacing * info.spacing;
  assert_between(area / (4 * PI * radius * radius), 0.5, 2);

  vec3* points = allocate(info.surface_points, sizeof(vec3));
  float* normals = allocate(3 * info.surface_points, sizeof(float));
  uint64_t* views = allocate(info.surface_points, sizeof(uint64_t));
  spincue_model_surface(model, &points->x, normals, views);
  for (size_t i = 0; i < info.surface_points; ++i) {
    const vec3 outwards = subtract(points[i], centre);
    const vec3 normal = {normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]};
    assert_near(length(outwards), radius, 0.01 * radius);
    assert_between(dot(normal, unit(outwards)), 0.98, 1.001);
    assert_in_range(__builtin_popcountll(views[i]), 12, 40);
  }
  free(points);
  free(normals);
  free(views);
}

static void flip_triangles(mesh* shape, size_t step) {
  for (size_t i = 0; i < shape->triangle_count; i += step) {
    const uint32_t first = shape->triangles[3 * i];
    shape->triangles[3 * i] = shape->triangles[3 * i + 1];
    shape->triangles[3 * i + 1] = first;
  }
}

static void samples_a_sphere_however_it_is_wound(void** state) {
  const world* w = *state;
  for (size_t flip_step = 0; flip_step < 3; ++flip_step) {
    mesh sphere = make_sphere(50);
    if (flip_step) flip_triangles(&sphere, flip_step);
    spincue_model* model = train_mesh(w->context, &sphere);
    assert_sphere(model, (vec3){0, 0, 0}, 50);
    spincue_model_destroy(model);
    free_mesh(&sphere);
  }
}

static void leaves_out_hidden_parts_and_unused_vertices(void** state) {
  const world* w = *state;
  mesh sphere = make_sphere(50), core = make_box((vec3){40, 40, 40});
  append_mesh(&sphere, &core, no_motion());
  core.triangle_count = 0;
  append_mesh(&sphere, &core, make_pose((vec3){0, 0, 1}, 0, (vec3){900, 0, 0}));
  spincue_model* model = train_mesh(w->context, &sphere);
  assert_sphere(model, (vec3){0, 0, 0}, 50);
  spincue_model_destroy(model);
  free_mesh(&sphere);
  free_mesh(&core);
}

static void turns_the_normals_of_a_bare_cloud_outwards(void** state) {
  const world* w = *state;
  enum { COUNT = 20000 };
  const vec3 centre = {5e5, 5e6, 300};
  vec3* points = allocate(COUNT, sizeof(vec3));
  float* unknown_normals = allocate((size_t)3 * COUNT, sizeof(float));
  uint64_t random = 3;
  for (size_t i = 0; i < COUNT; ++i) {
    double draws[3];
    for (int k = 0; k < 3; ++k) draws[k] = next_normal(&random);
    points[i] = add(centre, times(unit((vec3){draws[0], draws[1], draws[2]}), 0.05));
    if (i % 2) unknown_normals[3 * i] = NAN;
  }
  spincue_cloud cloud = cloud_of(points, COUNT);
  for (int with_normals = 0; with_normals < 2; ++with_normals) {
    cloud.normals = with_normals ? unknown_normals : nullptr;
    cloud.normal_stride = 3 * sizeof(float);
    spincue_model* model = nullptr;
    assert_ok(w->context, spincue_model_train(w->context, &cloud, nullptr, 0, &model));
    assert_sphere(model, centre, 0.05);
    spincue_model_destroy(model);
  }
  free(points);
  free(unknown_normals);
}

static void samples_twelve_triangles_by_area(void** state) {
  const world* w = *state;
  const vec3 size = {120, 60, 30};
  mesh box = make_box(size);
  spincue_model* model = train_mesh(w->context, &box);
  const spincue_model_info info = spincue_model_describe(model);
  assert_near(info.diameter, length(size), 0.04 * length(size));
  vec3* points = allocate(info.surface_points, sizeof(vec3));
  spincue_model_surface(model, &points->x, nullptr, nullptr);
  double on_largest_faces = 0;
  for (size_t i = 0; i < info.surface_points; ++i) {
    const vec3 inside = {60 - fabs(points[i].x), 30 - fabs(points[i].y), 15 - fabs(points[i].z)};
    assert_near(fmin(inside.x, fmin(inside.y, inside.z)), 0, 0.2);
    on_largest_faces += inside.z < fmin(inside.x, inside.y);
  }
  assert_near(on_largest_faces / (double)info.surface_points, 4.0 / 7, 0.05);
  free(points);
  spincue_model_destroy(model);
  free_mesh(&box);
}

static void scaling_multiplies_every_length(void** state) {
  const world* w = *state;
  mesh sphere = make_sphere(50), moved = {};
  append_mesh(&moved, &sphere, make_pose((vec3){0, 0, 1}, 0, (vec3){300, -200, 100}));
  spincue_model *model = train_mesh(w->context, &moved), *scaled = nullptr;
  assert_ok(w->context, spincue_model_scale(w->context, model, 0.001, &scaled));
  spincue_model_destroy(model);
  assert_sphere(scaled, (vec3){0.3, -0.2, 0.1}, 0.05);
  spincue_model_destroy(scaled);
  free_mesh(&sphere);
  free_mesh(&moved);
}

static void finds_a_model_far_from_its_origin(void** state) {
  const world* w = *state;
  const vec3 offset = {4e7, -3e7, 1e6};
  mesh far = {};
  append_mesh(&far, &w->shapes[LUMP], make_pose((vec3){0, 0, 1}, 0, offset));
  const spincue_model* model = train_mesh(w->context, &far);
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, &model, 1, &w->cloud, nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, 2);
  const pose back = make_pose((vec3){0, 0, 1}, 0, times(offset, -1));
  for (int i = 0; i < 2; ++i) {
    const body truth = {&far, compose(w->bodies[i].scene_from_model, back)};
    assert_int_not_equal(match_of(&result, truth, 0), SIZE_MAX);
  }
  spincue_model_destroy((spincue_model*)model);
  free_mesh(&far);
}

static void finds_a_model_cut_from_a_scan(void** state) {
  const world* w = *state;
  scan source = scan_table(w->bodies, 1, 320, 0.1);
  mesh cut = {.vertices = source.points};
  for (size_t i = 0; i < source.count; ++i) {
    if (source.labels[i] == 1) cut.vertices[cut.vertex_count++] = source.points[i];
  }
  const spincue_model* model = train_mesh(w->context, &cut);
  assert_false(spincue_model_describe(model).closed);

  const pose motion = make_pose((vec3){1, 1, 0}, 50, (vec3){30, 400, -100});
  scan scene = scan_table(w->bodies, 1, 240, 0.2);
  move_scan(&scene, motion);
  const spincue_cloud cloud = view_of(&scene);
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, &model, 1, &cloud, nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, 1);
  assert_int_equal(match_of(&result, (body){&cut, motion}, 0), 0);
  spincue_model_destroy((spincue_model*)model);
  free_scan(&scene);
  free_scan(&source);
}

static void assert_found_alone(const world* w, const spincue_model* model, body truth,
                               size_t width) {
  scan scene = scan_table(&truth, 1, width, 0.2);
  const spincue_cloud cloud = view_of(&scene);
  spincue_find_result result;
  assert_ok(w->context, spincue_find(w->context, &model, 1, &cloud, nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, 1);
  assert_int_equal(match_of(&result, truth, 0), 0);
  free_scan(&scene);
}

static void finds_sheet_metal_either_way_up(void** state) {
  const world* w = *state;
  const vec3 sizes[] = {{110, 60, 1}, {1, 60, 30}, {45, 1, 20}};
  const vec3 centres[] = {{0, 0, 0}, {55, 0, 15}, {-25, 30, -10}};
  mesh bracket = {};
  for (size_t i = 0; i < COUNT_OF(sizes); ++i) {
    mesh plate = make_box(sizes[i]);
    append_mesh(&bracket, &plate, make_pose((vec3){0, 0, 1}, 0, centres[i]));
    free_mesh(&plate);
  }
  spincue_model* model = train_mesh(w->context, &bracket);
  assert_found_alone(w, model, on_table(&bracket, 0, 0, 15, 60), 240);
  assert_found_alone(w, model, on_table(&bracket, 0, 0, 190, 240), 240);
  spincue_model_destroy(model);
  free_mesh(&bracket);
}

static void finds_a_coarse_cloud_in_a_dense_scan(void** state) {
  const world* w = *state;
  mesh vertices_alone = w->shapes[LUMP];
  vertices_alone.triangle_count = 0;
  spincue_model* model = train_mesh(w->context, &vertices_alone);
  assert_found_alone(w, model, w->bodies[0], 960);
  spincue_model_destroy(model);
}

static void refuses_geometry_with_no_surface(void** state) {
  const world* w = *state;
  const vec3 points[] = {{1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {NAN, 0, 0},
                         {1, 1, 1}, {1, 1, 1}, {0, 5, 1}};
  const struct {
    size_t first, count, triangle_count;
    uint32_t corners[3];
  } cases[] = {{0, 0, 0, {0}},       {0, 1, 0, {0}},
               {0, 3, 0, {0}},       {3, 1, 0, {0}},
               {4, 2, 0, {0}},       {0, 7, 1, {0, 1, 2}},
               {0, 7, 1, {0, 4, 5}}, {0, 7, 1, {0, 3, 6}},
               {0, 7, 1, {0, 6, 7}}, {0, 7, 1, {0, 6, UINT32_MAX}}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const spincue_cloud cloud = cloud_of(points + cases[i].first, cases[i].count);
    spincue_model* model = nullptr;
    const spincue_status status =
        spincue_model_train(w->context, &cloud, cases[i].corners, cases[i].triangle_count, &model);
    if (status != SPINCUE_BAD_GEOMETRY) fail_msg("case %zu: %s", i, spincue_status_name(status));
    assert_null(model);
    assert_int_not_equal(strlen(spincue_context_message(w->context)), 0);
  }
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(samples_a_sphere_however_it_is_wound),
      cmocka_unit_test(leaves_out_hidden_parts_and_unused_vertices),
      cmocka_unit_test(turns_the_normals_of_a_bare_cloud_outwards),
      cmocka_unit_test(samples_twelve_triangles_by_area),
      cmocka_unit_test(scaling_multiplies_every_length),
      cmocka_unit_test(finds_a_model_far_from_its_origin),
      cmocka_unit_test(finds_a_model_cut_from_a_scan),
      cmocka_unit_test(finds_sheet_metal_either_way_up),
      cmocka_unit_test(finds_a_coarse_cloud_in_a_dense_scan),
      cmocka_unit_test(refuses_geometry_with_no_surface),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
