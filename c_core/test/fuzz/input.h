/* What the fuzzers share: reading their input, and checks of what must hold for any input. */
#ifndef TEST_FUZZ_INPUT_H
#define TEST_FUZZ_INPUT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

#define require(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

typedef struct input {
  const uint8_t* data;
  size_t size;
} input;

/* Zeros once the input has run out. */
static inline void* take(input* from, void* to, size_t size) {
  const size_t count = size < from->size ? size : from->size;
  memset(to, 0, size);
  memcpy(to, from->data, count);
  from->data += count;
  from->size -= count;
  return to;
}

#define DEFINE_TAKE(name, type)          \
  static inline type name(input* from) { \
    type value = 0;                      \
    take(from, &value, sizeof value);    \
    return value;                        \
  }
DEFINE_TAKE(take_int8, int8_t)
DEFINE_TAKE(take_uint8, uint8_t)
DEFINE_TAKE(take_uint16, uint16_t)
DEFINE_TAKE(take_uint32, uint32_t)
DEFINE_TAKE(take_float, float)
DEFINE_TAKE(take_double, double)

static inline bool is_score(float score) { return score >= 0 && score <= 1; }

/* Whether the call succeeded. A failure must come with a message. */
static inline bool succeeded(const spincue_context* context, spincue_status status) {
  require((status == SPINCUE_OK) == (spincue_context_message(context)[0] == '\0'));
  return status == SPINCUE_OK;
}

static inline void check_find(spincue_context* context, const spincue_model* model,
                              const spincue_cloud* scene, const spincue_find_options* options) {
  uint32_t* labels = allocate(scene->count, sizeof *labels);
  spincue_find_result result;
  if (succeeded(context, spincue_find(context, &model, 1, scene, options, labels, &result))) {
    require(is_score(result.best_scores[0]));
    for (size_t i = 0; i < scene->count; ++i) require(labels[i] <= result.instance_count);
    for (size_t i = 0; i < result.instance_count; ++i) {
      require(is_score(result.instances[i].score));
      for (int k = 0; k < 16; ++k) require(isfinite(result.instances[i].scene_from_model[k]));
    }
  }
  free(labels);
}

static inline void check_cue(spincue_context* context, const spincue_model* model,
                             const spincue_cloud* scene, const spincue_cue_options* options) {
  float* scores = allocate(scene->count, sizeof *scores);
  if (succeeded(context,
                spincue_cue(context, &model, 1, scene, options, scores, nullptr, nullptr))) {
    for (size_t i = 0; i < scene->count; ++i) require(is_score(scores[i]));
  }
  free(scores);
}

#endif
