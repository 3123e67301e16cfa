#include "base/wide.h"
#include "model/words.h"

void SC_KERNEL(sc_root_image)(float* image) {
  for (size_t bin = 0; bin < SC_WORD_BINS; ++bin) image[bin] = sqrtf(image[bin]);
}

uint8_t SC_KERNEL(sc_nearest_word)(const sc_words* words, const float* roots) {
  enum { VECTORS = SPINCUE_WORD_COUNT / SC_LANES };
  sc_wf sums[VECTORS] = {};
  for (size_t bin = 0; bin < SC_WORD_BINS; ++bin) {
#pragma GCC unroll 16
    for (size_t part = 0; part < VECTORS; ++part) {
      const sc_wf difference = wf_load(words->centres[bin] + part * SC_LANES) - roots[bin];
      sums[part] += difference * difference;
    }
  }
  float distances[SPINCUE_WORD_COUNT];
  for (size_t part = 0; part < VECTORS; ++part) wf_store(distances + part * SC_LANES, sums[part]);
  size_t nearest = SPINCUE_NO_WORD;
  float least = INFINITY;
  for (size_t word = 0; word < SPINCUE_WORD_COUNT; ++word) {
    nearest = distances[word] < least ? word : nearest;
    least = sc_min(distances[word], least);
  }
  return (uint8_t)nearest;
}
