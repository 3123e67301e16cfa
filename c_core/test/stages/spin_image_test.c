/* Against the definition, written out in doubles. test/stages compares with PCL's own class. */
#include "stage_test.h"

/* More points than a group of centres can share, so the largest radius searches alone. */
enum { BINS = 153, POINTS = 5000, CENTRES = 40 };

typedef struct patch {
  vec3 points[POINTS];
  float normals[POINTS][3];
} patch;

/* A wavy sheet 2 across, whose normals are scattered widely enough to meet a support angle. */
static patch* make_patch(pose motion, double scale) {
  patch* made = allocate(1, sizeof *made);
  uint64_t seed = 7;
  for (size_t i = 0; i < POINTS; ++i) {
    const double x = 2 * next_uniform(&seed) - 1;
    const double y = 2 * next_uniform(&seed) - 1;
    made->points[i] = transform(motion, times((vec3){x, y, 0.3 * sin(4 * x) * cos(3 * y)}, scale));
    const double lean = next_normal(&seed);
    const vec3 normal = rotate(motion, unit((vec3){lean, next_normal(&seed), 1}));
    memcpy(made->normals[i], (float[]){(float)normal.x, (float)normal.y, (float)normal.z},
           sizeof made->normals[i]);
  }
  return made;
}

static spincue_cloud view_patch(const patch* sheet, size_t count) {
  spincue_cloud cloud = cloud_of(sheet->points, count);
  cloud.normals = sheet->normals;
  cloud.normal_stride = sizeof sheet->normals[0];
  return cloud;
}

static vec3 normal_at(const patch* sheet, size_t i) {
  return (vec3){sheet->normals[i][0], sheet->normals[i][1], sheet->normals[i][2]};
}

static void add_bilinear(double* image, size_t width, double alpha, double beta, double value) {
  const double a = alpha - floor(alpha), b = beta - floor(beta);
  double* bin = image + (size_t)alpha * (2 * width + 1) + (size_t)beta;
  bin[0] += (1 - a) * (1 - b) * value;
  bin[1] += (1 - a) * b * value;
  bin[2 * width + 1] += a * (1 - b) * value;
  bin[2 * width + 2] += a * b * value;
}

static void assert_defined(const patch* sheet, size_t centre, const spincue_spin_options* options,
                           const float* image) {
  const size_t bins = spincue_spin_bins(options->width);
  double* weights = allocate(2 * bins, sizeof *weights);
  double* angles = weights + bins;
  const double width = options->width;
  const double bin = options->radius / width / (options->radial ? 1 : sqrt(2));
  double total = 0;
  for (size_t i = 0; i < POINTS; ++i) {
    const vec3 offset = subtract(sheet->points[i], sheet->points[centre]);
    const double cosine = fabs(dot(normal_at(sheet, i), normal_at(sheet, centre)));
    if (i == centre || cosine < options->support_angle_cos) continue;
    const double height = dot(offset, normal_at(sheet, centre));
    const double alpha =
        length(options->radial ? offset : cross(offset, normal_at(sheet, centre))) / bin;
    const double beta =
        options->radial ? asin(height / length(offset)) * width * 2 / PI : height / bin;
    if (alpha >= width || fabs(beta) >= width) continue;
    add_bilinear(weights, options->width, alpha, beta + width, 1);
    add_bilinear(angles, options->width, alpha, beta + width, acos(fmin(cosine, 1)));
    ++total;
  }
  for (size_t i = 0; i < bins; ++i) {
    if (!options->angular) assert_near(image[i], weights[i] / total, 1e-5);
    /* A mean over next to no weight is ill-conditioned. */
    if (options->angular && weights[i] > 0.1) assert_near(image[i], angles[i] / weights[i], 2e-4);
  }
  free(weights);
}

static float* spin(spincue_context* context, const patch* sheet, size_t count,
                   const spincue_spin_options* options, const float* radii) {
  const size_t bins = spincue_spin_bins(options->width);
  float* images = allocate(count * bins, sizeof *images);
  const spincue_cloud surface = view_patch(sheet, POINTS);
  const spincue_spin_queries queries = {.centres = view_patch(sheet, count), .radii = radii};
  assert_ok(context, spincue_spin_images(context, &surface, &queries, options, images, bins));
  return images;
}

static void one_neighbour_gives_pcls_values(void** state) {
  const vec3 points[] = {{0, 0, 0}, {0.2, 0, 0.1}};
  const float axis[] = {0, 0, 5};
  const spincue_cloud surface = cloud_of(points, 2);
  const spincue_spin_queries queries = {.centres = cloud_of(points, 1), .axes = axis};
  const spincue_spin_options options = {.radius = 1, .width = 8};
  const double expected[BINS] = {[43] = 0.640404, 0.0968542, [60] = 0.228225, 0.0345166};
  float image[BINS];
  assert_ok(*state, spincue_spin_images(*state, &surface, &queries, &options, image, BINS));
  for (size_t i = 0; i < BINS; ++i) assert_near(image[i], expected[i], 2e-6);
}

