/* Fails each allocation of each call in turn. Under AddressSanitizer the core's arenas take a
 * block for each array, so that this reaches every place that asks for memory. */
#include <string.h>

#include "support/calls.h"
#include "support/failing_heap.h"

static void context_creation_reports_it(void**) {
  const long before = live_allocations();
  spincue_context* context = nullptr;
  start_failing(0);
  assert_int_equal(spincue_context_create(nullptr, &context), SPINCUE_OUT_OF_MEMORY);
  assert_null(context);
  assert_int_equal(live_allocations(), before);
}

/* Returns how many allocations it failed. */
static long fail_each_allocation(const world* w, const call* tried, const spincue_cloud* cloud) {
  const long before = live_allocations();
  for (long round = 0, number = NO_ALLOCATION;; ++round) {
    spincue_context* context = make_context(spincue_context_defaults());
    start_failing(number + 1);
    const spincue_status status = tried->run(w, context, cloud);
    number = stop_failing();
    const bool failed = number != NO_ALLOCATION;
    if (status != (failed ? SPINCUE_OUT_OF_MEMORY : SPINCUE_OK)) {
      fail_msg("%s, allocation %ld: %s", tried->name, number, spincue_status_name(status));
    }
    assert_int_equal(strlen(spincue_context_message(context)) > 0, failed);
    /* The context recovers. Trying that in rounds 0, 1, 2, 4, 8... keeps this quick. */
    if (failed && (round & (round - 1)) == 0) assert_ok(context, tried->run(w, context, cloud));
    spincue_context_destroy(context);
    if (live_allocations() != before) fail_msg("%s leaks at allocation %ld", tried->name, number);
    if (!failed) return round;
  }
}

static void each_call_reports_it_and_leaks_nothing(void** state) {
  const world* w = *state;
  scan scene = small_scan(w);
  const spincue_cloud cloud = view_of(&scene);
  for (size_t i = 0; i < CALL_COUNT; ++i) {
    const long count = fail_each_allocation(w, &CALLS[i], &cloud);
    print_message("%s: %ld allocations failed\n", CALLS[i].name, count);
    assert_int_not_equal(count, 0);
  }
  free_scan(&scene);
}

/* The first scan is searched, the second followed, and the third has a new part. */
static void a_tracker_goes_on_after_a_failure(void** state) {
  const world* w = *state;
  scan scans[] = {scan_table(w->bodies, 1, 120, 0.2), scan_table(w->bodies, 2, 120, 0.2)};
  const long before = live_allocations();
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_find_options options = spincue_find_defaults();
  assert_int_equal(spincue_tracker_create(&options.tracker), SPINCUE_OK);
  for (size_t frame = 0; frame < 3; ++frame) {
    const spincue_cloud cloud = view_of(&scans[frame / 2]);
    spincue_find_result result;
    for (long number = NO_ALLOCATION;;) {
      start_failing(number + 1);
      const spincue_status status =
          spincue_find(context, w->models, 1, &cloud, &options, nullptr, &result);
      number = stop_failing();
      assert_int_equal(status, number == NO_ALLOCATION ? SPINCUE_OK : SPINCUE_OUT_OF_MEMORY);
      if (status == SPINCUE_OK) break;
    }
    assert_int_equal(result.instance_count, 1 + frame / 2);
    for (size_t i = 0; i < result.instance_count; ++i)
      assert_int_equal(result.instances[match_of(&result, w->bodies[i], LUMP)].id, 1 + i);
  }
  spincue_tracker_destroy(options.tracker);
  spincue_context_destroy(context);
  assert_int_equal(live_allocations(), before);
  for (size_t i = 0; i < COUNT_OF(scans); ++i) free_scan(&scans[i]);
}

static void a_reused_context_stops_growing(void** state) {
  const world* w = *state;
  long held[8];
  for (size_t i = 0; i < COUNT_OF(held); ++i) {
    find_parts(w, &w->cloud);
    held[i] = live_allocations();
  }
  assert_in_range(held[7], 0, held[3]);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(context_creation_reports_it),
      cmocka_unit_test(each_call_reports_it_and_leaks_nothing),
      cmocka_unit_test(a_tracker_goes_on_after_a_failure),
      cmocka_unit_test(a_reused_context_stops_growing),
  };
  return cmocka_run_group_tests(tests, make_world, free_world);
}
