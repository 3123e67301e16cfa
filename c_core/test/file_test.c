/* Saving and loading .cue files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/model_file.h"
#include "support/world.h"

static void assert_refused(const world* w, const uint8_t* bytes, size_t size,
                           spincue_status expected) {
  spincue_model* model = nullptr;
  assert_int_equal(spincue_model_load(w->context, bytes, size, &model), expected);
  assert_null(model);
  assert_string_not_equal(spincue_context_message(w->context), "");
}

static void a_loaded_model_is_the_saved_one(void** state) {
  const world* w = *state;
  world reloaded = *w;
  for (int i = 0; i < MODEL_COUNT; ++i) {
    size_t size, size_again;
    uint8_t* file = save_model(w->context, w->models[i], &size);
    /* From an odd address, and freed before the model is used. */
    uint8_t* shifted = allocate(size, 1);
    memcpy(shifted + 1, file, size);
    spincue_model* model = nullptr;
    assert_ok(w->context, spincue_model_load(w->context, shifted + 1, size, &model));
    free(shifted);
    uint8_t* again = save_model(w->context, model, &size_again);
    assert_int_equal(size_again, size);
    assert_true(memcmp(again, file, size) == 0);
    reloaded.models[i] = model;
    free(again);
    free(file);
  }
  const uint64_t trained = digest_results(w, w->context, &w->cloud);
  assert_int_not_equal(trained, 0);
  assert_int_equal(digest_results(&reloaded, w->context, &w->cloud), trained);
  for (int i = 0; i < MODEL_COUNT; ++i) spincue_model_destroy((spincue_model*)reloaded.models[i]);
}

static void saving_writes_every_byte_and_ends_in_the_checksum(void** state) {
  const world* w = *state;
  size_t size;
  uint8_t* file = save_model(w->context, w->models[LUMP], &size);
  uint8_t* dirty = memset(allocate(size, 1), 0xff, size);
  assert_ok(w->context, spincue_model_save(w->context, w->models[LUMP], dirty, size));
  seal_model_file(file, size);
  assert_true(memcmp(dirty, file, size) == 0);
  free(dirty);
  free(file);
}

static void a_file_of_another_length_is_refused(void** state) {
  const world* w = *state;
  size_t size;
  uint8_t* file = save_model(w->context, w->models[LUMP], &size);
  for (size_t length = 0; length < size; length += 1 + length / 16) {
    uint8_t* cut = memcpy(allocate(length, 1), file, length);
    assert_refused(w, cut, length, SPINCUE_BAD_FILE);
    if (length >= 16) {
      seal_model_file(cut, length);
      assert_refused(w, cut, length, SPINCUE_BAD_FILE);
    }
    free(cut);
  }
  assert_refused(w, file, size - 1, SPINCUE_BAD_FILE);
  assert_refused(w, file, size + 1, SPINCUE_BAD_FILE); /* allocate() leaves a spare item */
  free(file);
}

static void a_flipped_bit_is_refused(void** state) {
  const world* w = *state;
  size_t size;
  uint8_t* file = save_model(w->context, w->models[LUMP], &size);
  for (size_t step = 0; step < size; step += 1 + step / 16) {
    const size_t places[] = {step, size - 1 - step};
    for (size_t i = 0; i < COUNT_OF(places); ++i) {
      /* A larger version cannot be told from a later release's file. */
      if (places[i] - MODEL_FILE_VERSION_OFFSET < sizeof(uint32_t)) continue;
      file[places[i]] ^= 1U << (step % 8);
      assert_refused(w, file, size, SPINCUE_BAD_FILE);
      file[places[i]] ^= 1U << (step % 8);
    }
  }
  free(file);
}

static void a_later_version_is_named_as_such(void** state) {
  const world* w = *state;
  size_t size;
  uint8_t* file = save_model(w->context, w->models[LUMP], &size);
  ++file[MODEL_FILE_VERSION_OFFSET];
  seal_model_file(file, size);
  assert_refused(w, file, size, SPINCUE_NEWER_FILE);
  free(file);
}

static void other_kinds_of_file_are_refused(void** state) {
  static const uint8_t PLY[256] = "ply\nformat ascii 1.0\nelement vertex 0\nend_header\n";
  static const uint8_t ZEROS[4096] = {};
  assert_refused(*state, PLY, sizeof PLY, SPINCUE_BAD_FILE);
  assert_refused(*state, ZEROS, sizeof ZEROS, SPINCUE_BAD_FILE);
}

/* The lump as the first release saved it, less the cache. Never regenerate this file: every later
 * release must open it. */
static void a_version_1_file_opens_and_finds_its_part(void** state) {
  const world* w = *state;
  enum { MOST_BYTES = 1 << 20 };
  uint8_t* bytes = allocate(MOST_BYTES, 1);
  FILE* file = fopen(VERSION_1_FILE, "rb");
  if (!file) abort();
  const size_t size = fread(bytes, 1, MOST_BYTES, file);
  fclose(file);
  spincue_model* model = nullptr;
  assert_ok(w->context, spincue_model_load(w->context, bytes, size, &model));
  world reloaded = *w;
  reloaded.models[LUMP] = model;
  const spincue_find_result result = find_parts(&reloaded, &w->cloud);
  assert_parts(w, &result, no_motion());
  spincue_model_destroy(model);
  free(bytes);
}

static void a_file_from_another_recipe_is_rebuilt_from_its_mesh(void** state) {
  const world* w = *state;
  enum { RECIPE_OFFSET = 12, POINT_COUNT_OFFSET = 48, SURFACE_OFFSET = 64 };
  size_t size;
  uint8_t* file = save_model(w->context, w->models[STEPS], &size);
  uint32_t points = 0;
  memcpy(&points, file + POINT_COUNT_OFFSET, sizeof points);
  memset(file + RECIPE_OFFSET, 0, sizeof(uint32_t));
  /* A flattened surface would find nothing. */
  memset(file + SURFACE_OFFSET, 0, points * sizeof(float));
  seal_model_file(file, size);
  spincue_model* model = nullptr;
  assert_ok(w->context, spincue_model_load(w->context, file, size, &model));
  world reloaded = *w;
  reloaded.models[STEPS] = model;
  const spincue_find_result result = find_parts(&reloaded, &w->cloud);
  assert_parts(w, &result, no_motion());
  spincue_model_destroy(model);
  free(file);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loaded_model_is_the_saved_one),
      cmocka_unit_test(saving_writes_every_byte_and_ends_in_the_checksum),
      cmocka_unit_test(a_file_of_another_length_is_refused),
      cmocka_unit_test(a_flipped_bit_is_refused),
      cmocka_unit_test(a_later_version_is_named_as_such),
      cmocka_unit_test(other_kinds_of_file_are_refused),
      cmocka_unit_test(a_file_from_another_recipe_is_rebuilt_from_its_mesh),
      cmocka_unit_test(a_version_1_file_opens_and_finds_its_part),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
