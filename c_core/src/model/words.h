/* A model's vocabulary of spin images, and the words of it that sparse PCA finds informative. */
#ifndef SC_MODEL_WORDS_H
#define SC_MODEL_WORDS_H

#include <spincue/spincue.h>

#include "base/dispatch.h"
#include "model/surface.h"

enum { SC_WORD_WIDTH = 8, SC_WORD_BINS = (SC_WORD_WIDTH + 1) * (2 * SC_WORD_WIDTH + 1) };

/* Only 4-byte fields, none of them an index: any bits are safe to use. */
typedef struct sc_words {
  /* Each word's mean image. Bins are square roots, which makes distances Hellinger's. */
  float centres[SC_WORD_BINS][SPINCUE_WORD_COUNT];
  float frequency[SPINCUE_WORD_COUNT];
  uint32_t kept[SPINCUE_WORD_COUNT]; /* 0 or 1 */
  uint32_t components;
  float variance_share, gap;
} sc_words;

bool sc_words_train(spincue_context* context, const sc_surface* surface, sc_words* words);

/* How the words' images are taken, for a model of this diameter. */
spincue_spin_options sc_words_spin(double diameter);

/* Turns an image into its square roots, in place. */
SC_DECLARE_KERNEL(void, sc_root_image, (float* image));
/* The word nearest to a rooted image, the first among equals; SPINCUE_NO_WORD if it is not finite.
 */
SC_DECLARE_KERNEL(uint8_t, sc_nearest_word, (const sc_words* words, const float* roots));

#endif
