/* Gaussian bumps on a sheet. Integrating the kernel over a low one of width s and height h puts the
 * response's peak at a scale of 0.65 s, where it is 0.37 h / s. */
#include "stage_test.h"

enum { SIDE = 220, POINTS = SIDE * SIDE };

typedef struct bump {
  double x, y, width, height;
} bump;

/* Strongest first; the second is a dent. */
static const bump BUMPS[] = {
    {45, 50, 5, 3.5}, {160, 45, 8, -4.8}, {55, 155, 12, 6}, {150, 145, 17, 6.8}};

static double bumps(double x, double y) {
  double z = 0;
  for (size_t i = 0; i < COUNT_OF(BUMPS); ++i) {
    const double distance = hypot(x - BUMPS[i].x, y - BUMPS[i].y) / BUMPS[i].width;
    z += BUMPS[i].height * exp(-distance * distance / 2);
  }
  return z;
}

static double plane(double x, double y) { return 0.3 * x - 0.2 * y; }
static double holed_plane(double x, double y) {
  return hypot(x - 100, y - 90) < 15 || x + y > 330 ? NAN : 0;
}
static double ridges(double x, double y) { return 4 * sin(0.15 * x + 0.1 * y); }
static double step(double x, double y) { return 2 * x + y > 300 ? 40 : 0; }

/* Points about 1 apart. */
static vec3* make_sheet(double (*height)(double, double), double noise) {
  vec3* points = allocate(POINTS, sizeof *points);
  uint64_t seed = 3;
  for (size_t i = 0; i < POINTS; ++i) {
    const size_t row = i / SIDE;
    const double x = (double)(i % SIDE) + 0.5 * next_uniform(&seed);
    const double y = (double)row + 0.5 * next_uniform(&seed);
    points[i] = (vec3){x, y, height(x, y) + noise * next_normal(&seed)};
  }
  return points;
}

static spincue_keypoint_result detect(spincue_context* context, const vec3* points, size_t count,
                                      const spincue_keypoint_options* options) {
  const spincue_cloud cloud = cloud_of(points, count);
  spincue_keypoint_result result;
  assert_ok(context, spincue_keypoints(context, &cloud, nullptr, options, &result));
  return result;
}

static vec3 position_of(const spincue_keypoint* keypoint) {
  return (vec3){keypoint->position[0], keypoint->position[1], keypoint->position[2]};
}

static void assert_bumps(const spincue_keypoint_result* result, const vec3* points, pose motion,
                         double scale) {
  assert_int_equal(result->count, COUNT_OF(BUMPS));
  for (size_t i = 0; i < COUNT_OF(BUMPS); ++i) {
    const spincue_keypoint* keypoint = &result->keypoints[i];
    const vec3 top =
        transform(motion, times((vec3){BUMPS[i].x, BUMPS[i].y, BUMPS[i].height}, scale));
    assert_between(length(subtract(position_of(keypoint), top)) / scale, 0, 0.15 * BUMPS[i].width);
    assert_between(length(subtract(points[keypoint->index], position_of(keypoint))) / scale, 0,
                   1.2);
    assert_near(keypoint->scale / scale / BUMPS[i].width, 0.65, 0.08);
    assert_near(keypoint->response * BUMPS[i].width / fabs(BUMPS[i].height), 0.37, 0.05);
  }
}

static void finds_bumps_at_proportional_scales_on_every_instruction_set(void**) {
  vec3* points = make_sheet(bumps, 0.02);
  for (spincue_isa isa = SPINCUE_ISA_BASELINE; isa <= SPINCUE_ISA_AVX512; ++isa) {
    if (!spincue_isa_supported(isa)) continue;
    spincue_context* context = make_context((spincue_context_options){.isa = isa});
    const spincue_keypoint_result result = detect(context, points, POINTS, nullptr);
    assert_bumps(&result, points, no_motion(), 1);
    spincue_context_destroy(context);
  }
  free(points);
}

