/* spincue_find: the stages in order. */
#include <limits.h>

#include "base/sort.h"
#include "cue/shape.h"
#include "detail/deviation.h"
#include "search/follow.h"
#include "search/pick.h"
#include "search/rejections.h"
#include "search/report.h"
#include "search/settle.h"
#include "search/track.h"

spincue_find_options spincue_find_defaults() {
  return (spincue_find_options){.use_cue = true,
                                .cue = spincue_cue_defaults(),
                                .min_score = spincue_verify_defaults().min_score};
}

static bool list_wanted(const sc_scope* scope, const sc_findings* findings, sc_finds* finds) {
  spincue_context* context = scope->query->context;
  *finds = (sc_finds){0, SC_NEW(&context->keep, sc_hypothesis, findings->count)};
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < findings->count; ++i) {
    if (findings->accepted[i] && sc_scope_wants(scope, &findings->hypotheses[i]))
      finds->hypotheses[finds->count++] = findings->hypotheses[i];
  }
  return true;
}

/* A model with no mesh knows its symmetries only roughly, so turning by them would spoil a pose. */
static bool settle_symmetric_poses(const sc_scope* scope, const sc_finds* finds) {
  for (size_t i = 0; i < finds->count; ++i) {
    const spincue_model* model = scope->query->targets[finds->hypotheses[i].target].model;
    sc_pose* pose = &finds->hypotheses[i].scene_from_model;
    if (model->mesh.triangle_count > 0)
      *pose = sc_canonical_pose(&model->group, pose, sc_rotation_of(scope->base_from_scene.m));
  }
  return true;
}

/* By score or, if there is a most, by pickability. */
static bool keep_best(const sc_query* query, size_t most, sc_finds* finds) {
  spincue_context* context = query->context;
  float* merits = SC_NEW(&context->scratch, float, finds->count);
  sc_hypothesis* ranked = SC_NEW(&context->keep, sc_hypothesis, finds->count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < finds->count; ++i)
    merits[i] =
        most > 0 ? sc_pickability(query, &finds->hypotheses[i]) : finds->hypotheses[i].score;
  const uint32_t* order = sc_rank(context, &context->scratch, merits, finds->count);
  if (!order) return false;
  if (most > 0) finds->count = sc_fewer(finds->count, most);
  for (size_t i = 0; i < finds->count; ++i) ranked[i] = finds->hypotheses[order[i]];
  finds->hypotheses = ranked;
  return true;
}

/* If the last pass rules out the parts that the search stopped for, it must run to its end. */
static bool search_and_settle(const sc_query* query, sc_search_plan plan, sc_findings* findings) {
  if (!sc_search(query, &plan, findings) || !sc_settle(query, plan.min_score, findings))
    return false;
  if (!findings->stopped_early || query->context->timed_out ||
      sc_enough_to_pick(plan.scope, findings, INT_MAX, plan.enough))
    return true;
  plan.enough = 0;
  return sc_search(query, &plan, findings) && sc_settle(query, plan.min_score, findings);
}

static bool cue(const sc_query* query, const spincue_find_options* options, float threshold) {
  if (!(options->skipped_cue_steps & SPINCUE_CUE_CLASSIFIER
            ? sc_cue_targets_evenly(query)
            : sc_cue_targets(query, options->cue.classifier, threshold)))
    return false;
  for (size_t i = 0; i < query->count; ++i)
    query->targets[i].screened &= !(options->skipped_cue_steps & SPINCUE_CUE_VOTER);
  return true;
}

static bool search(spincue_context* context, const spincue_model* const* models, size_t model_count,
                   const spincue_cloud* scene, const spincue_find_options* options, sc_scope* scope,
                   sc_query* query, sc_findings* findings, sc_finds* finds) {
  const bool everywhere = !options->use_cue || options->skipped_cue_steps & SPINCUE_CUE_PLANES ||
                          options->cue.classifier == SPINCUE_CLASSIFIER_PAPER;
  spincue_tracker* tracker = options->tracker;
  sc_search_plan plan = {.threshold = options->use_cue ? sc_log_odds(options->cue.threshold) : 0,
                         .min_score = options->min_score,
                         .scope = scope,
                         .enough = options->max_instances,
                         .shortlists = options->max_rejections > 0};
  return sc_query_begin(context, models, model_count, scene, (sc_scene_plan){everywhere}, query) &&
         (!options->mask || sc_scope_mask(scope, options->mask, scene->count)) &&
         (!tracker || sc_track_begin(tracker, scope, &plan)) &&
         (!options->use_cue || cue(query, options, plan.threshold)) &&
         search_and_settle(query, plan, findings) && list_wanted(scope, findings, finds) &&
         keep_best(query, 0, finds) && settle_symmetric_poses(scope, finds) &&
         (!tracker || sc_track_match(tracker, scope, options, findings, finds));
}

static bool find(spincue_context* context, const spincue_model* const* models, size_t model_count,
                 const spincue_cloud* scene, const spincue_find_options* options, uint32_t* labels,
                 spincue_find_result* result) {
  sc_query query = {};
  sc_scope scope;
  if (!sc_check_cue_options(context, &options->cue) ||
      !sc_check_share(context, options->min_score, "least score") ||
      !sc_limit_time(context, options->time_limit_milliseconds) ||
      !sc_scope_begin(context, &query, options->base_from_scene, options->box, &scope) ||
      !sc_check_models(context, models, model_count) || !sc_cloud_check(context, scene, "scene"))
    return false;
  spincue_cloud cloud = *scene;
  sc_findings findings = {.best_scores =
                              options->tracker ? options->tracker->now.best_scores : nullptr};
  sc_finds finds;
  /* Labels come from the layers, which following does not make. */
  const bool followed =
      options->tracker && !labels &&
      sc_follow(context, models, model_count, &cloud, options, &scope, &query, &finds);
  return (followed || search(context, models, model_count, &cloud, options, &scope, &query,
                             &findings, &finds)) &&
         keep_best(&query, options->max_instances, &finds) &&
         (!options->deviations || sc_measure_deviations(&query, finds.hypotheses, finds.count,
                                                        &cloud, options->deviations)) &&
         sc_report(&scope, &finds, findings.best_scores, cloud.count, labels, result) &&
         (!findings.shortlist || sc_report_rejections(&scope, &findings, options, result));
}

spincue_status spincue_find(spincue_context* context, const spincue_model* const* models,
                            size_t model_count, const spincue_cloud* scene,
                            const spincue_find_options* options, uint32_t* labels,
                            spincue_find_result* result) {
  if (!sc_begin_finding(context, result)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_find_options chosen = options ? *options : spincue_find_defaults();
  if (result) find(context, models, model_count, scene, &chosen, labels, result);
  const spincue_status status = sc_end_finding(context, result);
  if (status == SPINCUE_OK && chosen.tracker) sc_tracker_commit(chosen.tracker);
  return status;
}