static void every_option_follows_the_definition_on_every_instruction_set(void**) {
  static const spincue_spin_options CASES[] = {
      {.radius = 0.4, .width = 8},
      {.radius = 0.4, .width = 1},
      {.radius = 5, .width = 21},
      {.radius = 0.5, .width = 5, .support_angle_cos = 0.6F},
      {.radius = 0.4, .width = 8, .radial = true},
      {.radius = 0.4, .width = 4, .angular = true},
      {.radius = 1.5, .width = 4, .support_angle_cos = 0.3F, .radial = true, .angular = true}};
  patch* sheet = make_patch(no_motion(), 1);
  for (spincue_isa isa = SPINCUE_ISA_BASELINE; isa <= SPINCUE_ISA_AVX512; ++isa) {
    if (!spincue_isa_supported(isa)) continue;
    spincue_context* context = make_context((spincue_context_options){.isa = isa});
    for (size_t c = 0; c < COUNT_OF(CASES); ++c) {
      float* images = spin(context, sheet, CENTRES, &CASES[c], nullptr);
      for (size_t i = 0; i < CENTRES; ++i) {
        assert_defined(sheet, i, &CASES[c], images + i * spincue_spin_bins(CASES[c].width));
      }
      free(images);
    }
    spincue_context_destroy(context);
  }
  free(sheet);
}

static void each_centre_can_have_its_own_radius(void** state) {
  patch* sheet = make_patch(no_motion(), 1);
  const float radii[] = {0.2F, 3, 0.5F, 0, NAN, -1, INFINITY};
  spincue_spin_options options = spincue_spin_defaults();
  float* images = spin(*state, sheet, COUNT_OF(radii), &options, radii);
  for (size_t i = 0; i < COUNT_OF(radii); ++i) {
    options.radius = radii[i];
    if (i < 3) assert_defined(sheet, i, &options, images + i * BINS);
    assert_int_equal(isnan(images[i * BINS + BINS - 1]) != 0, i >= 3);
  }
  free(images);
  free(sheet);
}

static void works_in_any_unit_and_at_map_coordinates(void** state) {
  const double scales[] = {1e-30, 1, 1e30};
  for (size_t s = 0; s < COUNT_OF(scales); ++s) {
    patch* sheet = make_patch(
        make_pose((vec3){1, 2, 3}, 70, times((vec3){5e5, 5e6, 100}, scales[s])), scales[s]);
    const spincue_spin_options options = {.radius = 0.4 * scales[s], .width = 8};
    float* images = spin(*state, sheet, CENTRES, &options, nullptr);
    for (size_t i = 0; i < CENTRES; ++i) assert_defined(sheet, i, &options, images + i * BINS);
    free(images);
    free(sheet);
  }
}

static void threads_change_no_bit(void**) {
  patch* sheet = make_patch(no_motion(), 1);
  const spincue_spin_options options = {.radius = 0.2, .width = 8};
  float* images[2];
  for (int i = 0; i < 2; ++i) {
    spincue_context* context = make_context((spincue_context_options){.threads = 1 + 4 * i});
    images[i] = spin(context, sheet, POINTS, &options, nullptr);
    spincue_context_destroy(context);
  }
  assert_memory_equal(images[0], images[1], sizeof(float) * POINTS * BINS);
  free(images[0]);
  free(images[1]);
  free(sheet);
}

static void a_bad_centre_spoils_only_its_own_image(void** state) {
  patch* sheet = make_patch(no_motion(), 1);
  sheet->points[0].y = NAN;
  sheet->normals[1][0] = NAN;
  memset(sheet->normals[2], 0, sizeof sheet->normals[2]);
  sheet->points[3].z = 50; /* too few neighbours */
  sheet->points[4].x = 1e300;
  const spincue_spin_options options = {
      .radius = 0.4, .width = 8, .support_angle_cos = 0.1F, .min_neighbours = 5};
  float* images = spin(*state, sheet, CENTRES, &options, nullptr);
  for (size_t i = 0; i < CENTRES; ++i) {
    double sum = 0;
    for (size_t bin = 0; bin < BINS; ++bin) {
      assert_int_equal(isnan(images[i * BINS + bin]) != 0, i < 5);
      sum += images[i * BINS + bin];
    }
    if (i >= 5) assert_near(sum, 1, 1e-5);
  }
  free(images);
  free(sheet);
}

static void refuses_bad_options(void** state) {
  spincue_context* context = *state;
  const vec3 point = {1, 2, 3};
  const float axis[] = {0, 0, 1};
  const spincue_cloud surface = cloud_of(&point, 1);
  const spincue_spin_queries queries = {.centres = surface, .axes = axis};
  float image[BINS];
  static const struct {
    spincue_spin_options options;
    const char* words;
  } CASES[] = {{{.width = 8}, "radius"},
               {{.radius = NAN, .width = 8}, "radius"},
               {{.radius = 1}, "width"},
               {{.radius = 1, .width = UINT32_MAX}, "width"},
               {{.radius = 1, .width = 9}, "stride"},
               {{.radius = 1, .width = 8, .support_angle_cos = 2}, "cosine"},
               {{.radius = 1, .width = 8, .angular = true}, "normals"}};
  for (size_t i = 0; i < COUNT_OF(CASES); ++i) {
    assert_refused(context,
                   spincue_spin_images(context, &surface, &queries, &CASES[i].options, image, BINS),
                   CASES[i].words);
  }
  assert_refused(context, spincue_spin_images(context, &surface, nullptr, nullptr, image, BINS),
                 "null");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_neighbour_gives_pcls_values),
      cmocka_unit_test(every_option_follows_the_definition_on_every_instruction_set),
      cmocka_unit_test(each_centre_can_have_its_own_radius),
      cmocka_unit_test(works_in_any_unit_and_at_map_coordinates),
      cmocka_unit_test(threads_change_no_bit),
      cmocka_unit_test(a_bad_centre_spoils_only_its_own_image),
      cmocka_unit_test(refuses_bad_options),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
