#include "support/failing_heap.h"

#include <execinfo.h>
#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

/* Enough frames to get past this file and the core's arena, to two or three of its functions. */
enum { FRAMES = 7, MOST_PLACES = 4096 };

static atomic_long counted, first_to_fail = LONG_MAX, failed = NO_ALLOCATION, live;

void start_failing(long first) {
  counted = 0;
  failed = NO_ALLOCATION;
  first_to_fail = first;
}

long stop_failing() {
  first_to_fail = LONG_MAX;
  return failed;
}

long live_allocations() { return live; }

static bool is_new_place() {
  static void* places[MOST_PLACES][FRAMES];
  static size_t count;
  void* place[FRAMES] = {};
  backtrace(place, FRAMES);
  for (size_t i = 0; i < count; ++i) {
    if (memcmp((void*)places[i], (void*)place, sizeof place) == 0) return false;
  }
  if (count < MOST_PLACES) memcpy((void*)places[count++], (void*)place, sizeof place);
  return true;
}

static bool may_allocate() {
  const long number = counted++;
  if (number >= first_to_fail && (is_new_place() || number < ALLOCATIONS_FAILED_IN_TURN)) {
    failed = number;
    first_to_fail = LONG_MAX;
    return false;
  }
  ++live;
  return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void* __real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void* memory);

void* __wrap_malloc(size_t size) { return may_allocate() ? __real_malloc(size) : nullptr; }

void* __wrap_calloc(size_t count, size_t size) {
  return may_allocate() ? __real_calloc(count, size) : nullptr;
}

void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  return may_allocate() ? __real_aligned_alloc(alignment, size) : nullptr;
}

void __wrap_free(void* memory) {
  if (memory) --live;
  __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)
