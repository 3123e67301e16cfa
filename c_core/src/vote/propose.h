/* Rough poses: a few votes in every tile of the scene, each aligned and rated. */
#ifndef SC_VOTE_PROPOSE_H
#define SC_VOTE_PROPOSE_H

#include "query/query.h"

enum {
  SC_ROUNDS = 4,
  SC_PROPOSALS_PER_ROUND = 2,
  SC_TILE_PROPOSALS = SC_ROUNDS * SC_PROPOSALS_PER_ROUND
};

/* A priority this far above the threshold gets the round's density of votes. */
constexpr float SC_USUAL_LEAD = 1.43F;
/* A priority this far above the threshold gets all the votes that one can. */
constexpr float SC_FULL_LEAD = 5.7F;

typedef struct sc_proposal {
  sc_pose scene_from_model;
  sc_v3 voter;
  float margin; /* log-odds of being right, above the least that is followed up; 0: none */
  bool chosen;  /* for refinement */
} sc_proposal;

/* Of a tile's proposals: how many it has, and how many it had before this round. */
typedef struct sc_tile_counts {
  uint8_t all, earlier;
} sc_tile_counts;

/* One target's search. Its voters are the layer's coarse samples. */
typedef struct sc_voter_set {
  float* priority; /* per voter: the cue's log-odds; -infinity once it is explained */
  uint8_t* spent;  /* per voter: it has been a reference point */
  sc_proposal (*proposals)[SC_TILE_PROPOSALS]; /* per tile, by round */
  sc_tile_counts* counts;
  float lull; /* the share of its votes that it does without, but where a find is challenged */
  atomic_size_t cued; /* the voters' weights in the draw, summed */
} sc_voter_set;

typedef struct sc_voting {
  const sc_query* query;
  sc_voter_set* voter_sets; /* per target */
  float threshold;          /* only samples with a priority above it vote */
  int round;
  float density; /* of voters in this round, per square size */
  /* What is worth voting from, worth aligning and worth refining in this round. */
  float least_voter_odds, least_vote_odds, least_rough_odds;
} sc_voting;

typedef struct sc_proposals {
  sc_proposal *begin, *end;
} sc_proposals;

/* A tile's proposals of this round. */
static inline sc_proposals sc_round_proposals(const sc_voting* voting, size_t target, size_t tile) {
  const sc_voter_set* set = &voting->voter_sets[target];
  return (sc_proposals){set->proposals[tile] + set->counts[tile].earlier,
                        set->proposals[tile] + set->counts[tile].all};
}

/* `threshold` is the cue's threshold, in log-odds. A target with no odds votes from everywhere. */
bool sc_voting_begin(const sc_query* query, float threshold, sc_voting* voting);

/* Fills in the round's proposals. They are then clustered, and the best of each cluster is chosen
 * unless it is outdone by several others in the same place. */
bool sc_voting_round(sc_voting* voting, int round);

/* Over one target's proposals that this round has chosen. The rest starts at zero. */
typedef struct sc_chosen_walk {
  const sc_voting* voting;
  size_t target;
  size_t next_tile;
  sc_proposals left;
} sc_chosen_walk;

/* Null at the end. */
const sc_proposal* sc_next_chosen(sc_chosen_walk* walk);

#endif
