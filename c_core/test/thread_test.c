/* Threads inside someone else's program: forks, small stacks, executors and CPU quotas. */
#include <link.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/context.h"
#include "base/system.h"
#include "support/calls.h"

/* A sanitizer keeps its own data in each thread's stack, and makes frames larger. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const bool SANITIZED = true;
#else
static const bool SANITIZED = false;
#endif

constexpr size_t SMALL_STACK = (size_t)128 << 10;
constexpr size_t LARGE_STACK = (size_t)8 << 20;

/* Thread-local variables come out of the stack, and OpenBLAS has more of them than a small one. */
static int add_thread_locals(struct dl_phdr_info* library, size_t, void* total) {
  for (size_t i = 0; i < library->dlpi_phnum; ++i) {
    if (library->dlpi_phdr[i].p_type == PT_TLS) *(size_t*)total += library->dlpi_phdr[i].p_memsz;
  }
  return 0;
}

static pthread_t start_thread(size_t stack, void* (*run)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  dl_iterate_phdr(add_thread_locals, &stack);
  pthread_attr_setstacksize(&attributes, stack);
  pthread_attr_setguardsize(&attributes, LARGE_STACK); /* no frame can leap over it */
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run, argument) != 0) abort();
  pthread_attr_destroy(&attributes);
  return thread;
}

static void count_visits(void* visits, size_t begin, size_t end, int) {
  for (size_t i = begin; i < end; ++i) ++((int*)visits)[i];
}

static void each_item_of_many_short_loops_is_visited_once(void**) {
  enum { ITEMS = 40, ROUNDS = 100 };
  spincue_context* context = make_context((spincue_context_options){.threads = 5});
  int visits[ITEMS] = {};
  for (size_t round = 0; round < ROUNDS; ++round) {
    for (size_t count = 0; count <= ITEMS; ++count)
      assert_true(sc_parallel(context, count, 1 + round % 7, count_visits, visits));
  }
  for (int i = 0; i < ITEMS; ++i) assert_int_equal(visits[i], ROUNDS * (ITEMS - i));
  spincue_context_destroy(context);
}

static void meet(void* barrier, size_t, size_t, int) { pthread_barrier_wait(barrier); }

/* Returns only if that many threads are in the loop at once. */
static void make_threads_meet(spincue_context* context, unsigned count) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, count);
  sc_parallel(context, count, 1, meet, &barrier);
  pthread_barrier_destroy(&barrier);
}

static void a_forked_child_goes_on_with_the_parents_context(void** state) {
  if (SANITIZED) skip(); /* their own locks and lists of threads do not survive a fork */
  const world* w = *state;
  spincue_context* used = make_context((spincue_context_options){.threads = 3});
  spincue_context* left_alone = make_context((spincue_context_options){.threads = 3});
  make_threads_meet(left_alone, 3);
  const uint64_t expected = digest_results(w, used, &w->cloud);
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);
    const bool same = digest_results(w, used, &w->cloud) == expected;
    make_threads_meet(used, 3);
    spincue_context_destroy(used);
    spincue_context_destroy(left_alone);
    _exit(!same);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  assert_int_equal(digest_results(w, used, &w->cloud), expected);
  spincue_context_destroy(used);
  spincue_context_destroy(left_alone);
}

typedef struct errand {
  const world* w;
  int threads;
  size_t failures;
  uint64_t digest;
} errand;

static void* make_every_call(void* argument) {
  errand* asked = argument;
  spincue_context* context = make_context((spincue_context_options){.threads = asked->threads});
  for (size_t i = 0; i < CALL_COUNT; ++i)
    asked->failures += CALLS[i].run(asked->w, context, &asked->w->cloud) != SPINCUE_OK;
  asked->digest = digest_results(asked->w, context, &asked->w->cloud);
  spincue_context_destroy(context);
  return nullptr;
}

static void assert_every_call_works(const world* w, size_t stack, int threads) {
  errand asked = {.w = w, .threads = threads};
  pthread_join(start_thread(stack, make_every_call, &asked), nullptr);
  assert_int_equal(asked.failures, 0);
  assert_int_equal(asked.digest, digest_results(w, w->context, &w->cloud));
}

static void every_call_works_from_a_small_stack(void** state) {
  assert_every_call_works(*state, SANITIZED ? 3 * SMALL_STACK : SMALL_STACK, 3);
}

