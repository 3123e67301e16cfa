/* One voter's way to a proposal. Each step costs more than the last, and is judged before the next.
 */
#ifndef SC_VOTE_VOTER_H
#define SC_VOTE_VOTER_H

#include "vote/propose.h"

/* Offers the tile what a coarse sample of it votes for. `index` is the target's. */
void sc_vote_from(const sc_voting* voting, size_t index, size_t tile, size_t voter);

#endif
