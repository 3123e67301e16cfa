#include "search/sightings.h"

#include "search/search.h"
#include "verify/select.h"
#include "vote/propose.h"

/* Poses for each target and round: enough to tell one instance from several. */
enum { MOST_CHECKED = 12, ROUNDS = 2 };
/* Below this a pose adds nothing to the count of instances. */
constexpr float LEAST_SCORE = 0.001F;
/* A lone pose with a middling score is mostly the part, half hidden. */
constexpr float DOUBT_WEIGHT = 0.35F;

/* Lists a target's most promising proposals, and returns how many. */
static size_t list_best(const sc_voting* voting, size_t target, sc_hypothesis* listed) {
  const sc_proposal* best[MOST_CHECKED + 1];
  size_t count = 0;
  sc_chosen_walk walk = {.voting = voting, .target = target};
  for (const sc_proposal* proposal; (proposal = sc_next_chosen(&walk));) {
    size_t at = count;
    for (; at > 0 && best[at - 1]->margin < proposal->margin; --at) best[at] = best[at - 1];
    best[at] = proposal;
    count = sc_fewer(count + 1, MOST_CHECKED);
  }
  for (size_t i = 0; i < count; ++i)
    listed[i] = (sc_hypothesis){.target = target, .scene_from_model = best[i]->scene_from_model};
  return count;
}

/* Voting misses some instances. That is likely if it saw none, or if it saw more than one. */
static float odds_of_unseen(const sc_sightings* sightings, const uint8_t* accepted, size_t target) {
  float best = 0;
  float sum = 0;
  for (size_t i = 0; i < sightings->count; ++i) {
    const sc_hypothesis* seen = &sightings->hypotheses[i];
    if (!accepted[i] || seen->target != target) continue;
    best = sc_max(best, seen->score);
    sum += seen->score;
  }
  best = sc_max(best, LEAST_SCORE);
  return (DOUBT_WEIGHT * (1 - best) + sc_max(sum - best, 0) / best) / best;
}

static bool add_round(sc_voting* voting, int round, uint8_t* accepted, sc_sightings* sightings) {
  const sc_query* query = voting->query;
  if (!sc_voting_round(voting, round)) return false;
  sc_lap(query->context, SPINCUE_STAGE_VOTE);
  const size_t first = sightings->count;
  for (size_t target = 0; target < query->count; ++target)
    sightings->count += list_best(voting, target, sightings->hypotheses + sightings->count);
  if (!sc_assess_seeds(query, sightings->hypotheses + first, sightings->count - first) ||
      !sc_select(query, sightings->hypotheses, sightings->count, LEAST_SCORE,
                 spincue_verify_defaults().seed, accepted)) {
    return false;
  }
  for (size_t target = 0; target < query->count; ++target)
    sightings->unseen[target] = odds_of_unseen(sightings, accepted, target);
  return true;
}

bool sc_sight_models(const sc_query* query, sc_sightings* sightings) {
  spincue_context* context = query->context;
  const size_t most = query->count * MOST_CHECKED * ROUNDS;
  *sightings = (sc_sightings){.hypotheses = SC_NEW(&context->keep, sc_hypothesis, most),
                              .unseen = SC_NEW(&context->keep, float, query->count)};
  uint8_t* accepted = SC_NEW(&context->keep, uint8_t, most);
  sc_voting voting;
  bool may_drop = sc_voting_begin(query, 0, &voting);
  /* A second instance that one round missed is sought again before the rest is given up. */
  for (int round = 0; round < ROUNDS && may_drop; ++round) {
    if (!add_round(&voting, round, accepted, sightings)) return false;
    may_drop = false;
    for (size_t i = 0; i < query->count; ++i)
      may_drop |= sightings->unseen[i] < SC_TOO_LIKELY_UNSEEN;
  }
  return sc_ok(context);
}
