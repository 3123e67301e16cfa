/* One model used from several threads at once. */
#include <pthread.h>

#include "support/world.h"

enum { WORKER_COUNT = 4, ROUNDS = 2 };

typedef struct worker {
  const world* w;
  pthread_barrier_t* start;
  spincue_context* context;
  scan scene;
  uint64_t digests[ROUNDS];
} worker;

static void* work(void* argument) {
  worker* self = argument;
  const spincue_cloud cloud = view_of(&self->scene);
  pthread_barrier_wait(self->start);
  for (int i = 0; i < ROUNDS; ++i)
    self->digests[i] = digest_results(self->w, self->context, &cloud);
  return nullptr;
}

static void threads_get_what_each_would_get_alone(void** state) {
  const world* w = *state;
  pthread_barrier_t start;
  assert_int_equal(pthread_barrier_init(&start, nullptr, WORKER_COUNT), 0);
  worker workers[WORKER_COUNT];
  pthread_t threads[WORKER_COUNT];
  for (int i = 0; i < WORKER_COUNT; ++i) {
    /* Different scenes, so that state left in a model would show. */
    workers[i] = (worker){.w = w,
                          .start = &start,
                          .context = make_context((spincue_context_options){.threads = 1 + i % 2}),
                          .scene = scan_table(w->bodies, 1 + (size_t)i, 200, 0.2)};
    assert_int_equal(pthread_create(&threads[i], nullptr, work, &workers[i]), 0);
  }
  for (int i = 0; i < WORKER_COUNT; ++i) assert_int_equal(pthread_join(threads[i], nullptr), 0);
  for (int i = 0; i < WORKER_COUNT; ++i) {
    const spincue_cloud cloud = view_of(&workers[i].scene);
    const uint64_t alone = digest_results(w, w->context, &cloud);
    assert_int_not_equal(alone, 0);
    for (int k = 0; k < ROUNDS; ++k) assert_int_equal(workers[i].digests[k], alone);
    spincue_context_destroy(workers[i].context);
    free_scan(&workers[i].scene);
  }
  pthread_barrier_destroy(&start);
}

int main() {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_get_what_each_would_get_alone)};
  return cmocka_run_group_tests(tests, make_world, free_world);
}
