/* The progress callback, and cancelling through it. */
#include <pthread.h>
#include <string.h>

#include "support/calls.h"

typedef struct watcher {
  pthread_t caller;
  long cancel_at; /* the report that returns false; negative for none */
  long reports;
  long reports_midway;
  double done;
  bool well_formed;
} watcher;

static watcher start_watching(long cancel_at) {
  return (watcher){.caller = pthread_self(), .cancel_at = cancel_at, .well_formed = true};
}

static bool watch(const char* stage, double done, void* user) {
  watcher* seen = user;
  /* Some of the calls are two in a row. */
  const double least = seen->done == 1 ? 0 : seen->done;
  seen->well_formed &= pthread_equal(pthread_self(), seen->caller) && stage && strlen(stage) > 0 &&
                       done >= least && done <= 1;
  seen->done = done;
  seen->reports_midway += done > 0 && done < 1;
  return seen->reports++ != seen->cancel_at;
}

static spincue_context* watched_context(watcher* seen) {
  return make_context(
      (spincue_context_options){.threads = 3, .progress = watch, .progress_user = seen});
}

static void progress_rises_to_one_on_the_callers_thread(void** state) {
  const world* w = *state;
  watcher seen;
  spincue_context* context = watched_context(&seen);
  for (size_t i = 0; i < CALL_COUNT; ++i) {
    seen = start_watching(-1);
    assert_ok(context, CALLS[i].run(w, context, &w->cloud));
    if (!seen.well_formed || seen.done != 1) fail_msg("%s", CALLS[i].name);
    if (strstr(CALLS[i].name, "train") || strstr(CALLS[i].name, "find") ||
        strstr(CALLS[i].name, "cue")) {
      if (seen.reports_midway == 0) fail_msg("%s reports nothing midway", CALLS[i].name);
    }
  }
  spincue_context_destroy(context);
}

static void each_report_can_cancel(void** state) {
  const world* w = *state;
  scan scene = small_scan(w);
  const spincue_cloud cloud = view_of(&scene);
  watcher seen;
  spincue_context* context = watched_context(&seen);
  for (size_t i = 0; i < CALL_COUNT; ++i) {
    /* The first reports one by one, and then ever more sparsely, until the call outruns it. */
    for (long cancel_at = 0;; cancel_at += 1 + cancel_at / 6) {
      seen = start_watching(cancel_at);
      const spincue_status status = CALLS[i].run(w, context, &cloud);
      if (seen.reports <= cancel_at) {
        assert_ok(context, status);
        break;
      }
      if (status != SPINCUE_CANCELLED || seen.reports != cancel_at + 1) {
        fail_msg("%s, cancelled at report %ld: %s after %ld", CALLS[i].name, cancel_at,
                 spincue_status_name(status), seen.reports);
      }
    }
  }
  seen = start_watching(-1);
  assert_int_equal(digest_results(w, context, &w->cloud), digest_results(w, w->context, &w->cloud));
  spincue_context_destroy(context);
  free_scan(&scene);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(progress_rises_to_one_on_the_callers_thread),
      cmocka_unit_test(each_report_can_cancel),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
