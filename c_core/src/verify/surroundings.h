/* The scan right around a find. In a heap it belongs to other finds, and around a model that fits
 * a piece of something else it belongs to none (the clutter term of Aldoma et al. 2012). */
#ifndef SC_VERIFY_SURROUNDINGS_H
#define SC_VERIFY_SURROUNDINGS_H

#include "refine/hypothesis.h"

typedef struct sc_surroundings {
  float area;      /* in square sizes, wide planes aside */
  float explained; /* the share of that on other finds, each counted as far as it is trusted */
  float alike;     /* the other finds of its model within a diameter or two, counted likewise */
  float lead;      /* in log-odds, over the best other pose of its model on the same points */
} sc_surroundings;

/* Sets an item of `surroundings` for each accepted hypothesis. */
bool sc_measure_surroundings(const sc_query* query, const sc_hypothesis* hypotheses,
                             const uint8_t* accepted, size_t count, sc_surroundings* surroundings);

#endif
