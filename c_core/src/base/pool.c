#include "base/pool.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/system.h"

/* Several times what a task may use, since the program's thread-local variables come out of it. */
constexpr size_t STACK_BYTES = (size_t)8 << 20;
/* Most gaps between a search's loops are shorter than this, and waking a thread takes about as
 * long. So a thread stays awake for that time. */
constexpr double AWAKE_SECONDS = 50e-6;

/* Yielding gives the core to anything else that wants it, the caller included. */
static void linger(const sc_pool* pool) {
  const double until = sc_seconds() + AWAKE_SECONDS;
  while (pool->vacancies == 0 && sc_seconds() < until) sched_yield();
}

static void* serve(void* argument) {
  sc_pool* pool = argument;
  for (;;) {
    linger(pool);
    pthread_mutex_lock(&pool->lock);
    while (pool->vacancies == 0 && !pool->closing) pthread_cond_wait(&pool->offered, &pool->lock);
    if (pool->closing) break;
    --pool->vacancies;
    ++pool->working;
    const int worker = pool->next_worker++;
    pthread_mutex_unlock(&pool->lock);

    pool->work(pool->job, worker);

    pthread_mutex_lock(&pool->lock);
    pool->vacancies = 0; /* the work returns only when none of it is left to take */
    const bool last = --pool->working == 0;
    pthread_mutex_unlock(&pool->lock);
    if (last) pthread_cond_signal(&pool->finished);
  }
  pthread_mutex_unlock(&pool->lock);
  return nullptr;
}

static void open_pool(sc_pool* pool) {
  pool->process = getpid();
  pthread_mutex_init(&pool->lock, nullptr);
  pthread_cond_init(&pool->offered, nullptr);
  pthread_condattr_t steady;
  pthread_condattr_init(&steady);
  pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
  pthread_cond_init(&pool->finished, &steady);
  pthread_condattr_destroy(&steady);
}

/* Starts as many as the system allows. They leave the program's signals to its own threads. */
static void start_threads(sc_pool* pool, int count) {
  static const int OWN_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGPROF};
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof OWN_SIGNALS / sizeof *OWN_SIGNALS; ++i)
    sigdelset(&blocked, OWN_SIGNALS[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  while (pool->thread_count < count &&
         pthread_create(&pool->threads[pool->thread_count], &attributes, serve, pool) == 0)
    ++pool->thread_count;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool sc_pool_offer(sc_pool* pool, int first, int end, spincue_work work, void* job) {
  if (pool->process == 0) open_pool(pool);
  if (pool->thread_count < end - first) start_threads(pool, end - first);
  if (pool->thread_count == 0) return false;
  pthread_mutex_lock(&pool->lock);
  pool->work = work;
  pool->job = job;
  pool->next_worker = first;
  pool->vacancies = end - first;
  pthread_mutex_unlock(&pool->lock);
  if (end - first >= pool->thread_count) {
    pthread_cond_broadcast(&pool->offered);
  } else {
    for (int i = first; i < end; ++i) pthread_cond_signal(&pool->offered);
  }
  return true;
}

bool sc_pool_await(sc_pool* pool, double seconds) {
  const double end = sc_seconds() + seconds;
  const time_t whole = (time_t)end;
  const struct timespec until = {whole, (long)(1e9 * (end - (double)whole))};
  pthread_mutex_lock(&pool->lock);
  if (pool->vacancies + pool->working > 0)
    pthread_cond_timedwait(&pool->finished, &pool->lock, &until);
  const bool done = pool->vacancies + pool->working == 0;
  pthread_mutex_unlock(&pool->lock);
  return done;
}

void sc_pool_withdraw(sc_pool* pool) {
  pthread_mutex_lock(&pool->lock);
  pool->vacancies = 0;
  pthread_mutex_unlock(&pool->lock);
  /* No yielding here: on a busy core the caller would lose a whole time slice. */
  const double until = sc_seconds() + AWAKE_SECONDS;
  while (pool->working > 0) {
    if (sc_seconds() < until) continue;
    pthread_mutex_lock(&pool->lock);
    if (pool->working > 0) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
  }
}

void sc_pool_notice_fork(sc_pool* pool) {
  if (pool->process != 0 && pool->process != getpid()) *pool = (sc_pool){};
}

void sc_pool_destroy(sc_pool* pool) {
  sc_pool_notice_fork(pool);
  if (pool->process == 0) return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_mutex_unlock(&pool->lock);
  pthread_cond_broadcast(&pool->offered);
  for (int i = 0; i < pool->thread_count; ++i) pthread_join(pool->threads[i], nullptr);
  pthread_cond_destroy(&pool->finished);
  pthread_cond_destroy(&pool->offered);
  pthread_mutex_destroy(&pool->lock);
}
