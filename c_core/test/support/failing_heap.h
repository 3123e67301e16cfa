/* The heap of a copy of the core that is linked with --wrap, so that only the core's own
 * allocations are counted and failed. */
#ifndef TEST_SUPPORT_FAILING_HEAP_H
#define TEST_SUPPORT_FAILING_HEAP_H

#include <stdbool.h>

/* Lets this many allocations pass, and fails the next one alone. Negative: fails none. */
void fail_allocation_after(long count);
bool allocation_has_failed(void);
long live_allocations(void);

#endif
