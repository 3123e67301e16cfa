#include "search/search.h"

#include "cue/mixture.h"
#include "refine/inliers.h"
#include "score/peers.h"
#include "search/pick.h"
#include "search/rejections.h"
#include "verify/select.h"
#include "vote/propose.h"

/* Under a time limit, a round's voting and then its refinement may use this share of what is left.
 */
constexpr double VOTING_TIME = 0.6;
constexpr double REFINING_TIME = 0.7;
/* The share of its votes that a model does without once it has been found. */
constexpr float LULL = 0.6F;
/* Seeds are two rounds before the first, so that they are past their challenge. */
enum { SEED_ROUND = -2 };

typedef struct assess_job {
  const sc_query* query;
  sc_assessment how;
  sc_hypothesis* fresh;
} assess_job;

static void assess_some(void* data, size_t begin, size_t end, int) {
  const assess_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    job->fresh[i].score = 0;
    if (v3_length(job->fresh[i].scene_from_model.shift) < SC_GRID_REACH &&
        !sc_out_of_time(job->query->context))
      sc_assess(job->query, job->how, &job->fresh[i]);
  }
}

static bool assess_all(const sc_query* query, sc_assessment how, sc_hypothesis* fresh,
                       size_t count) {
  sc_allot_time(query->context, REFINING_TIME);
  sc_parallel(query->context, count, 1, assess_some, &(assess_job){query, how, fresh});
  sc_lap(query->context, SPINCUE_STAGE_REFINE);
  return sc_ok(query->context);
}

bool sc_assess_seeds(const sc_query* query, sc_hypothesis* seeds, size_t count) {
  for (size_t i = 0; i < count; ++i) seeds[i].round = SEED_ROUND;
  return assess_all(query, SC_REFINED, seeds, count);
}

/* Counts the round's chosen proposals and, given room, turns them into hypotheses. */
static size_t list_chosen(const sc_voting* voting, sc_hypothesis* fresh) {
  size_t count = 0;
  for (size_t target = 0; target < voting->query->count; ++target) {
    sc_chosen_walk walk = {.voting = voting, .target = target};
    for (const sc_proposal* proposal; (proposal = sc_next_chosen(&walk)); ++count) {
      if (!fresh) continue;
      fresh[count] = (sc_hypothesis){
          .target = target, .round = voting->round, .scene_from_model = proposal->scene_from_model};
    }
  }
  return count;
}

static bool add_findings(spincue_context* context, const sc_hypothesis* fresh, size_t count,
                         float min_score, sc_findings* findings) {
  const float least = sc_min(min_score, SC_LEAST_HOPEFUL_SCORE);
  size_t total = findings->count;
  for (size_t i = 0; i < count; ++i) total += fresh[i].score >= least;
  sc_hypothesis* all = SC_NEW(&context->keep, sc_hypothesis, total);
  findings->accepted = SC_NEW(&context->keep, uint8_t, total);
  if (!sc_ok(context)) return false;
  if (findings->count > 0) memcpy(all, findings->hypotheses, findings->count * sizeof *all);
  findings->hypotheses = all;
  for (size_t i = 0; i < count; ++i) {
    float* best = &findings->best_scores[fresh[i].target];
    *best = sc_max(*best, fresh[i].score);
    if (fresh[i].score >= least) all[findings->count++] = fresh[i];
  }
  return true;
}

typedef struct verdict {
  float* priority;
  float value;
} verdict;

static void set_priority(void* data, const uint32_t* samples, size_t count) {
  const verdict* given = data;
  for (size_t i = 0; i < count; ++i) {
    float* priority = &given->priority[samples[i]];
    if (*priority > -INFINITY) *priority = given->value;
  }
}

typedef struct round_job {
  const sc_voting* voting;
  const sc_findings* findings;
} round_job;

static float instances_found(const sc_findings* findings, size_t target) {
  float instances = 0;
  for (size_t i = 0; i < findings->count; ++i) {
    const sc_hypothesis* found = &findings->hypotheses[i];
    instances += findings->accepted[i] && found->target == target ? found->score : 0;
  }
  return instances;
}

/* From here on, no sample is passed over for its shape. */
static void trust_finds_over_shape(const sc_voting* voting, size_t index) {
  sc_target* target = &voting->query->targets[index];
  target->screened = false;
  float* priority = voting->voter_sets[index].priority;
  for (size_t i = 0; i < sc_target_voters(target); ++i) {
    if (priority[i] > voting->threshold)
      priority[i] = sc_max(priority[i], voting->threshold + SC_USUAL_LEAD);
  }
}

/* A model that has been found once, and no more, leaves most of its votes to the others. */
static void adjust_effort(const round_job* job, size_t target) {
  if (!job->voting->query->targets[target].odds) return;
  const float instances = instances_found(job->findings, target);
  job->voting->voter_sets[target].lull = instances > SC_SURE_SCORE && instances <= 1 ? LULL : 0;
  if (sc_is_plentiful(instances)) trust_finds_over_shape(job->voting, target);
}

/* A new find may be the right part in the wrong pose, so its model votes there once more, and
 * hard. After that, and for all other models at once, the points of a sure find are left out. */
