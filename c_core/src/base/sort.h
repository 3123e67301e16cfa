/* Ordering and prefix sums. */
#ifndef SC_BASE_SORT_H
#define SC_BASE_SORT_H

#include <string.h>

#include "base/context.h"

/* Stable radix sort by rising key; the values move with their keys. */
bool sc_sort(spincue_context* context, uint64_t* keys, uint32_t* values, size_t count);

/* A key that rises with the number. */
static inline uint32_t sc_float_key(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 0x80000000U;
}

/* The indices of the values from highest to lowest, ties by index. Null on failure. */
uint32_t* sc_rank(spincue_context* context, sc_arena* arena, const float* values, size_t count);

/* The value that `share` of the others lie below, or 0 if there are none. Reorders them. */
float sc_quantile(float* values, size_t count, float share);

/* Turns `count` sizes into count + 1 starts, and returns their total. */
size_t sc_prefix_sum(uint32_t* sizes, size_t count);

#endif
