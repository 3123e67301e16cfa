/* The same scene, brought in other frames, units, orders and layouts, gives the same instances. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

static void assert_parts_and_free(const world* w, scan* scene, pose motion) {
  const spincue_cloud cloud = view_of(scene);
  const spincue_find_result result = find_parts(w, &cloud);
  assert_parts(w, &result, motion);
  free_scan(scene);
}

static pose random_motion(uint64_t* random) {
  double draws[7];
  for (int i = 0; i < 7; ++i) draws[i] = next_normal(random);
  return make_pose((vec3){draws[0], draws[1], draws[2]}, 120 * draws[3],
                   times((vec3){draws[4], draws[5], draws[6]}, 2000));
}

static void rigid_motion(void** state) {
  const world* w = *state;
  uint64_t random = 5;
  for (int i = 0; i < 4; ++i) {
    const pose motion = random_motion(&random);
    scan scene = copy_scan(&w->scene);
    move_scan(&scene, motion);
    if (i % 2) shuffle_scan(&scene);
    assert_parts_and_free(w, &scene, motion);
  }
}

static void rigid_motion_that_leaves_the_viewpoint_behind(void** state) {
  const world* w = *state;
  uint64_t random = 6;
  for (int i = 0; i < 4; ++i) {
    const pose motion = random_motion(&random);
    scan scene = copy_scan(&w->scene);
    move_scan(&scene, motion);
    scene.viewpoint = (vec3){0, 0, 0};
    if (i % 2) shuffle_scan(&scene);
    assert_parts_and_free(w, &scene, motion);
  }
}

/* Where one step of a float is 512 mm. */
static void doubles_at_utm_size(void** state) {
  const world* w = *state;
  const pose motion = make_pose((vec3){1, 0, 0.2}, -145, (vec3){5e8, 5e9, 3e5});
  scan scene = copy_scan(&w->scene);
  move_scan(&scene, motion);
  assert_parts_and_free(w, &scene, motion);
}

static void any_unit(void** state) {
  const world* w = *state;
  const double factors[] = {0.001, 1 / 25.4, 1e6};
  for (size_t i = 0; i < COUNT_OF(factors); ++i) {
    /* One model is trained in the unit, and the other scaled to it. */
    mesh lump = make_lump();
    for (size_t k = 0; k < lump.vertex_count; ++k) {
      lump.vertices[k] = times(lump.vertices[k], factors[i]);
    }
    spincue_model* models[MODEL_COUNT] = {train_mesh(w->context, &lump)};
    assert_ok(w->context,
              spincue_model_scale(w->context, w->models[STEPS], factors[i], &models[STEPS]));
    scan scene = copy_scan(&w->scene);
    for (size_t k = 0; k < scene.count; ++k) scene.points[k] = times(scene.points[k], factors[i]);

    const spincue_cloud cloud = view_of(&scene);
    spincue_find_result result;
    assert_ok(w->context, spincue_find(w->context, (const spincue_model* const*)models, MODEL_COUNT,
                                       &cloud, nullptr, nullptr, &result));
    assert_int_equal(result.instance_count, PART_COUNT);
    spincue_instance in_millimetres[PART_COUNT];
    for (size_t k = 0; k < PART_COUNT; ++k) {
      in_millimetres[k] = result.instances[k];
      for (int row = 0; row < 3; ++row)
        in_millimetres[k].scene_from_model[4 * row + 3] /= factors[i];
    }
    result.instances = in_millimetres;
    assert_parts(w, &result, no_motion());
    for (int k = 0; k < MODEL_COUNT; ++k) spincue_model_destroy(models[k]);
    free_scan(&scene);
    free_mesh(&lump);
  }
}

static void shuffled_points(void** state) {
  const world* w = *state;
  scan scene = copy_scan(&w->scene);
  shuffle_scan(&scene);
  assert_parts_and_free(w, &scene, no_motion());
}

static void missing_returns_stored_in_other_ways(void** state) {
  const world* w = *state;
  const vec3 markers[] = {{0, 0, 0}, {-0.0, 0, -0.0}, {INFINITY, 1, 700}, {5, NAN, -INFINITY}};
  scan scene = copy_scan(&w->scene);
  for (size_t i = 0; i < scene.count; ++i) {
    if (isnan(scene.points[i].z)) scene.points[i] = markers[i % COUNT_OF(markers)];
  }
  const spincue_cloud cloud = view_of(&scene);
  const uint64_t clean = digest_results(w, w->context, &w->cloud);
  assert_int_not_equal(clean, 0);
  assert_int_equal(digest_results(w, w->context, &cloud), clean);
  free_scan(&scene);
}

