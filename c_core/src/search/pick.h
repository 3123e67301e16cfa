/* Which parts a robot should take first. */
#ifndef SC_SEARCH_PICK_H
#define SC_SEARCH_PICK_H

#include "search/search.h"

/* Whether that many of the accepted hypotheses are wanted, beyond doubt and unhidden, so that a
 * further round would not change the pick. `round` is the one just done. */
bool sc_enough_to_pick(const sc_scope* scope, const sc_findings* findings, int round, size_t count);

/* Higher is better: sure, unhidden, and then on top. */
float sc_pickability(const sc_query* query, const sc_hypothesis* found);

#endif
