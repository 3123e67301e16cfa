/* SplitMix64 (Steele, Lea and Flood 2014): the same numbers on every machine. */
#ifndef SC_BASE_RANDOM_H
#define SC_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t sc_random(uint64_t* state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

/* In [0, 1). */
static inline float sc_random_unit(uint64_t* state) {
  return (float)(sc_random(state) >> 40) * 0x1p-24F;
}

/* In [0, count). */
static inline uint32_t sc_random_below(uint64_t* state, uint32_t count) {
  return (uint32_t)((sc_random(state) >> 32) * count >> 32);
}

#endif
