/* Vectors as wide as the instruction set that this file is compiled for. Arithmetic uses the
 * compiler's operators; a comparison gives a sc_wi of 0 or -1. Only kernels include this. */
#ifndef SC_BASE_WIDE_H
#define SC_BASE_WIDE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/dispatch.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "spincue needs x86-64 or AArch64"
#endif

#if defined(__AVX512F__)
#define SC_LANES 16
#define SC_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define SC_LANES 8
#define SC_X86(name) _mm256_##name
#else
#define SC_LANES 4
#define SC_X86(name) _mm_##name
#endif

typedef float sc_wf __attribute__((vector_size(4 * SC_LANES)));
typedef int32_t sc_wi __attribute__((vector_size(4 * SC_LANES)));
typedef uint32_t sc_wu __attribute__((vector_size(4 * SC_LANES)));
typedef uint16_t sc_wu16 __attribute__((vector_size(4 * SC_LANES)));
typedef uint8_t sc_wu8 __attribute__((vector_size(4 * SC_LANES)));

#define SC_INLINE static inline __attribute__((always_inline, unused))

SC_INLINE sc_wf wf_all(float value) { return value - (sc_wf){}; }
SC_INLINE sc_wi wi_all(int32_t value) { return value + (sc_wi){}; }

SC_INLINE sc_wf wf_load(const float* from) {
  sc_wf value;
  memcpy(&value, from, sizeof value);
  return value;
}

SC_INLINE sc_wi wi_load(const void* from) {
  sc_wi value;
  memcpy(&value, from, sizeof value);
  return value;
}

/* One 16-bit number to a lane. */
SC_INLINE sc_wi wi_load_shorts(const uint16_t* from) {
  typedef uint16_t narrow __attribute__((vector_size(2 * SC_LANES)));
  narrow shorts;
  memcpy(&shorts, from, sizeof shorts);
  return __builtin_convertvector(shorts, sc_wi);
}

SC_INLINE void wf_store(float* to, sc_wf value) { memcpy(to, &value, sizeof value); }
SC_INLINE void wi_store(void* to, sc_wi value) { memcpy(to, &value, sizeof value); }

