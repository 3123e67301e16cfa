#include "search/search.h"

#include "cue/mixture.h"
#include "model/align.h"
#include "score/peers.h"
#include "search/pick.h"
#include "search/rejections.h"
#include "verify/select.h"
#include "vote/propose.h"

/* Under a time limit, a round's voting and then its refinement may use this share of what is left.
 */
static const double VOTING_TIME = 0.6;
static const double REFINING_TIME = 0.7;
/* Seeds are two rounds before the first, so that they are past their challenge. */
enum { SEED_ROUND = -2 };

void sc_claim_points(const sc_hunt* hunt, const sc_target* target, const sc_pose* scene_from_model,
                     float reach, const sc_grid* grid, const uint32_t* start, sc_vectors points,
                     sc_claim claim, void* job) {
  enum { BATCH = 1024 };
  const sc_nearest* nearest = &target->model->nearest;
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  sc_row_walk walk =
      sc_grid_rows(grid, scene_from_model->shift, (nearest->radius + reach) * target->diameter);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (size_t at = start[row.begin]; at < start[row.end]; at += BATCH) {
      uint32_t on[BATCH + SC_MAX_LANES];
      const size_t end = sc_fewer(at + BATCH, start[row.end]);
      claim(job, on,
            SC_PICK(hunt->context->isa, sc_points_on_model)(nearest, &model_from_scene, points, at,
                                                            end, reach, on));
    }
  }
}

typedef struct round_job {
  const sc_poll* poll;
  sc_hypothesis* fresh;
  const sc_findings* findings;
} round_job;

static void assess_fresh(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const round_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    job->fresh[i].score = 0;
    if (v3_length(job->fresh[i].scene_from_model.shift) < SC_GRID_REACH &&
        !sc_out_of_time(job->poll->hunt->context))
      sc_assess(job->poll->hunt, true, &job->fresh[i]);
  }
}

bool sc_assess_seeds(const sc_hunt* hunt, sc_hypothesis* seeds, size_t count) {
  round_job job = {&(sc_poll){.hunt = hunt}, seeds, NULL};
  for (size_t i = 0; i < count; ++i) seeds[i].round = SEED_ROUND;
  sc_allot_time(hunt->context, REFINING_TIME);
  sc_parallel(hunt->context, count, 1, assess_fresh, &job);
  sc_lap(hunt->context, SPINCUE_STAGE_REFINE);
  return sc_ok(hunt->context);
}