static void tasks_need_no_more_stack_than_is_stated(void** state) {
  if (SANITIZED) skip();
  assert_every_call_works(*state, SPINCUE_WORK_STACK + SMALL_STACK / 2, 1);
}

enum { WORKERS = 3 };

typedef struct executor {
  size_t stack; /* of a new thread for each worker; 0: they run in turn, last first */
  int loops;
} executor;

typedef struct share {
  spincue_work work;
  void* job;
  int worker;
} share;

static void* do_share(void* argument) {
  const share* mine = argument;
  mine->work(mine->job, mine->worker);
  return nullptr;
}

static void execute(spincue_work work, void* job, int workers, void* user) {
  executor* self = user;
  ++self->loops;
  assert_in_range(workers, 2, WORKERS);
  share shares[WORKERS];
  pthread_t threads[WORKERS] = {};
  for (int i = workers - 1; i >= 0; --i) {
    shares[i] = (share){work, job, i};
    if (self->stack == 0) do_share(&shares[i]);
    if (self->stack > 0) threads[i] = start_thread(self->stack, do_share, &shares[i]);
  }
  for (int i = 0; i < workers && self->stack > 0; ++i) pthread_join(threads[i], nullptr);
}

static void an_executor_takes_the_place_of_the_contexts_threads(void** state) {
  const world* w = *state;
  const size_t stacks[] = {0, SMALL_STACK, LARGE_STACK};
  for (size_t i = 0; i < COUNT_OF(stacks); ++i) {
    executor mine = {.stack = stacks[i]};
    spincue_context* context = make_context(
        (spincue_context_options){.threads = WORKERS, .executor = execute, .executor_user = &mine});
    assert_int_equal(digest_results(w, context, &w->cloud),
                     digest_results(w, w->context, &w->cloud));
    assert_true(mine.loops > 0);
    assert_int_equal(context->pool.thread_count, 0);
    spincue_context_destroy(context);
  }
}

static void the_default_count_follows_the_affinity(void**) {
  cpu_set_t all;
  cpu_set_t one;
  assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
  spincue_context* context = make_context(spincue_context_defaults());
  assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
  assert_int_equal(spincue_context_threads(context), 1);
  spincue_context_destroy(context);
}

static void write_text(const char* path, const char* text) {
  FILE* file = fopen(path, "w");
  if (!file) abort();
  assert_true(fputs(text, file) >= 0);
  assert_int_equal(fclose(file), 0);
}

static double quota_of(const char* membership) {
  write_text("groups/membership", membership);
  return sc_cpu_quota("groups/membership", "groups");
}

static void the_quota_is_the_tightest_of_the_groups_above(void**) {
  const char* folders[] = {"groups", "groups/pod", "groups/pod/app", "groups/free", "groups/cpu"};
  for (size_t i = 0; i < COUNT_OF(folders); ++i) mkdir(folders[i], S_IRWXU);
  write_text("groups/pod/cpu.max", "250000 100000\n");
  write_text("groups/pod/app/cpu.max", "400000 100000\n");
  write_text("groups/free/cpu.max", "max 100000\n");
  write_text("groups/cpu/cpu.cfs_quota_us", "150000\n");
  write_text("groups/cpu/cpu.cfs_period_us", "50000\n");
  assert_near(quota_of("0::/pod/app\n"), 2.5, 0);
  assert_near(quota_of("5:cpuset:/\n4:cpu,cpuacct:/docker/unseen\n0::/\n"), 3, 0);
  assert_true(isinf(quota_of("0::/free\n")));
  assert_true(isinf(quota_of("5:cpuset:/\nnonsense\n")));
  write_text("groups/cpu/cpu.cfs_quota_us", "-1\n");
  assert_true(isinf(quota_of("4:cpu:/\n")));
  assert_true(isinf(sc_cpu_quota("groups/absent", "groups")));
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_item_of_many_short_loops_is_visited_once),
      cmocka_unit_test(a_forked_child_goes_on_with_the_parents_context),
      cmocka_unit_test(every_call_works_from_a_small_stack),
      cmocka_unit_test(tasks_need_no_more_stack_than_is_stated),
      cmocka_unit_test(an_executor_takes_the_place_of_the_contexts_threads),
      cmocka_unit_test(the_default_count_follows_the_affinity),
      cmocka_unit_test(the_quota_is_the_tightest_of_the_groups_above)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
