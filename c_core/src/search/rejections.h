/* The best candidates that were not accepted, and why. */
#ifndef SC_SEARCH_REJECTIONS_H
#define SC_SEARCH_REJECTIONS_H

#include "search/search.h"

/* Most are wrong poses of parts that were found, so many are kept for each that is shown. */
enum { SC_SHORTLISTED = 256 };

typedef struct sc_candidate {
  size_t target;
  sc_pose scene_from_model;
  float score;
} sc_candidate;

/* The best of a search's hypotheses, however low they scored, best first. */
typedef struct sc_shortlist {
  size_t count;
  sc_candidate candidates[SC_SHORTLISTED];
} sc_shortlist;

/* The list may be null. */
void sc_shortlist_add(sc_shortlist* list, const sc_hypothesis* hypotheses, size_t count);

/* Adds them to a result, each on a piece of the scan that nothing better explains. */
bool sc_report_rejections(const sc_scope* scope, const sc_findings* findings,
                          const spincue_find_options* options, spincue_find_result* result);

#endif
