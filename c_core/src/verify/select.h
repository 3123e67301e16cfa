/* Global verification (Aldoma et al. 2012): the subset of all hypotheses that best explains the
 * scan, with no point explained twice. */
#ifndef SC_VERIFY_SELECT_H
#define SC_VERIFY_SELECT_H

#include "refine/hypothesis.h"

/* Sets `accepted` to 0 or 1 for each hypothesis. One that scores under `min_score` is rejected. */
bool sc_select(const sc_query* query, const sc_hypothesis* hypotheses, size_t count,
               float min_score, uint64_t seed, uint8_t* accepted);

#endif
