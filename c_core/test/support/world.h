/* The scene that most tests share, and checks of results against its true poses. */
#ifndef TEST_SUPPORT_WORLD_H
#define TEST_SUPPORT_WORLD_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include "support/scan.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
  assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
void check_between(double value, double low, double high, const char* text, const char* file,
                   int line);

/* The call succeeds, or the test fails with the context's message. */
#define assert_ok(context, call) check_ok(context, call, __FILE__, __LINE__)
void check_ok(const spincue_context* context, spincue_status status, const char* file, int line);

enum { LUMP, STEPS, MODEL_COUNT };
/* Two lumps and the steps come first among the bodies; a ball and a can are clutter. */
enum { PART_COUNT = 3, BODY_COUNT = 5 };

typedef struct world {
  spincue_context* context;
  mesh shapes[MODEL_COUNT + 2];
  const spincue_model* models[MODEL_COUNT];
  body bodies[BODY_COUNT];
  scan scene;
  spincue_cloud cloud;
} world;

/* A cmocka group's setup and teardown. The state is a world. */
int make_world(void** state);
int free_world(void** state);

spincue_context* make_context(spincue_context_options options);
spincue_model* train_mesh(spincue_context* context, const mesh* shape);
/* The bytes of a .cue file, which the caller frees. */
uint8_t* save_model(spincue_context* context, const spincue_model* model, size_t* size);

/* Seeks the world's two models with the default options. */
spincue_find_result find_parts(const world* w, const spincue_cloud* scene);
/* The index of the instance that matches the body to within 1% of its size, or SIZE_MAX. */
size_t match_of(const spincue_find_result* result, body truth, size_t model);
/* The instances are exactly the world's parts, moved by `motion`. */
void assert_parts(const world* w, const spincue_find_result* result, pose motion);
pose no_motion();

/* Everything that find and cue return for the world's models, timings aside, as one number.
 * It is 0 if a call fails. */
uint64_t digest_results(const world* w, spincue_context* context, const spincue_cloud* scene);

#endif
