#include "support/failing_heap.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_long countdown = -1, live;
static atomic_bool failed;

void fail_allocation_after(long count) {
  countdown = count;
  failed = false;
}

bool allocation_has_failed(void) { return failed; }

long live_allocations(void) { return live; }

static bool may_allocate(void) {
  if (countdown-- == 0) {
    failed = true;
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

void* __wrap_malloc(size_t size) { return may_allocate() ? __real_malloc(size) : NULL; }

void* __wrap_calloc(size_t count, size_t size) {
  return may_allocate() ? __real_calloc(count, size) : NULL;
}

void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  return may_allocate() ? __real_aligned_alloc(alignment, size) : NULL;
}

void __wrap_free(void* memory) {
  if (memory) --live;
  __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)
