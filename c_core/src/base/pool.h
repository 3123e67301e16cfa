/* A context's own threads. They start when first needed, and sleep between loops. */
#ifndef SC_BASE_POOL_H
#define SC_BASE_POOL_H

#include <pthread.h>
#include <spincue/spincue.h>
#include <stdatomic.h>
#include <sys/types.h>

/* Zeros are a pool that has not started. */
typedef struct sc_pool {
  pid_t process; /* that the threads belong to */
  int thread_count;
  pthread_t threads[SPINCUE_MAX_THREADS];

  pthread_mutex_t lock; /* for any change below */
  pthread_cond_t offered, finished;
  spincue_work work;
  void* job;
  int next_worker;
  atomic_int vacancies; /* threads that may still join */
  atomic_int working;
  bool closing;
} sc_pool;

/* Lets threads join the work as workers `first` to `end` - 1. It must be such that one of them, or
 * the caller, can do it all. False if there is no thread and none can be started. */
bool sc_pool_offer(sc_pool* pool, int first, int end, spincue_work work, void* job);
/* Waits at most this long for the threads to finish the work, and says whether they have. */
bool sc_pool_await(sc_pool* pool, double seconds);
/* Ends the offer, and waits only for the threads that took it: one that has no core to run on
 * holds nothing up. */
void sc_pool_withdraw(sc_pool* pool);

/* In the child of a fork the threads are gone, and the pool starts anew. */
void sc_pool_notice_fork(sc_pool* pool);
void sc_pool_destroy(sc_pool* pool);

#endif
