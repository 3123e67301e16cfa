/* The Bayesian classifier of spin images (Carmichael and Hebert, "3-D cueing"): a histogram of
 * the values of each bin, and bins taken as independent. Here it is a mixture of such models; the
 * paper's is a mixture of one. */
#ifndef SC_MODEL_CLASSIFIER_H
#define SC_MODEL_CLASSIFIER_H

#include "spatial/layer.h"

enum {
  SC_CUE_ALPHAS = 4,
  SC_CUE_BETAS = 8,
  SC_CUE_SHEETS = 3, /* by the angle between the two normals */
  SC_CUE_BINS = SC_CUE_ALPHAS * SC_CUE_BETAS * SC_CUE_SHEETS,
  SC_CUE_VALUES = 4,
  SC_COMPONENTS = 32
};

/* Each bin is the area that fell in it, from 0 (none) to SC_CUE_VALUES - 1. */
typedef struct sc_cue_image {
  uint8_t bins[SC_CUE_BINS];
} sc_cue_image;

/* Natural logarithms of probabilities, in units of 1 / SC_LOG_STEPS: a table fits the fastest
 * cache. */
enum { SC_LOG_STEPS = 32 };
typedef struct sc_mixture {
  uint16_t prior[SC_COMPONENTS]; /* all negated */
  uint16_t value[SC_CUE_BINS][SC_CUE_VALUES][SC_COMPONENTS];
} sc_mixture;

typedef struct sc_classifier {
  sc_mixture views;      /* of partial, noisy views */
  sc_mixture whole;      /* the paper's: one component, of the whole model */
  float whole_threshold; /* the log-likelihood that most images of the views reach under it */
} sc_classifier;

/* The spin image of a tiled sample. Its size follows the layer's, so that its models share it. */
SC_DECLARE_KERNEL(void, sc_cue_image_at,
                  (const sc_layer* layer, uint32_t sample, sc_cue_image* image));

/* The log-likelihood under the best component, which goes to `component` unless that is null. */
SC_DECLARE_KERNEL(float, sc_likelihood,
                  (const sc_mixture* mixture, const sc_cue_image* image, uint8_t* component));

/* Leaves room for the clutter and occlusion that training does not show. */
constexpr float SC_SMOOTHING = 0.05F;

typedef struct sc_mixture_plan {
  int components, rounds;
  float smoothing; /* the share of each histogram that is spread evenly over the values */
} sc_mixture_plan;

/* Fits by hard expectation-maximisation. `labels` has room for a byte an image. */
SC_DECLARE_KERNEL(void, sc_mixture_fit,
                  (const sc_cue_image* images, size_t count, sc_mixture_plan plan, uint8_t* labels,
                   sc_mixture* mixture));

#endif
