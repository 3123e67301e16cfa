/* The cue's second kind of evidence: where a short search sees the models, and whether it is
 * likely to have seen every instance. */
#ifndef SC_SEARCH_SIGHTINGS_H
#define SC_SEARCH_SIGHTINGS_H

#include "refine/hypothesis.h"

/* While the odds of an unseen instance are at least this, nothing is held against any point. */
constexpr float SC_TOO_LIKELY_UNSEEN = 0.6F;

typedef struct sc_sightings {
  size_t count;
  sc_hypothesis* hypotheses; /* the best few of each target, refined and scored */
  float* unseen;             /* per target: the odds of an instance that is not among them */
} sc_sightings;

bool sc_sight_models(const sc_query* query, sc_sightings* sightings);

#endif
