/* Bad arguments and every kind of option value. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/calls.h"

#define assert_invalid(call) assert_int_equal(call, SPINCUE_INVALID_ARGUMENT)

static void context_options(void** state) {
  const world* w = *state;
  const spincue_context_options bad[] = {{.threads = -1},
                                         {.threads = INT_MIN},
                                         {.threads = SPINCUE_MAX_THREADS + 1},
                                         {.isa = (spincue_isa)-1},
                                         {.isa = SPINCUE_ISA_AVX512 + 1}};
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    spincue_context* context = w->context;
    assert_invalid(spincue_context_create(&bad[i], &context));
    assert_null(context);
  }
  assert_invalid(spincue_context_create(nullptr, nullptr));

  spincue_context* most = make_context((spincue_context_options){.threads = SPINCUE_MAX_THREADS});
  assert_int_equal(digest_results(w, most, &w->cloud), digest_results(w, w->context, &w->cloud));
  spincue_context_destroy(most);
}

static void names_exist_for_any_value(void**) {
  for (int i = -1; i <= SPINCUE_CANCELLED + 1; ++i) {
    assert_int_equal(strcmp(spincue_status_name((spincue_status)i), "unknown") != 0,
                     i >= 0 && i <= SPINCUE_CANCELLED);
    assert_int_equal(strcmp(spincue_stage_name((spincue_stage)i), "unknown") != 0,
                     i >= 0 && i < SPINCUE_STAGE_COUNT);
    assert_non_null(spincue_isa_name((spincue_isa)i));
  }
}

static void null_pointers(void** state) {
  const world* w = *state;
  spincue_context* c = w->context;
  for (size_t i = 0; i < CALL_COUNT; ++i) assert_invalid(CALLS[i].run(w, nullptr, &w->cloud));

  const spincue_model* lump = w->models[LUMP];
  spincue_model* made = nullptr;
  uint8_t bytes[64] = {};
  spincue_instance hypothesis = {};
  assert_invalid(spincue_model_train(c, &w->cloud, nullptr, 0, nullptr));
  assert_invalid(spincue_model_train(c, &w->cloud, nullptr, 1, &made));
  assert_invalid(spincue_model_scale(c, nullptr, 2, &made));
  assert_invalid(spincue_model_scale(c, lump, 2, nullptr));
  assert_invalid(spincue_model_save(c, nullptr, bytes, sizeof bytes));
  assert_invalid(spincue_model_save(c, lump, nullptr, spincue_model_saved_size(lump)));
  assert_invalid(spincue_model_save(c, lump, bytes, sizeof bytes));
  assert_invalid(spincue_model_load(c, nullptr, sizeof bytes, &made));
  assert_invalid(spincue_model_load(c, bytes, sizeof bytes, nullptr));
  assert_invalid(spincue_find(c, &lump, 1, &w->cloud, nullptr, nullptr, nullptr));
  assert_invalid(spincue_scene_describe(c, &w->cloud, nullptr));
  assert_invalid(spincue_verify_poses(c, &lump, 1, &w->cloud, nullptr, nullptr, 1, bytes));
  assert_invalid(spincue_verify_poses(c, &lump, 1, &w->cloud, nullptr, &hypothesis, 1, nullptr));
  assert_invalid(spincue_verify_clouds(c, &w->cloud, nullptr, nullptr, 1, nullptr, bytes));
  assert_invalid(spincue_verify_clouds(c, &w->cloud, nullptr, &w->cloud, 1, nullptr, nullptr));
  assert_null(made);

  assert_int_equal(spincue_model_saved_size(nullptr), 0);
  assert_int_equal(spincue_model_describe(nullptr).surface_points, 0);
  assert_non_null(spincue_context_message(nullptr));
  spincue_model_surface(nullptr, nullptr, nullptr, nullptr);
  spincue_model_destroy(nullptr);
  spincue_context_destroy(nullptr);
}

static void assert_each_call_refuses(const world* w, const spincue_cloud* cloud,
                                     spincue_status expected) {
  for (size_t i = 0; i < CALL_COUNT; ++i) {
    if (!CALLS[i].reads_cloud) continue;
    const spincue_status status = CALLS[i].run(w, w->context, cloud);
    if (status != expected) fail_msg("%s: %s", CALLS[i].name, spincue_status_name(status));
    assert_int_not_equal(strlen(spincue_context_message(w->context)), 0);
  }
}

static void malformed_clouds(void** state) {
  const world* w = *state;
  assert_each_call_refuses(w, nullptr, SPINCUE_INVALID_ARGUMENT);
  spincue_cloud bad[6];
  for (size_t i = 0; i < COUNT_OF(bad); ++i) bad[i] = w->cloud;
  bad[0].points = nullptr;
  bad[1].stride = 0;
  bad[2].stride = sizeof(vec3) - 1;
  bad[3].scalar = SPINCUE_FLOAT64 + 1;
  bad[4].normals = w->cloud.points;
  bad[4].normal_stride = 3 * sizeof(float) - 1;
  bad[5].stride = SIZE_MAX / 2;
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    assert_each_call_refuses(w, &bad[i], SPINCUE_INVALID_ARGUMENT);
  }
}

static void counts_past_the_limits(void** state) {
  const world* w = *state;
  const spincue_cloud huge = cloud_of(w->scene.points, (size_t)SPINCUE_MAX_POINTS + 1);
  assert_each_call_refuses(w, &huge, SPINCUE_TOO_LARGE);
  spincue_model* made = nullptr;
  assert_int_equal(spincue_model_train(w->context, &w->cloud, w->shapes[LUMP].triangles,
                                       (size_t)SPINCUE_MAX_POINTS + 1, &made),
                   SPINCUE_TOO_LARGE);
}

static void an_odd_width_or_viewpoint_is_refused_or_harmless(void** state) {
  const world* w = *state;
  spincue_cloud odd[7];
  for (size_t i = 0; i < COUNT_OF(odd); ++i) odd[i] = w->cloud;
  odd[0].width = 1;
  odd[1].width = 7;
  odd[2].width = w->cloud.count / w->cloud.width; /* the height */
  odd[3].width = w->cloud.count;
  odd[4].width = SIZE_MAX;
  odd[5].viewpoint[1] = NAN;
  odd[6].viewpoint[2] = DBL_MAX;
  for (size_t i = 0; i < COUNT_OF(odd); ++i) {
    spincue_find_result result;
    const spincue_status status =
        spincue_find(w->context, w->models, MODEL_COUNT, &odd[i], nullptr, nullptr, &result);
    if (status == SPINCUE_INVALID_ARGUMENT) continue;
    assert_ok(w->context, status);
    assert_parts(w, &result, no_motion());
  }
}