/* Counts the round's chosen proposals and, given room, turns them into hypotheses. */
static size_t list_chosen(const sc_poll* poll, sc_hypothesis* fresh) {
  size_t count = 0;
  for (size_t target = 0; target < poll->hunt->count; ++target) {
    const size_t tiles = sc_target_tiles(&poll->hunt->targets[target]);
    for (size_t i = 0; i < tiles * SC_PROPOSALS_PER_ROUND; ++i) {
      const sc_proposal* proposal =
          &poll->ballots[target]
               .proposals[i / SC_PROPOSALS_PER_ROUND][(size_t)poll->round * SC_PROPOSALS_PER_ROUND +
                                                      i % SC_PROPOSALS_PER_ROUND];
      if (!proposal->chosen) continue;
      if (fresh) {
        fresh[count].target = target;
        fresh[count].round = poll->round;
        fresh[count].scene_from_model = proposal->scene_from_model;
      }
      ++count;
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

/* Once a model proves plentiful, no sample is passed over for its shape. */
static void trust_finds_over_shape(const round_job* job, size_t index) {
  sc_target* target = &job->poll->hunt->targets[index];
  float instances = 0;
  for (size_t i = 0; i < job->findings->count; ++i) {
    const sc_hypothesis* found = &job->findings->hypotheses[i];
    instances += job->findings->accepted[i] && found->target == index ? found->score : 0;
  }
  if (!target->odds || !sc_is_plentiful(instances)) return;
  target->screened = false;
  float* priority = job->poll->ballots[index].priority;
  for (size_t i = 0; i < sc_target_samples(target); ++i) {
    if (priority[i] > job->poll->bar)
      priority[i] = sc_max(priority[i], job->poll->bar + SC_USUAL_CLAIM);
  }
}

/* A new find may be the right part in the wrong pose, so its model votes there once more, and
 * hard. After that, and for all other models at once, the points of a sure find are left out. */
static void steer_next_round(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const round_job* job = data;
  const sc_hunt* hunt = job->poll->hunt;
  for (size_t target = begin; target < end; ++target) {
    const sc_tiles* tiles = &hunt->targets[target].layer->tiles;
    trust_finds_over_shape(job, target);
    for (size_t i = 0; i < job->findings->count; ++i) {
      const sc_hypothesis* found = &job->findings->hypotheses[i];
      if (!job->findings->accepted[i] || found->round + 1 < job->poll->round) continue;
      const bool challenged = found->target == target && found->round == job->poll->round &&
                              found->score < SC_CERTAIN_SCORE;
      if (!challenged && found->score < SC_SURE_SCORE) continue;
      verdict given = {job->poll->ballots[target].priority,
                       challenged ? job->poll->bar + SC_FULL_CLAIM : -INFINITY};
      sc_claim_points(hunt, &hunt->targets[found->target], &found->scene_from_model,
                      found->tolerance + 0.01F, &tiles->grid, tiles->grid.start, tiles->points.at,
                      set_priority, &given);
    }
  }
}

typedef struct scope_job {
  const sc_poll* poll;
  const sc_scope* scope;
} scope_job;

static void spend_out_of_scope(void* data, size_t target, size_t begin, size_t end) {
  const scope_job* job = data;
  const sc_ballot* ballot = &job->poll->ballots[target];
  const sc_vectors samples = job->poll->hunt->targets[target].layer->tiles.points.at;
  for (size_t i = begin; i < end; ++i) {
    ballot->spent[i] = ballot->priority[i] > -INFINITY &&
                       !sc_scope_votes_from(job->scope, target, sc_get(samples, i), i);
  }
}

/* Takes out of the search what the seeds explain, and what is out of scope. */
static bool narrow_search(sc_poll* poll, const sc_search_plan* plan, sc_findings* findings) {
  const sc_hunt* hunt = poll->hunt;
  round_job seeded = {poll, NULL, findings};
  poll->round = SEED_ROUND + 1;
  if (plan->seed_count > 0 &&
      !(add_findings(hunt->context, plan->seeds, plan->seed_count, plan->min_score, findings) &&
        sc_select(hunt, findings->hypotheses, findings->count, plan->min_score,
                  spincue_verify_defaults().seed, findings->accepted) &&
        sc_parallel(hunt->context, hunt->count, 1, steer_next_round, &seeded)))
    return false;
  scope_job job = {poll, plan->scope};
  return sc_scope_is_whole(plan->scope) ||
         sc_hunt_parallel(hunt, sc_target_samples, 4096, spend_out_of_scope, &job);
}

/* Lets the doubtful hypotheses take what the others leave, and accepts by the scores among peers.
 */
static bool conclude(const sc_hunt* hunt, float min_score, sc_findings* findings) {
  sc_hypothesis* all = findings->hypotheses;
  if (!sc_select(hunt, all, findings->count, 0, spincue_verify_defaults().seed,
                 findings->accepted) ||
      !sc_score_among_peers(hunt, all, findings->accepted, findings->count))
    return false;
  for (size_t i = 0; i < findings->count; ++i) findings->best_scores[all[i].target] = 0;
  for (size_t i = 0; i < findings->count; ++i) {
    float* best = &findings->best_scores[all[i].target];
    *best = sc_max(*best, all[i].score);
    findings->accepted[i] &= all[i].score >= min_score;
  }
  sc_lap(hunt->context, SPINCUE_STAGE_VERIFY);
  return true;
}

bool sc_search(const sc_hunt* hunt, const sc_search_plan* plan, sc_findings* findings) {
  spincue_context* context = hunt->context;
  const float min_score = plan->min_score;
  *findings = (sc_findings){.best_scores = SC_ZEROS(&context->keep, float, hunt->count)};
  if (plan->shortlists) findings->shortlist = SC_ZEROS(&context->keep, sc_shortlist, 1);
  sc_poll poll;
  if (!sc_poll_begin(hunt, plan->bar, &poll) || !narrow_search(&poll, plan, findings)) return false;
  for (int round = 0; round < SC_ROUNDS && !findings->stopped_early; ++round) {
    sc_allot_time(context, VOTING_TIME);
    if (!sc_progress(context, "searching", 0.5 + 0.5 * round / SC_ROUNDS) ||
        !sc_poll_round(&poll, round))
      return false;
    sc_lap(context, SPINCUE_STAGE_VOTE);

    const sc_mark mark = sc_arena_mark(&context->scratch);
    const size_t count = list_chosen(&poll, NULL);
    round_job job = {&poll, SC_ZEROS(&context->scratch, sc_hypothesis, count), findings};
    if (!sc_ok(context)) return false;
    list_chosen(&poll, job.fresh);
    sc_allot_time(context, REFINING_TIME);
    if (!sc_parallel(context, count, 1, assess_fresh, &job) ||
        !add_findings(context, job.fresh, count, min_score, findings))
      return false;
    sc_shortlist_add(findings->shortlist, job.fresh, count);
    sc_arena_release(&context->scratch, mark);
    sc_lap(context, SPINCUE_STAGE_REFINE);

    if (!sc_select(hunt, findings->hypotheses, findings->count, min_score,
                   spincue_verify_defaults().seed, findings->accepted))
      return false;
    if (round + 1 < SC_ROUNDS) sc_parallel(context, hunt->count, 1, steer_next_round, &job);
    sc_allot_time(context, 1);
    findings->stopped_early =
        (round + 1 < SC_ROUNDS && sc_out_of_time(context)) ||
        (plan->enough > 0 && sc_enough_to_pick(plan->scope, findings, round, plan->enough));
    sc_lap(context, SPINCUE_STAGE_VERIFY);
  }
  return sc_ok(context) && conclude(hunt, min_score, findings);
}