/* The world's points, unorganized, followed by room for more. */
static scan with_room(const world* w, size_t extra) {
  scan scene = {.count = w->scene.count + extra};
  scene.points = allocate(scene.count, sizeof(vec3));
  memcpy(scene.points, w->scene.points, w->scene.count * sizeof(vec3));
  return scene;
}

static void every_point_repeated(void** state) {
  const world* w = *state;
  scan scene = with_room(w, 2 * w->scene.count);
  for (size_t i = 0; i < scene.count; ++i) scene.points[i] = w->scene.points[i / 3];
  assert_parts_and_free(w, &scene, no_motion());
}

static void a_million_copies_of_one_point(void** state) {
  const world* w = *state;
  scan scene = with_room(w, 1000000);
  const vec3 point = w->scene.points[w->scene.count / 2 + w->scene.width / 2];
  for (size_t i = w->scene.count; i < scene.count; ++i) scene.points[i] = point;
  assert_parts_and_free(w, &scene, no_motion());
}

static void stray_points_far_away(void** state) {
  const world* w = *state;
  const vec3 strays[] = {{1e7, 0, 700}, {0, -1e7, 1e7}, {3e38, -3e38, 1}, {1e300, 0, 0}};
  scan scene = with_room(w, COUNT_OF(strays));
  memcpy(scene.points + w->scene.count, strays, sizeof strays);
  assert_parts_and_free(w, &scene, no_motion());
}

/* A depth camera's noise grows with range, until far points seem to hide each other. */
static void a_noisy_far_background(void** state) {
  const world* w = *state;
  scan scene = copy_scan(&w->scene);
  uint64_t random = 8;
  for (size_t i = 0; i < scene.count; ++i) {
    if (isnan(scene.points[i].z) || scene.labels[i] != 0 || i % scene.width > scene.width / 12)
      continue;
    scene.points[i] = times(scene.points[i], 6 * (1 + 0.03 * next_normal(&random)));
  }
  for (int shuffled = 0; shuffled < 2; ++shuffled) {
    if (shuffled) shuffle_scan(&scene);
    const spincue_cloud cloud = view_of(&scene);
    const spincue_find_result result = find_parts(w, &cloud);
    assert_true(result.scene.has_viewpoint);
    assert_parts(w, &result, no_motion());
  }
  free_scan(&scene);
}

static void merged_stations(void** state) {
  const world* w = *state;
  enum { STATIONS = 3 };
  scan scene = with_room(w, (STATIONS - 1) * w->scene.count);
  for (size_t station = 1; station < STATIONS; ++station) {
    /* Turning the bodies one way and their scan back is walking round the table. */
    const double degrees = 360.0 * (double)station / STATIONS;
    body turned[BODY_COUNT];
    for (size_t i = 0; i < BODY_COUNT; ++i) {
      turned[i] =
          (body){w->bodies[i].shape, compose(table_turn(degrees), w->bodies[i].scene_from_model)};
    }
    scan part = scan_table(turned, BODY_COUNT, w->scene.width, 0.2);
    move_scan(&part, table_turn(-degrees));
    memcpy(scene.points + station * part.count, part.points, part.count * sizeof(vec3));
    free_scan(&part);
  }
  const pose motion = make_pose((vec3){1, 0, 0}, -145, (vec3){100, -400, 573});
  move_scan(&scene, motion);
  scene.viewpoint = (vec3){0, 0, 0};
  assert_parts_and_free(w, &scene, motion);
}

/* Rings 8 apart, with points 1 apart along them. */
static void lidar_rings(void** state) {
  const world* w = *state;
  scan scene = scan_table(w->bodies, BODY_COUNT, 480, 0.2);
  size_t kept = 0;
  for (size_t i = 0; i < scene.count; ++i) {
    if (i / scene.width % 8 == 0) scene.points[kept++] = scene.points[i];
  }
  scene.count = kept;
  scene.width = 0;
  assert_parts_and_free(w, &scene, no_motion());
}

static void unaligned_floats_with_unknown_normals(void** state) {
  const world* w = *state;
  enum { STRIDE = 27 };
  /* No spare byte follows the last point, so that a sanitizer sees a read past it. */
  uint8_t* bytes = allocate(STRIDE * w->scene.count - 3, 1);
  for (size_t i = 0; i < w->scene.count; ++i) {
    const vec3 p = w->scene.points[i];
    const float unknown = i % 2 ? NAN : 0;
    const float fields[6] = {unknown, unknown, unknown, (float)p.x, (float)p.y, (float)p.z};
    memcpy(bytes + 1 + STRIDE * i, fields, sizeof fields);
  }
  const spincue_cloud cloud = {.points = bytes + 13,
                               .count = w->scene.count,
                               .stride = STRIDE,
                               .normals = bytes + 1,
                               .normal_stride = STRIDE,
                               .width = w->scene.width};
  const spincue_find_result result = find_parts(w, &cloud);
  assert_parts(w, &result, no_motion());
  free(bytes);
}

