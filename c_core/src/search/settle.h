/* The last pass over what a search has found. */
#ifndef SC_SEARCH_SETTLE_H
#define SC_SEARCH_SETTLE_H

#include "search/search.h"

/* Examines the accepted hypotheses, and selects again until every accepted one is examined. */
bool sc_settle(const sc_query* query, float min_score, sc_findings* findings);

#endif
