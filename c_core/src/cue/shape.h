/* The cue's evidence from local shape: spin images, scored by a directed search. */
#ifndef SC_CUE_SHAPE_H
#define SC_CUE_SHAPE_H

#include "cue/target.h"

/* Sets each target's odds: -infinity for a cell with no sample. The search grows from cells whose
 * log-odds reach `bar`. */
bool sc_cue_by_shape(const sc_hunt* hunt, spincue_classifier classifier, float bar);

/* Fails the call if an option is out of range. */
bool sc_check_cue_options(spincue_context* context, const spincue_cue_options* options);

/* The log-odds of a threshold from 0 to 1. */
static inline float sc_cue_bar(float threshold) {
  return sc_clamp(logf(threshold / (1 - threshold)), -1e30F, 1e30F);
}

#endif
