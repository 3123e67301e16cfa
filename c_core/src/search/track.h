/* A search with a tracker: the last scan's poses are tried first, and only what has changed is
 * searched. */
#ifndef SC_SEARCH_TRACK_H
#define SC_SEARCH_TRACK_H

#include "search/search.h"

/* Gives the plan its seeds, and narrows the scope. */
bool sc_track_begin(const spincue_tracker* tracker, sc_scope* scope, sc_search_plan* plan);

/* Gives the finds their ids, and turns each to the symmetric pose nearest its last. The tracker's
 * next state is then ready, but takes effect only with sc_tracker_commit. */
bool sc_track_match(spincue_tracker* tracker, const sc_scope* scope,
                    const spincue_find_options* options, const sc_findings* findings,
                    sc_finds* finds);

#endif