static void keypoints_move_and_scale_with_the_cloud(void** state) {
  const double scales[] = {1, 1e-3, 25.4, 1e-3, 7};
  uint64_t seed = 5;
  for (size_t s = 0; s < COUNT_OF(scales); ++s) {
    const vec3 shift = s < 3 ? (vec3){3, -20, 100} : (vec3){5e5, 5e6, 0};
    const pose motion =
        make_pose((vec3){1, next_normal(&seed), 1}, 360 * next_uniform(&seed), shift);
    vec3* points = make_sheet(bumps, 0.02);
    for (size_t i = 0; i < POINTS; ++i) points[i] = transform(motion, times(points[i], scales[s]));
    const spincue_keypoint_result result = detect(*state, points, POINTS, nullptr);
    assert_bumps(&result, points, motion, scales[s]);
    free(points);
  }
}

static void order_strays_and_missing_returns_do_not_matter(void** state) {
  vec3* sheet = make_sheet(bumps, 0.02);
  vec3* points = allocate(2 * POINTS, sizeof *points);
  for (size_t i = 0; i < POINTS; ++i) {
    points[2 * i] = sheet[i * 7919 % POINTS];
    if (i % 3 == 0) points[2 * i + 1].y = NAN;
  }
  points[1] = (vec3){1e7, 0, 0};
  points[3] = (vec3){0, -1e300, INFINITY};
  const spincue_keypoint_result result = detect(*state, points, 2 * POINTS, nullptr);
  assert_bumps(&result, points, no_motion(), 1);
  free(points);
  free(sheet);
}

static void repeated_points_do_not_matter(void** state) {
  enum { COPIES = 3, OF_ONE_POINT = 1000000 };
  vec3* sheet = make_sheet(bumps, 0.02);
  const double min_scale = detect(*state, sheet, POINTS, nullptr).min_scale;
  vec3* points = allocate(COPIES * POINTS + OF_ONE_POINT, sizeof *points);
  for (size_t i = 0; i < COPIES * POINTS + OF_ONE_POINT; ++i) {
    points[i] = sheet[i < COPIES * POINTS ? i % POINTS : 0];
  }
  const spincue_keypoint_result result = detect(*state, points, COPIES * POINTS, nullptr);
  assert_bumps(&result, points, no_motion(), 1);
  assert_near(result.min_scale / min_scale, 1, 0.1);
  assert_near(detect(*state, points, COPIES * POINTS + OF_ONE_POINT, nullptr).min_scale / min_scale,
              1, 0.1);
  free(points);
  free(sheet);
}

static void finds_none_on_planes_borders_ridges_or_steps(void** state) {
  double (*const shapes[])(double, double) = {plane, holed_plane, ridges, step};
  for (size_t shape = 0; shape < COUNT_OF(shapes); ++shape) {
    const double noises[] = {0, 0.1, 0.5};
    for (size_t noise = 0; noise < (shapes[shape] == ridges ? 1 : COUNT_OF(noises)); ++noise) {
      vec3* points = make_sheet(shapes[shape], noises[noise]);
      const size_t count = detect(*state, points, POINTS, nullptr).count;
      if (count != 0) fail_msg("%zu keypoints on shape %zu, noise %g", count, shape, noises[noise]);
      free(points);
    }
  }
}

static void without_a_margin_noise_gives_keypoints(void** state) {
  vec3* points = make_sheet(plane, 0.5);
  spincue_keypoint_options options = spincue_keypoint_defaults();
  options.min_response = 0.05F; /* low enough that only the margin keeps noise out */
  assert_int_equal(detect(*state, points, POINTS, &options).count, 0);
  options.noise_margin = 0;
  assert_in_range(detect(*state, points, POINTS, &options).count, 20, POINTS / 20);
  free(points);
}