static void steer_next_round(void* data, size_t begin, size_t end, int) {
  const round_job* job = data;
  const sc_query* query = job->voting->query;
  for (size_t target = begin; target < end; ++target) {
    const sc_tiles* tiles = &query->targets[target].layer->coarse;
    adjust_effort(job, target);
    for (size_t i = 0; i < job->findings->count; ++i) {
      const sc_hypothesis* found = &job->findings->hypotheses[i];
      if (!job->findings->accepted[i] || found->round + 1 < job->voting->round) continue;
      const bool challenged = found->target == target && found->round == job->voting->round &&
                              found->score < SC_CERTAIN_SCORE;
      if (!challenged && found->score < SC_SURE_SCORE) continue;
      verdict given = {job->voting->voter_sets[target].priority,
                       challenged ? job->voting->threshold + SC_FULL_LEAD : -INFINITY};
      sc_visit_inliers(query->context->isa, &query->targets[found->target],
                       &found->scene_from_model, found->tolerance + 0.01F, &tiles->grid,
                       tiles->grid.start, tiles->points.at, set_priority, &given);
    }
  }
}

typedef struct scope_job {
  const sc_voting* voting;
  const sc_scope* scope;
} scope_job;

static void spend_out_of_scope(void* data, size_t target, size_t begin, size_t end) {
  const scope_job* job = data;
  const sc_voter_set* voter_set = &job->voting->voter_sets[target];
  const sc_vectors samples = job->voting->query->targets[target].layer->coarse.points.at;
  for (size_t i = begin; i < end; ++i) {
    voter_set->spent[i] = voter_set->priority[i] > -INFINITY &&
                          !sc_scope_votes_from(job->scope, target, sc_get(samples, i), i);
  }
}

/* Takes out of the search what the seeds explain, and what is out of scope. */
static bool narrow_search(sc_voting* voting, const sc_search_plan* plan, sc_findings* findings) {
  const sc_query* query = voting->query;
  round_job seeded = {voting, findings};
  voting->round = SEED_ROUND + 1;
  if (plan->seed_count > 0 &&
      !(add_findings(query->context, plan->seeds, plan->seed_count, plan->min_score, findings) &&
        sc_select(query, findings->hypotheses, findings->count, plan->min_score,
                  spincue_verify_defaults().seed, findings->accepted) &&
        sc_parallel(query->context, query->count, 1, steer_next_round, &seeded)))
    return false;
  scope_job job = {voting, plan->scope};
  return sc_scope_is_whole(plan->scope) ||
         sc_query_parallel(query, sc_target_voters, 4096, spend_out_of_scope, &job);
}

/* Lets the doubtful hypotheses take what the others leave, and accepts by the scores among peers.
 */
static bool conclude(const sc_query* query, float min_score, sc_findings* findings) {
  sc_hypothesis* all = findings->hypotheses;
  if (!sc_select(query, all, findings->count, 0, spincue_verify_defaults().seed,
                 findings->accepted) ||
      !sc_score_among_peers(query, all, findings->accepted, findings->count))
    return false;
  for (size_t i = 0; i < findings->count; ++i) findings->best_scores[all[i].target] = 0;
  for (size_t i = 0; i < findings->count; ++i) {
    float* best = &findings->best_scores[all[i].target];
    *best = sc_max(*best, all[i].score);
    findings->accepted[i] &= all[i].score >= min_score;
  }
  sc_lap(query->context, SPINCUE_STAGE_VERIFY);
  return true;
}

bool sc_search(const sc_query* query, const sc_search_plan* plan, sc_findings* findings) {
  spincue_context* context = query->context;
  const float min_score = plan->min_score;
  *findings = (sc_findings){.best_scores = SC_ZEROS(&context->keep, float, query->count)};
  if (plan->shortlists) findings->shortlist = SC_ZEROS(&context->keep, sc_shortlist, 1);
  sc_voting voting;
  if (!sc_voting_begin(query, plan->threshold, &voting) || !narrow_search(&voting, plan, findings))
    return false;
  for (int round = 0; round < SC_ROUNDS && !findings->stopped_early; ++round) {
    sc_allot_time(context, VOTING_TIME);
    if (!sc_progress(context, "searching", 0.5 + 0.5 * round / SC_ROUNDS) ||
        !sc_voting_round(&voting, round))
      return false;
    sc_lap(context, SPINCUE_STAGE_VOTE);

    const sc_mark mark = sc_arena_mark(&context->scratch);
    const size_t count = list_chosen(&voting, nullptr);
    sc_hypothesis* fresh = SC_NEW(&context->scratch, sc_hypothesis, count);
    if (!sc_ok(context)) return false;
    list_chosen(&voting, fresh);
    if (!assess_all(query, SC_SCREENED, fresh, count) ||
        !add_findings(context, fresh, count, min_score, findings))
      return false;
    sc_shortlist_add(findings->shortlist, fresh, count);
    sc_arena_release(&context->scratch, mark);

    if (!sc_select(query, findings->hypotheses, findings->count, min_score,
                   spincue_verify_defaults().seed, findings->accepted))
      return false;
    if (round + 1 < SC_ROUNDS)
      sc_parallel(context, query->count, 1, steer_next_round, &(round_job){&voting, findings});
    sc_allot_time(context, 1);
    findings->stopped_early =
        (round + 1 < SC_ROUNDS && sc_out_of_time(context)) ||
        (plan->enough > 0 && sc_enough_to_pick(plan->scope, findings, round, plan->enough));
    sc_lap(context, SPINCUE_STAGE_VERIFY);
  }
  return sc_ok(context) && conclude(query, min_score, findings);
}