/* 0, 1, 2, ... */
SC_INLINE sc_wi wi_lanes() {
  static const int32_t LANES[SC_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return wi_load(LANES);
}

SC_INLINE size_t vectors_for(size_t count) { return (count + SC_LANES - 1) / SC_LANES; }

/* The lanes of a loop at `index` that lie before `end`. */
SC_INLINE sc_wi wi_before(size_t index, size_t end) {
  return wi_lanes() < (int32_t)(end - index < SC_LANES ? end - index : SC_LANES);
}

SC_INLINE sc_wf wf_from(sc_wi value) { return __builtin_convertvector(value, sc_wf); }
/* Rounds towards zero. Clamp first: a value outside int32 is undefined. */
SC_INLINE sc_wi wi_from(sc_wf value) { return __builtin_convertvector(value, sc_wi); }

SC_INLINE sc_wi wi_select(sc_wi mask, sc_wi yes, sc_wi no) { return (mask & yes) | (~mask & no); }
SC_INLINE sc_wf wf_select(sc_wi mask, sc_wf yes, sc_wf no) {
  return (sc_wf)wi_select(mask, (sc_wi)yes, (sc_wi)no);
}
/* The value where the mask is set, else 0. */
SC_INLINE sc_wf wf_where(sc_wi mask, sc_wf value) { return (sc_wf)(mask & (sc_wi)value); }
SC_INLINE sc_wf wf_abs(sc_wf value) { return (sc_wf)((sc_wi)value & INT32_MAX); }
/* The value, negated where `sign` is negative. */
SC_INLINE sc_wf wf_flip(sc_wf value, sc_wf sign) {
  return (sc_wf)((sc_wi)value ^ ((sc_wi)sign & INT32_MIN));
}

/* In wf_min and wf_max a NaN in `a` gives `b`. wi_bits has bit i set where lane i of the mask is.
 */
#if defined(__x86_64__)
SC_INLINE sc_wf wf_sqrt(sc_wf a) { return SC_X86(sqrt_ps)(a); }
SC_INLINE sc_wf wf_min(sc_wf a, sc_wf b) { return SC_X86(min_ps)(a, b); }
SC_INLINE sc_wf wf_max(sc_wf a, sc_wf b) { return SC_X86(max_ps)(a, b); }
typedef long long sc_wide_bits __attribute__((vector_size(4 * SC_LANES)));
SC_INLINE sc_wu8 wu8_max(sc_wu8 a, sc_wu8 b) {
  return (sc_wu8)SC_X86(max_epu8)((sc_wide_bits)a, (sc_wide_bits)b);
}
SC_INLINE sc_wu8 wu8_add_saturating(sc_wu8 a, sc_wu8 b) {
  return (sc_wu8)SC_X86(adds_epu8)((sc_wide_bits)a, (sc_wide_bits)b);
}
#if SC_LANES == 16
SC_INLINE unsigned wi_bits(sc_wi mask) { return _mm512_movepi32_mask((__m512i)mask); }
#else
SC_INLINE unsigned wi_bits(sc_wi mask) { return (unsigned)SC_X86(movemask_ps)((sc_wf)mask); }
#endif
#else
SC_INLINE sc_wf wf_sqrt(sc_wf a) { return vsqrtq_f32(a); }
SC_INLINE sc_wf wf_min(sc_wf a, sc_wf b) { return vminnmq_f32(a, b); }
SC_INLINE sc_wf wf_max(sc_wf a, sc_wf b) { return vmaxnmq_f32(a, b); }
SC_INLINE sc_wu8 wu8_max(sc_wu8 a, sc_wu8 b) { return vmaxq_u8(a, b); }
SC_INLINE sc_wu8 wu8_add_saturating(sc_wu8 a, sc_wu8 b) { return vqaddq_u8(a, b); }
SC_INLINE unsigned wi_bits(sc_wi mask) { return (unsigned)vaddvq_s32(mask & (sc_wi){1, 2, 4, 8}); }
#endif

/* A NaN gives `low`. */
SC_INLINE sc_wf wf_clamp(sc_wf value, float low, float high) {
  return wf_min(wf_max(value, wf_all(low)), wf_all(high));
}

typedef float sc_quad __attribute__((vector_size(16)));

SC_INLINE sc_quad sum_of_quads(sc_wf value) {
  sc_quad parts[SC_LANES / 4];
  memcpy(parts, &value, sizeof value);
  for (int part = 1; part < SC_LANES / 4; ++part) parts[0] += parts[part];
  return parts[0];
}

SC_INLINE float wf_sum(sc_wf value) {
  const sc_quad sums = sum_of_quads(value);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* table[index] per lane, for a table of any 4-byte type. */
SC_INLINE sc_wi wi_gather(const void* table, sc_wi index) {
#if SC_LANES == 16
  return (sc_wi)_mm512_i32gather_epi32((__m512i)index, table, 4);
#else
  int32_t items[SC_LANES];
  for (int lane = 0; lane < SC_LANES; ++lane) {
    memcpy(&items[lane], (const int32_t*)table + index[lane], sizeof items[lane]);
  }
  return wi_load(items);
#endif
}

SC_INLINE sc_wf wf_gather(const float* table, sc_wi index) {
  return (sc_wf)wi_gather(table, index);
}

/* Replaces each index by its item, in a table of any 4-byte type. In a loop this short, far more of
 * a large table's cache misses overlap than between gathers. */
SC_INLINE void gather_all(const void* table, void* indices, size_t vectors) {
#pragma GCC unroll 4
  for (size_t i = 0; i < vectors * SC_LANES; ++i) {
    uint32_t index;
    memcpy(&index, (uint32_t*)indices + i, sizeof index);
    memcpy((uint32_t*)indices + i, (const uint32_t*)table + index, sizeof index);
  }
}

/* Four items of a table's row, a row per lane. */
typedef struct sc_wide_row {
  sc_wf items[4];
} sc_wide_row;

/* The rows of lanes `first`, `first` + 4 and so on, side by side. */
SC_INLINE sc_wf load_rows(const float* table, const int32_t* index, int first) {
#if SC_LANES == 4
  return wf_load(table + index[first]);
#else
#define SC_ROW(k) _mm_loadu_ps(table + index[first + 4 * (k)])
#if SC_LANES == 8
  return _mm256_insertf128_ps(_mm256_castps128_ps256(SC_ROW(0)), SC_ROW(1), 1);
#else
  const __m512 half = _mm512_insertf32x4(_mm512_broadcast_f32x4(SC_ROW(0)), SC_ROW(1), 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(half, SC_ROW(2), 2), SC_ROW(3), 3);
#endif
#endif
}

/* Interleaves the first or the second halves of each four lanes. */
#if defined(__x86_64__)
SC_INLINE sc_wf zip_low(sc_wf a, sc_wf b) { return SC_X86(unpacklo_ps)(a, b); }
SC_INLINE sc_wf zip_high(sc_wf a, sc_wf b) { return SC_X86(unpackhi_ps)(a, b); }
#else
SC_INLINE sc_wf zip_low(sc_wf a, sc_wf b) { return vzip1q_f32(a, b); }
SC_INLINE sc_wf zip_high(sc_wf a, sc_wf b) { return vzip2q_f32(a, b); }
#endif

/* wf_sum of four vectors, for the cost of about one. */
SC_INLINE sc_quad wf_sums(sc_wf a, sc_wf b, sc_wf c, sc_wf d) {
  const sc_wf even = zip_low(a, c) + zip_high(a, c);
  const sc_wf odd = zip_low(b, d) + zip_high(b, d);
  return sum_of_quads(zip_low(even, odd) + zip_high(even, odd));
}

/* The four items from table[offsets] on, for items of four bytes. It costs less than one gather. */
SC_INLINE sc_wide_row gather_quads(const void* table, sc_wi offsets) {
  int32_t rows[SC_LANES];
  wi_store(rows, offsets);
  /* Read back from memory, which is quicker than taking the vector apart. */
  __asm__("" : "+m"(rows));
  const sc_wf a = load_rows(table, rows, 0), b = load_rows(table, rows, 1);
  const sc_wf c = load_rows(table, rows, 2), d = load_rows(table, rows, 3);
  const sc_wf low[2] = {zip_low(a, c), zip_low(b, d)};
  const sc_wf high[2] = {zip_high(a, c), zip_high(b, d)};
  return (sc_wide_row){{zip_low(low[0], low[1]), zip_high(low[0], low[1]),
                        zip_low(high[0], high[1]), zip_high(high[0], high[1])}};
}

/* From a table with four items to a row. */
SC_INLINE sc_wide_row gather_rows(const void* table, sc_wi index) {
  return gather_quads(table, index << 2);
}

/* Writes the lanes whose bit is set to the front of `to`, which has room for a whole vector,
 * and returns how many they are. */
SC_INLINE size_t wi_pack(void* to, sc_wi value, unsigned bits) {
#if SC_LANES == 16
  wi_store(to, (sc_wi)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)value));
#elif SC_LANES == 8
  /* The lane numbers of each mask, a byte each. A lane's place is the number of set bits below. */
#define SC_LANE(m, lane) \
  ((uint64_t)((m) >> (lane) & 1) * (lane) << 8 * __builtin_popcount((m) % (1 << (lane))))
#define SC_ORDER(m)                                                                                \
  (SC_LANE(m, 1) | SC_LANE(m, 2) | SC_LANE(m, 3) | SC_LANE(m, 4) | SC_LANE(m, 5) | SC_LANE(m, 6) | \
   SC_LANE(m, 7))
#define SC_4_ORDERS(m) SC_ORDER(m), SC_ORDER((m) + 1), SC_ORDER((m) + 2), SC_ORDER((m) + 3)
#define SC_16_ORDERS(m) \
  SC_4_ORDERS(m), SC_4_ORDERS((m) + 4), SC_4_ORDERS((m) + 8), SC_4_ORDERS((m) + 12)
#define SC_64_ORDERS(m) \
  SC_16_ORDERS(m), SC_16_ORDERS((m) + 16), SC_16_ORDERS((m) + 32), SC_16_ORDERS((m) + 48)
  static const uint64_t ORDER[256] = {SC_64_ORDERS(0), SC_64_ORDERS(64), SC_64_ORDERS(128),
                                      SC_64_ORDERS(192)};
  const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)&ORDER[bits]));
  wi_store(to, (sc_wi)_mm256_permutevar8x32_epi32((__m256i)value, lanes));
