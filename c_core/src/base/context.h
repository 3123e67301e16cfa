/* What every stage shares: memory, threads, the first failure, progress and timing. */
#ifndef SC_BASE_CONTEXT_H
#define SC_BASE_CONTEXT_H

#include <spincue/spincue.h>

#include "base/arena.h"
#include "base/pool.h"

struct spincue_context {
  int threads;
  spincue_isa isa; /* never AUTO */
  spincue_progress progress;
  void* progress_user;
  spincue_executor executor;
  void* executor_user;
  sc_pool pool;

  sc_arena keep;            /* a stage's results: they last until the next public call */
  sc_arena scratch;         /* a stage's temporaries: it marks and releases them */
  sc_arena results;         /* all that a public result points to: the caller may take it over */
  sc_arena earlier_results; /* of the call before, which may be this call's input */

  spincue_status status;
  char message[256];

  const char* activity; /* for the progress callback */
  double done;
  double call_start, lap_start, parallel_seconds;
  double stage_seconds[SPINCUE_STAGE_COUNT];

  double deadline, step_deadline; /* infinite without a time limit */
  atomic_bool timed_out;
};

/* Opens a public call: clears the last call's memory and status. False for a null context. */
bool sc_begin(spincue_context* context);
/* Closes a public call and gives its status. */
spincue_status sc_end(spincue_context* context);

/* Records the call's first failure. Always false, so that a stage can return it. */
bool sc_fail(spincue_context* context, spincue_status status, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/* Lets the call go on if it failed with this status, and returns whether it had. */
bool sc_forgive(spincue_context* context, spincue_status status);

/* Fails the call unless the named option is from 0 to 1. */
static inline bool sc_check_share(spincue_context* context, float value, const char* name) {
  if (value >= 0 && value <= 1) return true;
  return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the %s must be from 0 to 1, not %g", name,
                 value);
}

void sc_note_out_of_memory(spincue_context* context);

/* False once an allocation has failed, the caller has cancelled or sc_fail was called. */
static inline bool sc_ok(spincue_context* context) {
  if (context->keep.failed || context->scratch.failed || context->results.failed)
    sc_note_out_of_memory(context);
  return context->status == SPINCUE_OK;
}

/* sc_ok, for a stage that also allocates from an arena that is not the context's. */
static inline bool sc_arena_ok(spincue_context* context, const sc_arena* arena) {
  if (arena->failed) sc_note_out_of_memory(context);
  return !arena->failed && sc_ok(context);
}

/* Tells the caller how far the call is, and returns sc_ok. */
bool sc_progress(spincue_context* context, const char* activity, double done);

/* Charges the time since the last lap to a stage. */
void sc_lap(spincue_context* context, spincue_stage stage);

/* Counts from the call's start; 0 is no limit. Fails the call if it is negative. */
bool sc_limit_time(spincue_context* context, double milliseconds);
/* Gives the next step this share of the time that is left. */
void sc_allot_time(spincue_context* context, double share);
/* Whether the step must leave the rest of its work undone, which is then noted. A task may ask. */
bool sc_out_of_time(spincue_context* context);

/* Handles items [begin, end). `worker` is below context->threads and picks scratch memory;
 * results must not depend on it. */
typedef void (*sc_task)(void* job, size_t begin, size_t end, int worker);

/* Runs the task over [0, count) in blocks of `grain` items, unless the call has already failed.
 * Only a task may put large arrays on the stack, up to SPINCUE_WORK_STACK. Returns sc_ok. */
bool sc_parallel(spincue_context* context, size_t count, size_t grain, sc_task task, void* job);

static inline size_t sc_blocks(size_t count, size_t grain) { return (count + grain - 1) / grain; }

#endif
