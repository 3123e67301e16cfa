#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

const char* spincue_version() { return SPINCUE_VERSION; }

const char* spincue_status_name(spincue_status status) {
  static const char* const NAMES[] = {"ok",        "invalid argument", "bad geometry",
                                      "bad file",  "newer file",       "scale mismatch",
                                      "too large", "out of memory",    "cancelled"};
  return (unsigned)status <= SPINCUE_CANCELLED ? NAMES[status] : "unknown";
}

const char* spincue_stage_name(spincue_stage stage) {
  static const char* const NAMES[] = {"geometry", "cue", "vote", "refine", "verify"};
  return (unsigned)stage < SPINCUE_STAGE_COUNT ? NAMES[stage] : "unknown";
}

bool spincue_isa_supported(spincue_isa isa) {
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi");
  if (isa == SPINCUE_ISA_AVX2) return avx2;
  if (isa == SPINCUE_ISA_AVX512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  }
#endif
  return isa == SPINCUE_ISA_AUTO || isa == SPINCUE_ISA_BASELINE;
}

static spincue_isa resolve_isa(spincue_isa isa) {
  if (isa != SPINCUE_ISA_AUTO) return isa;
  if (spincue_isa_supported(SPINCUE_ISA_AVX512)) return SPINCUE_ISA_AVX512;
  return spincue_isa_supported(SPINCUE_ISA_AVX2) ? SPINCUE_ISA_AVX2 : SPINCUE_ISA_BASELINE;
}

const char* spincue_isa_name(spincue_isa isa) {
  switch (resolve_isa(isa)) {
    case SPINCUE_ISA_AVX512:
      return "avx512";
    case SPINCUE_ISA_AVX2:
      return "avx2";
    case SPINCUE_ISA_BASELINE:
#if defined(__x86_64__)
      return "sse2";
#else
      return "neon";
#endif
    default:
      return "unknown";
  }
}

spincue_context_options spincue_context_defaults() { return (spincue_context_options){}; }

spincue_status spincue_context_create(const spincue_context_options* options,
                                      spincue_context** context) {
  if (!context) return SPINCUE_INVALID_ARGUMENT;
  *context = nullptr;
  const spincue_context_options chosen = options ? *options : spincue_context_defaults();
  if (chosen.threads < 0 || chosen.threads > SPINCUE_MAX_THREADS ||
      !spincue_isa_supported(chosen.isa)) {
    return SPINCUE_INVALID_ARGUMENT;
  }
  spincue_context* made = calloc(1, sizeof *made);
  if (!made) return SPINCUE_OUT_OF_MEMORY;
  const int threads = chosen.threads > 0 ? chosen.threads : sc_usable_cores();
  made->threads = threads < SPINCUE_MAX_THREADS ? threads : SPINCUE_MAX_THREADS;
  made->isa = resolve_isa(chosen.isa);
  made->progress = chosen.progress;
  made->progress_user = chosen.progress_user;
  made->executor = chosen.executor;
  made->executor_user = chosen.executor_user;
  made->results.tight = made->earlier_results.tight = true;
  *context = made;
  return SPINCUE_OK;
}

void spincue_context_destroy(spincue_context* context) {
  if (!context) return;
  sc_pool_destroy(&context->pool);
  sc_arena_destroy(&context->keep);
  sc_arena_destroy(&context->scratch);
  sc_arena_destroy(&context->results);
  sc_arena_destroy(&context->earlier_results);
  free(context);
}

struct spincue_result_memory {
  sc_arena arena;
};

spincue_result_memory* spincue_result_keep(spincue_context* context) {
  spincue_result_memory* memory = context ? malloc(sizeof *memory) : nullptr;
  if (!memory) return nullptr;
  memory->arena = context->results;
  context->results = (sc_arena){.tight = true};
  return memory;
}

void spincue_result_memory_destroy(spincue_result_memory* memory) {
  if (memory) sc_arena_destroy(&memory->arena);
  free(memory);
}

int spincue_context_threads(const spincue_context* context) {
  return context ? context->threads : 0;
}

const char* spincue_context_message(const spincue_context* context) {
  return context ? context->message : "the context is null";
}

bool sc_begin(spincue_context* context) {
  if (!context) return false;
  sc_pool_notice_fork(&context->pool);
  const sc_arena oldest = context->earlier_results;
  context->earlier_results = context->results;
  context->results = oldest;
  sc_arena_reset(&context->results);
  sc_arena_reset(&context->keep);
  sc_arena_reset(&context->scratch);
  context->status = SPINCUE_OK;
  context->message[0] = '\0';
  context->activity = "starting";
  context->done = 0;
  context->call_start = context->lap_start = sc_seconds();
  context->parallel_seconds = 0;
  context->deadline = context->step_deadline = INFINITY;
  context->timed_out = false;
  memset(context->stage_seconds, 0, sizeof context->stage_seconds);
  return true;
}

spincue_status sc_end(spincue_context* context) {
  sc_progress(context, context->activity, 1);
  sc_arena_reset(&context->scratch);
  return context->status;
}

bool sc_fail(spincue_context* context, spincue_status status, const char* format, ...) {
  if (context->status != SPINCUE_OK) return false;
  context->status = status;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(context->message, sizeof context->message, format, arguments);
  va_end(arguments);
  return false;
}

bool sc_forgive(spincue_context* context, spincue_status status) {
  if (context->status != status) return false;
  context->status = SPINCUE_OK;
  context->message[0] = '\0';
  return true;
}

void sc_note_out_of_memory(spincue_context* context) {
  sc_fail(context, SPINCUE_OUT_OF_MEMORY, "out of memory");
}

bool sc_progress(spincue_context* context, const char* activity, double done) {
  if (!sc_ok(context)) return false;
  context->activity = activity;
  if (done > context->done) context->done = done;
  if (context->progress && !context->progress(activity, context->done, context->progress_user)) {
    return sc_fail(context, SPINCUE_CANCELLED, "cancelled");
  }
  return true;
}

void sc_lap(spincue_context* context, spincue_stage stage) {
  const double now = sc_seconds();
  context->stage_seconds[stage] += now - context->lap_start;
  context->lap_start = now;
}

bool sc_limit_time(spincue_context* context, double milliseconds) {
  if (milliseconds > 0) context->deadline = context->call_start + milliseconds / 1000;
  return milliseconds >= 0 || sc_fail(context, SPINCUE_INVALID_ARGUMENT,
                                      "the time limit must be 0 or more, not %g", milliseconds);
}

void sc_allot_time(spincue_context* context, double share) {
  const double now = sc_seconds();
  /* The last pass, which must not be cut, takes about as long as refinement has. */
  const double left = context->deadline - now - context->stage_seconds[SPINCUE_STAGE_REFINE];
  context->step_deadline = now + share * left;
}

bool sc_out_of_time(spincue_context* context) {
  if (context->step_deadline == INFINITY || sc_seconds() < context->step_deadline) return false;
  context->timed_out = true;
  return true;
}
