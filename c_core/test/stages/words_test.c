/* A model's words, against spin images that the test takes of its training views. */
#include "stage_test.h"

enum { BINS = 153, WORDS = SPINCUE_WORD_COUNT, VIEWS = 64, CENTRES = 400 };

/* Each view's share of each word, from other centres than training used. */
static void count_words(spincue_context* context, const spincue_model* model,
                        double shares[VIEWS][WORDS]) {
  const size_t count = spincue_model_describe(model).surface_points;
  vec3* points = allocate(2 * count, sizeof *points);
  float (*normals)[3] = allocate(2 * count, sizeof *normals);
  uint64_t* views = allocate(count, sizeof *views);
  float* images = allocate(CENTRES * BINS, sizeof *images);
  spincue_model_surface(model, &points->x, normals[0], views);
  const spincue_spin_options options = spincue_model_words(model).spin;
  for (int view = 0; view < VIEWS; ++view) {
    spincue_cloud seen = cloud_of(points + count, 0);
    seen.normals = normals + count;
    seen.normal_stride = sizeof *normals;
    for (size_t step = 0; step < count; ++step) {
      const size_t i = (CENTRES + step) % count;
      if (!(views[i] >> view & 1)) continue;
      points[count + seen.count] = points[i];
      memcpy(normals[count + seen.count++], normals[i], sizeof *normals);
    }
    spincue_spin_queries queries = {.centres = seen};
    queries.centres.count = CENTRES;
    uint8_t words[CENTRES];
    assert_ok(context, spincue_spin_images(context, &seen, &queries, &options, images, BINS));
    assert_ok(context, spincue_assign_words(context, model, images, BINS, CENTRES, words));
    for (size_t i = 0; i < CENTRES; ++i) {
      if (words[i] != SPINCUE_NO_WORD) shares[view][words[i]] += 1.0 / CENTRES;
    }
  }
  free(images);
  free(views);
  free(normals);
  free(points);
}

static void kept_words_vary_most_between_views(void** state) {
  mesh shape = make_lump();
  spincue_model* model = train_mesh(*state, &shape);
  const spincue_words_info info = spincue_model_words(model);
  assert_in_range(info.kept_count, 8, WORDS - 8);
  assert_between(info.gap, 0, 0.1);

  double shares[VIEWS][WORDS] = {};
  count_words(*state, model, shares);
  double variances[2] = {0, 0}; /* of the words dropped and kept */
  double frequency_error = 0;
  for (size_t word = 0; word < WORDS; ++word) {
    double mean = 0;
    for (int view = 0; view < VIEWS; ++view) mean += shares[view][word] / VIEWS;
    for (int view = 0; view < VIEWS; ++view)
      variances[info.kept[word]] += pow(shares[view][word] - mean, 2);
    frequency_error += fabs(mean - info.frequency[word]);
  }
  const double kept_share = variances[1] / (variances[0] + variances[1]);
  assert_between(frequency_error, 0, 0.3);
  assert_between(kept_share, (double)info.kept_count / WORDS + 0.1, 1);
  assert_near(kept_share, info.variance_share, 0.15);
  spincue_model_destroy(model);
  free_mesh(&shape);
}

static void lengths_scale_with_the_model(void** state) {
  mesh shape = make_sphere(50);
  spincue_model* model = train_mesh(*state, &shape);
  spincue_model* small = nullptr;
  assert_ok(*state, spincue_model_scale(*state, model, 0.001, &small));
  assert_near(spincue_model_words(model).spin.radius, 28, 0.7);
  assert_near(spincue_model_words(small).spin.radius, 0.028, 0.0007);
  assert_near(spincue_keypoint_model_defaults(small).max_scale /
                  spincue_keypoint_model_defaults(model).max_scale,
              0.001, 1e-9);
  /* Even a part that looks the same from all sides keeps some words. */
  assert_in_range(spincue_model_words(model).kept_count, 2, WORDS);

  float images[3][BINS] = {{1}, {NAN}, {-1}};
  uint8_t words[3];
  assert_ok(*state, spincue_assign_words(*state, model, images[0], BINS, 3, words));
  assert_in_range(words[0], 0, WORDS - 1);
  assert_int_equal(words[1], SPINCUE_NO_WORD);
  assert_int_equal(words[2], SPINCUE_NO_WORD);
  assert_refused(*state, spincue_assign_words(*state, model, images[0], BINS - 1, 3, words),
                 "stride");
  assert_refused(*state, spincue_assign_words(*state, nullptr, images[0], BINS, 3, words), "null");
  spincue_model_destroy(small);
  spincue_model_destroy(model);
  free_mesh(&shape);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(kept_words_vary_most_between_views),
      cmocka_unit_test(lengths_scale_with_the_model),
  };
  return cmocka_run_group_tests(tests, open_context, close_context);
}
