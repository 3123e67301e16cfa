/* What callers may hold on to: the structs' layout, and results that they keep. */
#include <string.h>

#include "support/world.h"

/* A compiled caller has these numbers built in. A new field shortens `reserved` by its size. */
static void structs_keep_their_size_and_fields_their_place(void**) {
  if (sizeof(void*) != 8) skip();
#define ASSERT_LAYOUT(type, size, field, offset) \
  assert_int_equal(sizeof(type), size);          \
  assert_int_equal(offsetof(type, field), offset)
  ASSERT_LAYOUT(spincue_context_options, 128, progress_user, 16);
  ASSERT_LAYOUT(spincue_cloud, 256, viewpoint, 56);
  ASSERT_LAYOUT(spincue_faces, 64, count, 16);
  ASSERT_LAYOUT(spincue_symmetry, 64, order, 24);
  ASSERT_LAYOUT(spincue_model_info, 2560, symmetries, 72);
  ASSERT_LAYOUT(spincue_scene_report, 512, serial_milliseconds, 136);
  ASSERT_LAYOUT(spincue_taught_view, 256, part_points, 136);
  ASSERT_LAYOUT(spincue_cut_out_result, 128, part_points, 16);
  ASSERT_LAYOUT(spincue_cue_options, 128, threshold, 4);
  ASSERT_LAYOUT(spincue_cue_result, 768, scene, 8);
  ASSERT_LAYOUT(spincue_instance, 640, score, 136);
  ASSERT_LAYOUT(spincue_rejection, 768, objection, 640);
  ASSERT_LAYOUT(spincue_find_options, 648, min_score, 136);
  ASSERT_LAYOUT(spincue_find_result, 1024, scene, 24);
  ASSERT_LAYOUT(spincue_verify_options, 256, seed, 8);
  ASSERT_LAYOUT(spincue_keypoint, 96, response, 40);
  ASSERT_LAYOUT(spincue_keypoint_options, 128, max_count, 24);
  ASSERT_LAYOUT(spincue_keypoint_result, 128, max_scale, 24);
  ASSERT_LAYOUT(spincue_spin_options, 128, angular, 25);
  ASSERT_LAYOUT(spincue_spin_queries, 384, radii, 264);
  ASSERT_LAYOUT(spincue_spca_options, 128, max_decompositions, 16);
  ASSERT_LAYOUT(spincue_spca_component, 64, decompositions, 32);
  ASSERT_LAYOUT(spincue_words_info, 608, gap, 480);
}

static void find_something_else(const world* w, spincue_context* context) {
  scan other = scan_table(w->bodies + 1, 2, 200, 0.2);
  const spincue_cloud cloud = view_of(&other);
  spincue_find_result result;
  assert_ok(context,
            spincue_find(context, w->models, MODEL_COUNT, &cloud, nullptr, nullptr, &result));
  free_scan(&other);
}

static void a_result_lasts_through_the_next_call(void** state) {
  const world* w = *state;
  const spincue_find_result result = find_parts(w, &w->cloud);
  find_something_else(w, w->context);
  assert_parts(w, &result, no_motion());
}

static void kept_results_outlive_their_context(void** state) {
  const world* w = *state;
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_find_result found;
  assert_ok(context,
            spincue_find(context, w->models, MODEL_COUNT, &w->cloud, nullptr, nullptr, &found));
  spincue_result_memory* found_memory = spincue_result_keep(context);
  float best_scores[MODEL_COUNT];
  memcpy(best_scores, found.best_scores, sizeof best_scores);

  spincue_keypoint_result detected;
  assert_ok(context, spincue_keypoints(context, &w->cloud, nullptr, nullptr, &detected));
  spincue_result_memory* detected_memory = spincue_result_keep(context);
  assert_true(detected.count > 0);
  const spincue_keypoint weakest = detected.keypoints[detected.count - 1];

  for (int i = 0; i < 2; ++i) find_something_else(w, context);
  spincue_context_destroy(context);
  assert_parts(w, &found, no_motion());
  assert_memory_equal(found.best_scores, best_scores, sizeof best_scores);
  assert_memory_equal(detected.keypoints[detected.count - 1].position, weakest.position,
                      sizeof weakest.position);
  spincue_result_memory_destroy(found_memory);
  spincue_result_memory_destroy(detected_memory);
  assert_null(spincue_result_keep(nullptr));
  spincue_result_memory_destroy(nullptr);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(structs_keep_their_size_and_fields_their_place),
      cmocka_unit_test(a_result_lasts_through_the_next_call),
      cmocka_unit_test(kept_results_outlive_their_context)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
