/* The one parallel loop. Whoever is free takes the next block, so any thread can do them all. */
#include "base/context.h"
#include "base/system.h"

/* How often a long loop asks the progress callback whether to go on. */
constexpr double POLL_SECONDS = 0.05;

typedef struct loop {
  spincue_context* context;
  pthread_t caller;
  sc_task task;
  void* job;
  size_t count, grain, blocks;
  atomic_size_t next;
  double polled;
} loop;

static void poll_caller(loop* run) {
  spincue_context* context = run->context;
  if (!context->progress || sc_seconds() < run->polled + POLL_SECONDS) return;
  run->polled = sc_seconds();
  if (!sc_progress(context, context->activity, context->done)) run->next = run->blocks;
}

static void take_blocks(void* data, int worker) {
  loop* run = data;
  const bool on_caller = pthread_equal(pthread_self(), run->caller);
  for (size_t block = run->next++; block < run->blocks; block = run->next++) {
    const size_t begin = block * run->grain;
    run->task(run->job, begin, run->count - begin < run->grain ? run->count : begin + run->grain,
              worker);
    if (on_caller) poll_caller(run);
  }
}

/* Tasks keep their tiles and tables on the stack, so a thread with little of it takes no part. */
static bool has_room_for_tasks() { return sc_stack_left() >= SPINCUE_WORK_STACK; }

static void take_blocks_if_able(void* data, int worker) {
  if (has_room_for_tasks()) take_blocks(data, worker);
}

static void run_on_own_threads(loop* run, int workers) {
  sc_pool* pool = &run->context->pool;
  if (has_room_for_tasks()) {
    const bool helped = workers > 1 && sc_pool_offer(pool, 1, workers, take_blocks, run);
    take_blocks(run, 0);
    if (helped) sc_pool_withdraw(pool);
  } else if (sc_pool_offer(pool, 0, workers, take_blocks, run)) {
    while (!sc_pool_await(pool, POLL_SECONDS)) poll_caller(run);
  } else {
    sc_fail(run->context, SPINCUE_OUT_OF_MEMORY,
            "this thread's stack is too small, and no other thread can be started");
  }
}

bool sc_parallel(spincue_context* context, size_t count, size_t grain, sc_task task, void* job) {
  if (!sc_ok(context)) return false;
  const double start = sc_seconds();
  loop run = {context, pthread_self(), task, job, count, grain, sc_blocks(count, grain), 0, start};
  const int workers = run.blocks < (size_t)context->threads ? (int)run.blocks : context->threads;
  if (context->executor && workers > 1)
    context->executor(take_blocks_if_able, &run, workers, context->executor_user);
  if (run.next < run.blocks) run_on_own_threads(&run, context->executor ? 1 : workers);
  if (run.blocks > 1) context->parallel_seconds += sc_seconds() - start;
  return sc_ok(context);
}
