/* Tracking on the pixels alone. While the tracked parts account for all that has changed since the
 * last search, a scan needs no layers and no search, and the parts keep their scores. */
#ifndef SC_SEARCH_FOLLOW_H
#define SC_SEARCH_FOLLOW_H

#include "search/search.h"
#include "search/tracker.h"

/* Notes what following needs to know of a search that ran to its end. */
bool sc_prepare_to_follow(const sc_scope* scope, const spincue_find_options* options,
                          const float* best_scores, sc_history* next);

/* Follows the parts of the options' tracker, with the scope's query, which gets no layers. False if
 * the scan must be searched: `cloud` may then have been prepared for that. The models and the cloud
 * have been checked. */
bool sc_follow(spincue_context* context, const spincue_model* const* models, size_t model_count,
               spincue_cloud* cloud, const spincue_find_options* options, const sc_scope* scope,
               sc_query* query, sc_finds* finds);

#endif
