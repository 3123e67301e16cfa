/* Which proposals are worth refining: the best of each cluster, and few in any one place. */
#ifndef SC_VOTE_CLUSTER_H
#define SC_VOTE_CLUSTER_H

#include "vote/propose.h"

/* Keeps the round's best proposals of a tile that are not one cluster, best first. */
void sc_offer(const sc_voting* voting, size_t target, size_t tile, sc_proposal offered);

/* Sets `chosen` in the round's proposals. A sc_target_task over tiles, whose job is the voting. */
void sc_choose_in_tiles(void* voting, size_t target, size_t begin, size_t end);

#endif