static void assert_models_refused(const world* w, const spincue_model* const* models, size_t count,
                                  spincue_status expected) {
  spincue_context* c = w->context;
  spincue_find_result result;
  spincue_instance hypothesis = {.scene_from_model = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
  uint8_t accepted;
  assert_int_equal(spincue_cue(c, models, count, &w->cloud, nullptr, nullptr, nullptr, nullptr),
                   expected);
  assert_int_equal(spincue_find(c, models, count, &w->cloud, nullptr, nullptr, &result), expected);
  assert_int_equal(
      spincue_verify_poses(c, models, count, &w->cloud, nullptr, &hypothesis, 1, &accepted),
      expected);
}

static void lists_of_models(void** state) {
  const world* w = *state;
  const spincue_model* models[SPINCUE_MAX_MODELS + 1];
  for (size_t i = 0; i < COUNT_OF(models); ++i) models[i] = w->models[LUMP];
  assert_models_refused(w, models, COUNT_OF(models), SPINCUE_TOO_LARGE);
  assert_models_refused(w, models, 0, SPINCUE_INVALID_ARGUMENT);
  assert_models_refused(w, nullptr, 1, SPINCUE_INVALID_ARGUMENT);
  models[1] = nullptr;
  assert_models_refused(w, models, 2, SPINCUE_INVALID_ARGUMENT);
}

static void thresholds_and_scores(void** state) {
  const world* w = *state;
  spincue_context* c = w->context;
  scan scene = small_scan(w);
  const spincue_cloud cloud = view_of(&scene);
  const float values[] = {0, FLT_TRUE_MIN, 1, -FLT_MIN, 1 + FLT_EPSILON, NAN, INFINITY, -INFINITY};
  for (size_t i = 0; i < COUNT_OF(values); ++i) {
    const spincue_status expected = i < 3 ? SPINCUE_OK : SPINCUE_INVALID_ARGUMENT;
    spincue_find_options find = spincue_find_defaults();
    spincue_find_result result;
    find.cue.threshold = values[i];
    assert_int_equal(spincue_cue(c, w->models, 1, &cloud, &find.cue, nullptr, nullptr, nullptr),
                     expected);
    assert_int_equal(spincue_find(c, w->models, 1, &cloud, &find, nullptr, &result), expected);
    find = spincue_find_defaults();
    find.min_score = values[i];
    assert_int_equal(spincue_find(c, w->models, 1, &cloud, &find, nullptr, &result), expected);

    const spincue_verify_options verify = {.min_score = values[i], .seed = UINT64_MAX};
    spincue_instance truth = {.model = LUMP};
    memcpy(truth.scene_from_model, &w->bodies[0].scene_from_model, sizeof(pose));
    uint8_t accepted;
    assert_int_equal(spincue_verify_poses(c, w->models, 1, &cloud, &verify, &truth, 1, &accepted),
                     expected);
    assert_int_equal(spincue_verify_clouds(c, &cloud, &verify, &cloud, 1, nullptr, &accepted),
                     expected);
  }
  free_scan(&scene);
}

static void unknown_classifier(void** state) {
  const world* w = *state;
  spincue_find_options options = spincue_find_defaults();
  options.cue.classifier = SPINCUE_CLASSIFIER_PAPER + 1;
  spincue_find_result result;
  assert_invalid(
      spincue_cue(w->context, w->models, 1, &w->cloud, &options.cue, nullptr, nullptr, nullptr));
  assert_invalid(spincue_find(w->context, w->models, 1, &w->cloud, &options, nullptr, &result));
}

static void scale_factors(void** state) {
  const world* w = *state;
  const double factors[] = {0, -1, NAN, INFINITY, DBL_MAX, DBL_TRUE_MIN};
  for (size_t i = 0; i < COUNT_OF(factors); ++i) {
    spincue_model* scaled = nullptr;
    assert_invalid(spincue_model_scale(w->context, w->models[LUMP], factors[i], &scaled));
    assert_null(scaled);
  }
}

static void malformed_hypotheses(void** state) {
  const world* w = *state;
  spincue_instance bad[4] = {};
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    memcpy(bad[i].scene_from_model, &w->bodies[0].scene_from_model, sizeof(pose));
  }
  bad[0].model = MODEL_COUNT;
  bad[1].scene_from_model[0] = NAN;
  bad[2].scene_from_model[3] = INFINITY;
  bad[3].scene_from_model[3] = 1e300;
  for (size_t i = 0; i < COUNT_OF(bad); ++i) {
    uint8_t accepted = 1;
    const spincue_status status = spincue_verify_poses(w->context, w->models, MODEL_COUNT,
                                                       &w->cloud, nullptr, &bad[i], 1, &accepted);
    assert_true(status == SPINCUE_INVALID_ARGUMENT || (i > 0 && status == SPINCUE_OK && !accepted));
  }
}

static void a_success_clears_the_message(void** state) {
  const world* w = *state;
  assert_invalid(
      spincue_cue(w->context, nullptr, 1, &w->cloud, nullptr, nullptr, nullptr, nullptr));
  assert_string_not_equal(spincue_context_message(w->context), "");
  find_parts(w, &w->cloud);
  assert_string_equal(spincue_context_message(w->context), "");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(context_options),
      cmocka_unit_test(names_exist_for_any_value),
      cmocka_unit_test(null_pointers),
      cmocka_unit_test(malformed_clouds),
      cmocka_unit_test(counts_past_the_limits),
      cmocka_unit_test(an_odd_width_or_viewpoint_is_refused_or_harmless),
      cmocka_unit_test(lists_of_models),
      cmocka_unit_test(thresholds_and_scores),
      cmocka_unit_test(unknown_classifier),
      cmocka_unit_test(scale_factors),
      cmocka_unit_test(malformed_hypotheses),
      cmocka_unit_test(a_success_clears_the_message),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