#else
  size_t count = 0;
  for (int lane = 0; lane < SC_LANES; ++lane) {
    const int32_t item = value[lane];
    memcpy((int32_t*)to + count, &item, sizeof item);
    count += bits >> lane & 1;
  }
  return count;
#endif
#if SC_LANES > 4
  return (size_t)__builtin_popcount(bits);
#endif
}

/* Three coordinates, a point per lane. */
typedef struct sc_w3 {
  sc_wf x, y, z;
} sc_w3;

SC_INLINE sc_w3 w3_all(float x, float y, float z) {
  return (sc_w3){wf_all(x), wf_all(y), wf_all(z)};
}
SC_INLINE sc_w3 w3_load(const float* x, const float* y, const float* z, size_t index) {
  return (sc_w3){wf_load(x + index), wf_load(y + index), wf_load(z + index)};
}
SC_INLINE sc_w3 w3_sub(sc_w3 a, sc_w3 b) { return (sc_w3){a.x - b.x, a.y - b.y, a.z - b.z}; }
SC_INLINE sc_w3 w3_scale(sc_w3 a, sc_wf by) { return (sc_w3){a.x * by, a.y * by, a.z * by}; }
SC_INLINE sc_wf w3_dot(sc_w3 a, sc_w3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SC_INLINE sc_w3 w3_cross(sc_w3 a, sc_w3 b) {
  return (sc_w3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SC_INLINE sc_w3 w3_select(sc_wi mask, sc_w3 yes, sc_w3 no) {
  return (sc_w3){wf_select(mask, yes.x, no.x), wf_select(mask, yes.y, no.y),
                 wf_select(mask, yes.z, no.z)};
}

#endif
