/* From the search's hypotheses to the caller's instances. */
#ifndef SC_SEARCH_REPORT_H
#define SC_SEARCH_REPORT_H

#include "search/search.h"

/* Fills in the result, in the finds' order. `labels` may be null, or holds `points` items. */
bool sc_report(const sc_scope* scope, const sc_finds* finds, const float* best_scores,
               size_t points, uint32_t* labels, spincue_find_result* result);

/* Opens and closes a public call whose result is empty unless it succeeds. */
bool sc_begin_finding(spincue_context* context, spincue_find_result* result);
spincue_status sc_end_finding(spincue_context* context, spincue_find_result* result);

#endif
