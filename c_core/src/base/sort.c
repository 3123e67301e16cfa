#include "base/sort.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, GRAIN = 8192 };

typedef struct pass {
  uint64_t *keys, *keys_out;
  uint32_t *values, *values_out;
  uint32_t (*starts)[DIGITS]; /* per block */
  int shift;
} pass;

static void count_digits(void* job, size_t begin, size_t end, int) {
  const pass p = *(const pass*)job;
  uint32_t* counts = p.starts[begin / GRAIN];
  memset(counts, 0, sizeof *p.starts);
  for (size_t i = begin; i < end; ++i) ++counts[p.keys[i] >> p.shift & (DIGITS - 1)];
}

static void move_items(void* job, size_t begin, size_t end, int) {
  const pass p = *(const pass*)job;
  uint32_t* next = p.starts[begin / GRAIN];
  for (size_t i = begin; i < end; ++i) {
    const uint32_t to = next[p.keys[i] >> p.shift & (DIGITS - 1)]++;
    p.keys_out[to] = p.keys[i];
    p.values_out[to] = p.values[i];
  }
}

bool sc_sort(spincue_context* context, uint64_t* keys, uint32_t* values, size_t count) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const size_t blocks = sc_blocks(count, GRAIN);
  pass p = {.keys = keys, .values = values};
  p.keys_out = SC_NEW(&context->scratch, uint64_t, count);
  p.values_out = SC_NEW(&context->scratch, uint32_t, count);
  p.starts = sc_arena_take(&context->scratch, blocks, sizeof *p.starts);
  if (!sc_ok(context)) return false;

  uint64_t varying = 0;
  for (size_t i = 1; i < count; ++i) varying |= keys[i] ^ keys[0];
  while (varying) {
    const int shift = __builtin_ctzll(varying);
    varying &= ~((uint64_t)(DIGITS - 1) << shift);
    p.shift = shift;
    if (!sc_parallel(context, count, GRAIN, count_digits, &p)) return false;
    uint32_t total = 0;
    for (size_t digit = 0; digit < DIGITS; ++digit) {
      for (size_t block = 0; block < blocks; ++block) {
        const uint32_t size = p.starts[block][digit];
        p.starts[block][digit] = total;
        total += size;
      }
    }
    if (!sc_parallel(context, count, GRAIN, move_items, &p)) return false;
    p = (pass){p.keys_out, p.keys, p.values_out, p.values, p.starts, shift};
  }
  if (p.keys != keys) {
    memcpy(keys, p.keys, count * sizeof *keys);
    memcpy(values, p.values, count * sizeof *values);
  }
  sc_arena_release(&context->scratch, mark);
  return true;
}

uint32_t* sc_rank(spincue_context* context, sc_arena* arena, const float* values, size_t count) {
  uint32_t* order = SC_NEW(arena, uint32_t, count);
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint64_t* keys = SC_NEW(&context->scratch, uint64_t, count);
  if (!sc_ok(context)) return nullptr;
  for (size_t i = 0; i < count; ++i) {
    keys[i] = ~sc_float_key(values[i]);
    order[i] = (uint32_t)i;
  }
  if (!sc_sort(context, keys, order, count)) return nullptr;
  sc_arena_release(&context->scratch, mark);
  return order;
}

/* Hoare's selection. */
float sc_quantile(float* values, size_t count, float share) {
  if (count == 0) return 0;
  const ptrdiff_t wanted = (ptrdiff_t)((double)share * (double)(count - 1));
  ptrdiff_t low = 0;
  ptrdiff_t high = (ptrdiff_t)count - 1;
  while (low < high) {
    const float pivot = values[wanted];
    ptrdiff_t left = low;
    ptrdiff_t right = high;
    while (left <= right) {
      while (values[left] < pivot) ++left;
      while (pivot < values[right]) --right;
      if (left > right) break;
      const float held = values[left];
      values[left++] = values[right];
      values[right--] = held;
    }
    if (right < wanted) low = left;
    if (wanted < left) high = right;
  }
  return values[wanted];
}

size_t sc_prefix_sum(uint32_t* sizes, size_t count) {
  uint32_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t size = sizes[i];
    sizes[i] = total;
    total += size;
  }
  sizes[count] = total;
  return total;
}
