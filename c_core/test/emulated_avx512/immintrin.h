/* The AVX-512 intrinsics of base/wide.h in plain C. With this folder on the include path and
 * __AVX512F__ defined, every kernel has 16 lanes and runs on any x86-64 CPU. */
#ifndef TEST_EMULATED_AVX512_IMMINTRIN_H
#define TEST_EMULATED_AVX512_IMMINTRIN_H

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef float __m512 __attribute__((vector_size(64)));
typedef float __m128 __attribute__((vector_size(16)));
typedef long long __m512i __attribute__((vector_size(64)));
typedef uint16_t __mmask16;
typedef int32_t emulated_ints __attribute__((vector_size(64)));
typedef uint8_t emulated_bytes __attribute__((vector_size(64)));

#define EMULATED static inline __attribute__((always_inline, unused))
#define EMULATED_SELECT(mask, yes, no) \
  (((__m512i)(mask) & (__m512i)(yes)) | (~(__m512i)(mask) & (__m512i)(no)))

EMULATED __m512 _mm512_sqrt_ps(__m512 a) {
  for (int lane = 0; lane < 16; ++lane) a[lane] = sqrtf(a[lane]);
  return a;
}

EMULATED __m512 _mm512_min_ps(__m512 a, __m512 b) { return (__m512)EMULATED_SELECT(a < b, a, b); }
EMULATED __m512 _mm512_max_ps(__m512 a, __m512 b) { return (__m512)EMULATED_SELECT(a > b, a, b); }

EMULATED __m512i _mm512_max_epu8(__m512i a, __m512i b) {
  return EMULATED_SELECT((emulated_bytes)a > (emulated_bytes)b, a, b);
}

EMULATED __m512i _mm512_adds_epu8(__m512i a, __m512i b) {
  const emulated_bytes sum = (emulated_bytes)a + (emulated_bytes)b;
  return (__m512i)sum | (__m512i)(sum < (emulated_bytes)a);
}

EMULATED __mmask16 _mm512_movepi32_mask(__m512i a) {
  unsigned bits = 0;
  for (int lane = 0; lane < 16; ++lane) bits |= (unsigned)(((emulated_ints)a)[lane] < 0) << lane;
  return (__mmask16)bits;
}

EMULATED __m512i _mm512_i32gather_epi32(__m512i index, const void* table, int scale) {
  int32_t items[16];
  for (int lane = 0; lane < 16; ++lane) {
    memcpy(&items[lane], (const char*)table + (int64_t)((emulated_ints)index)[lane] * scale, 4);
  }
  memcpy(&index, items, sizeof items);
  return index;
}

EMULATED __m128 _mm_loadu_ps(const float* from) {
  __m128 quad;
  memcpy(&quad, from, sizeof quad);
  return quad;
}

EMULATED __m512 _mm512_insertf32x4(__m512 a, __m128 quad, int place) {
  for (int lane = 0; lane < 4; ++lane) a[4 * place + lane] = quad[lane];
  return a;
}

EMULATED __m512 _mm512_broadcast_f32x4(__m128 quad) {
  __m512 all = {};
  for (int lane = 0; lane < 16; ++lane) all[lane] = quad[lane % 4];
  return all;
}

EMULATED __m512 _mm512_unpacklo_ps(__m512 a, __m512 b) {
  return __builtin_shufflevector(a, b, 0, 16, 1, 17, 4, 20, 5, 21, 8, 24, 9, 25, 12, 28, 13, 29);
}
EMULATED __m512 _mm512_unpackhi_ps(__m512 a, __m512 b) {
  return __builtin_shufflevector(a, b, 2, 18, 3, 19, 6, 22, 7, 23, 10, 26, 11, 27, 14, 30, 15, 31);
}

EMULATED __m512i _mm512_maskz_compress_epi32(__mmask16 bits, __m512i a) {
  emulated_ints packed = {};
  for (int lane = 0, count = 0; lane < 16; ++lane) {
    if (bits >> lane & 1) packed[count++] = ((emulated_ints)a)[lane];
  }
  return (__m512i)packed;
}

#endif
