/* The cue's evidence from local shape: spin images, scored by a directed search. */
#ifndef SC_CUE_SHAPE_H
#define SC_CUE_SHAPE_H

#include "model/classifier.h"
#include "scene/scene.h"

/* One model's cue in one scene. */
typedef struct sc_cue {
  const sc_classifier* classifier;
  const sc_layer* layer;
  float* odds; /* per cell: log-odds of being worth keeping; -infinity if it has no sample */
} sc_cue;

/* Sets each cue's odds. The search grows from cells that reach the threshold, in log-odds. */
bool sc_cue_by_shape(spincue_context* context, const sc_scene* scene, spincue_classifier classifier,
                     float threshold, sc_cue* cues, size_t count);

/* Fails the call if an option is out of range. */
bool sc_check_cue_options(spincue_context* context, const spincue_cue_options* options);

/* The log-odds of a threshold from 0 to 1. */
static inline float sc_log_odds(float threshold) {
  return sc_clamp(logf(threshold / (1 - threshold)), -1e30F, 1e30F);
}

#endif
