/* What the operating system gives this process: time, cores and stack. */
#ifndef SC_BASE_SYSTEM_H
#define SC_BASE_SYSTEM_H

#include <stddef.h>

/* On a clock that never goes back. */
double sc_seconds();

/* The cores that this process may run on and has the quota for; at least 1. */
int sc_usable_cores();

/* The tightest CPU quota, in cores, of the control groups that the file `membership` lists and of
 * those above them, in the tree at `mount`. Infinite if there is none. */
double sc_cpu_quota(const char* membership, const char* mount);

/* The bytes left on this thread's stack; 0 if that cannot be told, as in a coroutine. */
size_t sc_stack_left();

#endif
