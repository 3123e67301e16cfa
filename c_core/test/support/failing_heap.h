/* The heap of a copy of the core that is linked with --wrap, so that only the core's own
 * allocations are counted and failed. */
#ifndef TEST_SUPPORT_FAILING_HEAP_H
#define TEST_SUPPORT_FAILING_HEAP_H

enum { NO_ALLOCATION = -1, ALLOCATIONS_FAILED_IN_TURN = 40 };

/* Counts allocations from 0 and fails number `first` alone. Past ALLOCATIONS_FAILED_IN_TURN it
 * waits for one whose callers have not seen a failure yet: only a sanitized build gets that far,
 * in training's loops, which ask thousands of times from the same few places. */
void start_failing(long first);
/* Returns the number of the allocation that failed, or NO_ALLOCATION. */
long stop_failing();
long live_allocations();

#endif