static void options_choose_among_the_keypoints(void** state) {
  vec3* points = make_sheet(bumps, 0.02);
  const spincue_keypoint_options middling = {
      .min_scale = 3.6, .max_scale = 8.2, .min_response = 0.03F};
  spincue_keypoint_result result = detect(*state, points, POINTS, &middling);
  assert_int_equal(result.count, 2);
  assert_near(result.keypoints[0].position[0], BUMPS[1].x, 1);
  assert_near(result.keypoints[1].position[0], BUMPS[2].x, 1);

  result = detect(*state, points, POINTS,
                  &(spincue_keypoint_options){.min_response = 0.03F, .max_count = 1});
  assert_int_equal(result.count, 1);
  assert_near(result.keypoints[0].position[0], BUMPS[0].x, 1);
  assert_int_equal(
      detect(*state, points, POINTS, &(spincue_keypoint_options){.min_response = 1}).count, 0);

  const vec3 places[] = {{100, 100, 0}, {BUMPS[2].x + 3, BUMPS[2].y, BUMPS[2].height}};
  const spincue_cloud surface = cloud_of(points, POINTS);
  const spincue_cloud candidates = cloud_of(places, 2);
  assert_ok(*state, spincue_keypoints(*state, &surface, &candidates, nullptr, &result));
  assert_int_equal(result.count, 1);
  assert_int_equal(result.keypoints[0].index, 1);
  free(points);
}

static double rough(double x, double y) { return 2 * sin(0.3 * x + sin(0.11 * y)) * sin(0.25 * y); }

static void threads_change_no_bit(void**) {
  vec3* points = make_sheet(rough, 0.1);
  spincue_context* one = make_context((spincue_context_options){.threads = 1});
  spincue_context* five = make_context((spincue_context_options){.threads = 5});
  const spincue_keypoint_result first = detect(one, points, POINTS, nullptr);
  const spincue_keypoint_result second = detect(five, points, POINTS, nullptr);
  assert_in_range(first.count, 200, 500);
  assert_int_equal(first.count, second.count);
  for (size_t i = 0; i < first.count; ++i) {
    assert_memory_equal(&first.keypoints[i], &second.keypoints[i],
                        offsetof(spincue_keypoint, response) + sizeof(float));
  }
  spincue_context_destroy(one);
  spincue_context_destroy(five);
  free(points);
}

static void degenerate_clouds_have_none_and_bad_options_are_refused(void** state) {
  spincue_context* context = *state;
  vec3* points = allocate(POINTS, sizeof *points);
  assert_int_equal(detect(context, points, 0, nullptr).count, 0);
  assert_int_equal(detect(context, points, POINTS, nullptr).count, 0);
  for (size_t i = 0; i < POINTS; ++i) points[i] = (vec3){1, 2, 3};
  assert_int_equal(detect(context, points, POINTS, nullptr).count, 0);
  for (size_t i = 0; i < POINTS; ++i) points[i].x = (double)i;
  assert_int_equal(detect(context, points, POINTS, nullptr).count, 0);
  assert_int_equal(
      detect(context, points, 99, &(spincue_keypoint_options){.min_scale = 1e-300}).count, 0);
  assert_int_equal(
      detect(context, points, 99, &(spincue_keypoint_options){.max_scale = 1e300}).count, 0);

  const spincue_cloud cloud = cloud_of(points, 99);
  const spincue_keypoint_options bad[] = {{.min_scale = -1},
                                          {.max_scale = NAN},
                                          {.min_scale = 2, .max_scale = 1},
                                          {.min_scale = 1, .max_scale = 1e9},
                                          {.min_response = NAN},
                                          {.noise_margin = -1}};
  spincue_keypoint_result result;
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    assert_refused(context, spincue_keypoints(context, &cloud, nullptr, &bad[i], &result), "must");
  }
  assert_refused(context, spincue_keypoints(context, &cloud, nullptr, nullptr, nullptr), "null");
  free(points);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_bumps_at_proportional_scales_on_every_instruction_set),
      cmocka_unit_test(keypoints_move_and_scale_with_the_cloud),
      cmocka_unit_test(order_strays_and_missing_returns_do_not_matter),
      cmocka_unit_test(repeated_points_do_not_matter),
      cmocka_unit_test(finds_none_on_planes_borders_ridges_or_steps),
      cmocka_unit_test(without_a_margin_noise_gives_keypoints),
      cmocka_unit_test(options_choose_among_the_keypoints),
      cmocka_unit_test(threads_change_no_bit),
      cmocka_unit_test(degenerate_clouds_have_none_and_bad_options_are_refused),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
