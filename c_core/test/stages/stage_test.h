/* What the tests of the single stages share. */
#ifndef TEST_STAGES_STAGE_TEST_H
#define TEST_STAGES_STAGE_TEST_H

#include <math.h>
#include <spincue/spincue.h>
#include <stdlib.h>
#include <string.h>

#include "support/world.h"

/* A cmocka group's setup and teardown. The state is a context. */
static inline int open_context(void** state) {
  *state = make_context(spincue_context_defaults());
  return 0;
}

static inline int close_context(void** state) {
  spincue_context_destroy(*state);
  return 0;
}

#define assert_refused(context, call, words)                          \
  do {                                                                \
    assert_int_equal(call, SPINCUE_INVALID_ARGUMENT);                 \
    assert_non_null(strstr(spincue_context_message(context), words)); \
  } while (0)

#endif
