/* Every call that takes a context, for the tests that hold of them all. */
#ifndef TEST_SUPPORT_CALLS_H
#define TEST_SUPPORT_CALLS_H

#include "support/world.h"

typedef struct call {
  const char* name;
  /* Makes the call on valid input, and frees what it made. */
  spincue_status (*run)(const world* w, spincue_context* context, const spincue_cloud* cloud);
  bool reads_cloud;
} call;

extern const call CALLS[];
extern const size_t CALL_COUNT;

/* A lump and a ball on the table, coarsely scanned so that a call can be repeated often. */
scan small_scan(const world* w);

#endif
