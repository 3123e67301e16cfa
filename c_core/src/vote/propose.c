#include "vote/propose.h"

#include "base/random.h"
#include "vote/cluster.h"
#include "vote/voter.h"

/* Samples drawn to vote in a round, per square size of cued surface. An instance shows about a
 * third of one. */
constexpr float LEAST_DENSITY = 6.5F;
/* In square sizes. A model with less surface is sought more densely, so that it gets as many.
 */
constexpr float USUAL_AREA = 1.6F;
/* A scene with little to search gets more, up to this many in all at this density. */
constexpr float EASY_VOTERS = 200;
constexpr float MOST_DENSITY = 50;
/* Log-odds of chance added to the order of voters, which spreads them over the tile. */
constexpr float JITTER = 1.5F;
/* In log-odds. Samples this far under the cue's threshold still vote a little, since a half-hidden
 * part looks unlike its model. */
constexpr float THRESHOLD_SLACK = 0.7F;
/* In log-odds: what is worth voting from, worth aligning and worth refining. All fall by
 * EASING each time that the density grows e-fold. */
constexpr float LEAST_VOTER_ODDS = -1.5F;
constexpr float LEAST_VOTE_ODDS = -1.5F;
constexpr float LEAST_ROUGH_ODDS = 0.7F;
constexpr float EASING = 0.5F;
enum { WEIGHT_STEPS = 16, MOST_TILE_VOTERS = 64 /* a tile has 4 x 4 x 4 cells */ };

/* A sample's weight in the draw of voters rises with its odds. */
static float vote_weight_of(const sc_voting* voting, const sc_voter_set* set, size_t voter) {
  const float lead = sc_clamp(set->priority[voter] - voting->threshold, 0, SC_FULL_LEAD);
  return lead * (lead < 0.99F * SC_FULL_LEAD ? 1 - set->lull : 1) * (1 / SC_USUAL_LEAD);
}

/* A sample's area as it counts towards votes. */
static float sought_area(const sc_target* target) {
  return sc_coarse_area(target) *
         sc_clamp(USUAL_AREA / sc_surface_area(&target->model->surface), 0.5F, 3);
}

static void set_priorities(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  const sc_target* target = &voting->query->targets[index];
  for (size_t i = begin; i < end; ++i) {
    voting->voter_sets[index].priority[i] = target->odds
                                                ? target->odds[target->layer->coarse.source[i]]
                                                : voting->threshold + SC_USUAL_LEAD;
    voting->voter_sets[index].spent[i] = 0;
  }
}

bool sc_voting_begin(const sc_query* query, float threshold, sc_voting* voting) {
  sc_arena* keep = &query->context->keep;
  *voting = (sc_voting){query, SC_ZEROS(keep, sc_voter_set, query->count),
                        .threshold = sc_clamp(threshold, -3, 10) - THRESHOLD_SLACK};
  for (size_t i = 0; i < query->count && voting->voter_sets; ++i) {
    const sc_target* target = &query->targets[i];
    sc_voter_set* voter_set = &voting->voter_sets[i];
    voter_set->priority = SC_NEW(keep, float, sc_target_voters(target));
    voter_set->spent = SC_NEW(keep, uint8_t, sc_target_voters(target));
    voter_set->proposals =
        sc_arena_take(keep, sc_target_tiles(target), sizeof *voter_set->proposals);
    voter_set->counts = SC_ZEROS(keep, sc_tile_counts, sc_target_tiles(target));
  }
  return sc_query_parallel(query, sc_target_voters, 2048, set_priorities, voting);
}

static void vote_in_tiles(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  const sc_voter_set* voter_set = &voting->voter_sets[index];
  const sc_target* target = &voting->query->targets[index];
  const sc_grid* grid = &target->layer->coarse.grid;
  for (size_t tile = begin; tile < end; ++tile) {
    voter_set->counts[tile].earlier = voter_set->counts[tile].all;
    if (sc_out_of_time(voting->query->context)) continue;
    uint64_t random = tile * SC_ROUNDS + (uint64_t)voting->round;
    uint32_t samples[MOST_TILE_VOTERS];
    float order[MOST_TILE_VOTERS];
    size_t count = 0;
    float weight = 0;
    for (uint32_t i = grid->start[tile]; i < grid->start[tile + 1] && count < MOST_TILE_VOTERS;
         ++i) {
      const bool open = !voter_set->spent[i] && voter_set->priority[i] > voting->threshold;
      weight += open ? vote_weight_of(voting, voter_set, i) : 0;
      samples[count] = i;
      count += open;
    }
    /* By area, so that a model gets as many votes in a fine layer as in a coarse one. */
    const float wanted = voting->density * weight * sought_area(target) + sc_random_unit(&random);
    if (!(wanted >= 1)) continue;
    for (size_t k = 0; k < count; ++k)
      order[k] = voter_set->priority[samples[k]] + JITTER * sc_random_unit(&random);
    for (size_t voters = sc_fewer((size_t)wanted, count); voters > 0; --voters) {
      size_t top = 0;
      for (size_t k = 1; k < count; ++k) top = order[k] > order[top] ? k : top;
      order[top] = -INFINITY;
      voter_set->spent[samples[top]] = 1;
      sc_vote_from(voting, index, tile, samples[top]);
    }
  }
}

static void count_cued(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  sc_voter_set* voter_set = &voting->voter_sets[index];
  size_t count = 0;
  for (size_t i = begin; i < end; ++i)
    count += (size_t)(WEIGHT_STEPS * vote_weight_of(voting, voter_set, i));
  voter_set->cued += count;
}

/* `area` is that of the cued surface, in square sizes. */
static void set_effort(sc_voting* voting, float area) {
  voting->density = sc_clamp(EASY_VOTERS / area, LEAST_DENSITY, MOST_DENSITY);
  const float ease = EASING * logf(voting->density / LEAST_DENSITY);
  voting->least_voter_odds = LEAST_VOTER_ODDS + (voting->threshold + THRESHOLD_SLACK) - ease;
  voting->least_vote_odds = LEAST_VOTE_ODDS - ease;
  voting->least_rough_odds = LEAST_ROUGH_ODDS - ease;
}

bool sc_voting_round(sc_voting* voting, int round) {
  const sc_query* query = voting->query;
  for (size_t i = 0; i < query->count; ++i) voting->voter_sets[i].cued = 0;
  sc_query_parallel(query, sc_target_voters, 4096, count_cued, voting);
  float area = 1e-3F;
  for (size_t i = 0; i < query->count; ++i)
    area += (float)voting->voter_sets[i].cued / WEIGHT_STEPS * sought_area(&query->targets[i]);
  set_effort(voting, area);
  voting->round = round;
  return sc_query_parallel(voting->query, sc_target_tiles, 2, vote_in_tiles, voting) &&
         sc_query_parallel(voting->query, sc_target_tiles, 16, sc_choose_in_tiles, voting);
}

const sc_proposal* sc_next_chosen(sc_chosen_walk* walk) {
  const size_t tiles = sc_target_tiles(&walk->voting->query->targets[walk->target]);
  for (;;) {
    while (walk->left.begin != walk->left.end) {
      const sc_proposal* proposal = walk->left.begin++;
      if (proposal->chosen) return proposal;
    }
    if (walk->next_tile == tiles) return nullptr;
    walk->left = sc_round_proposals(walk->voting, walk->target, walk->next_tile++);
  }
}