static void any_thread_count_gives_the_same_bytes(void** state) {
  const world* w = *state;
  scan shuffled = copy_scan(&w->scene);
  shuffle_scan(&shuffled);
  const spincue_cloud scenes[] = {w->cloud, view_of(&shuffled)};
  size_t size, other_size;
  uint8_t* file = save_model(w->context, w->models[LUMP], &size);
  const int counts[] = {1, 2, 3, 8};
  for (size_t i = 0; i < COUNT_OF(counts); ++i) {
    spincue_context* context = make_context((spincue_context_options){.threads = counts[i]});
    for (size_t k = 0; k < COUNT_OF(scenes); ++k) {
      const uint64_t digest = digest_results(w, context, &scenes[k]);
      assert_int_not_equal(digest, 0);
      assert_int_equal(digest, digest_results(w, w->context, &scenes[k]));
    }
    spincue_model* model = train_mesh(context, &w->shapes[LUMP]);
    uint8_t* other_file = save_model(context, model, &other_size);
    assert_int_equal(other_size, size);
    assert_true(memcmp(other_file, file, size) == 0);
    free(other_file);
    spincue_model_destroy(model);
    spincue_context_destroy(context);
  }
  free(file);
  free_scan(&shuffled);
}

static void a_call_leaves_nothing_to_the_next(void** state) {
  const world* w = *state;
  spincue_context* context = make_context(spincue_context_defaults());
  const uint64_t fresh = digest_results(w, context, &w->cloud);
  scan other = scan_table(w->bodies + 1, 3, 320, 0.5);
  const spincue_cloud cloud = view_of(&other);
  assert_int_not_equal(digest_results(w, context, &cloud), fresh);
  assert_int_equal(digest_results(w, context, &w->cloud), fresh);
  free_scan(&other);
  spincue_context_destroy(context);
}

static void check_instruction_set(const world* w, spincue_isa isa) {
  if (!spincue_isa_supported(isa)) skip();
  world forced = *w;
  forced.context = make_context((spincue_context_options){.isa = isa});
  spincue_model* lump = train_mesh(forced.context, &w->shapes[LUMP]);
  forced.models[LUMP] = lump;
  const spincue_find_result result = find_parts(&forced, &w->cloud);
  assert_parts(w, &result, no_motion());

  spincue_cue_result kept, expected;
  assert_ok(forced.context, spincue_cue(forced.context, w->models, MODEL_COUNT, &w->cloud, nullptr,
                                        nullptr, nullptr, &kept));
  assert_ok(w->context, spincue_cue(w->context, w->models, MODEL_COUNT, &w->cloud, nullptr, nullptr,
                                    nullptr, &expected));
  assert_near((double)kept.kept_count / (double)expected.kept_count, 1, 0.03);
  spincue_model_destroy(lump);
  spincue_context_destroy(forced.context);
}

static void baseline_code(void** state) { check_instruction_set(*state, SPINCUE_ISA_BASELINE); }
static void avx2_code(void** state) { check_instruction_set(*state, SPINCUE_ISA_AVX2); }
static void avx512_code(void** state) { check_instruction_set(*state, SPINCUE_ISA_AVX512); }

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rigid_motion),
      cmocka_unit_test(rigid_motion_that_leaves_the_viewpoint_behind),
      cmocka_unit_test(doubles_at_utm_size),
      cmocka_unit_test(any_unit),
      cmocka_unit_test(shuffled_points),
      cmocka_unit_test(missing_returns_stored_in_other_ways),
      cmocka_unit_test(every_point_repeated),
      cmocka_unit_test(a_million_copies_of_one_point),
      cmocka_unit_test(stray_points_far_away),
      cmocka_unit_test(a_noisy_far_background),
      cmocka_unit_test(merged_stations),
      cmocka_unit_test(lidar_rings),
      cmocka_unit_test(unaligned_floats_with_unknown_normals),
      cmocka_unit_test(any_thread_count_gives_the_same_bytes),
      cmocka_unit_test(a_call_leaves_nothing_to_the_next),
      cmocka_unit_test(baseline_code),
      cmocka_unit_test(avx2_code),
      cmocka_unit_test(avx512_code),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
