/* spincue_refine: alignment from each rough pose and, where that leaves doubt, a search of its
 * surroundings. */
#include "detail/deviation.h"
#include "detail/examine.h"
#include "search/instance.h"
#include "search/report.h"

/* In diameters, or about 60 degrees: a pose further off is another part's, or no refinement. */
static const float MOST_CORRECTION = 0.3F;

spincue_refine_options spincue_refine_defaults(void) { return (spincue_refine_options){0}; }

/* A rough pose may well be one of the part's self-similar poses. */
static bool is_near(const spincue_model* model, const sc_pose* pose, const sc_pose* given) {
  bool near = sc_symmetric_distance(model, pose, given) < MOST_CORRECTION;
  for (size_t i = 0; i < model->similar.count && !near; ++i) {
    const sc_pose similar = sc_pose_after(given, &model->similar.poses[i].model_from_other);
    near = sc_symmetric_distance(model, pose, &similar) < MOST_CORRECTION / 3;
  }
  return near;
}

/* Replaces `best` with any hypothesis near the given pose that explains more. */
static void take_best_near(const sc_hunt* hunt, const sc_pose* given, const sc_hypothesis* offered,
                           size_t count, sc_hypothesis* best) {
  const spincue_model* model = hunt->targets[best->target].model;
  for (const sc_hypothesis* other = offered; other < offered + count; ++other) {
    if (other->target == best->target &&
        other->explained * other->score > best->explained * best->score &&
        is_near(model, &other->scene_from_model, given))
      *best = *other;
  }
}

static bool refine(sc_scope* scope, const spincue_instance* rough, size_t count, sc_finds* finds,
                   float** best_scores) {
  const sc_hunt* hunt = scope->hunt;
  spincue_context* context = hunt->context;
  *finds = (sc_finds){count, SC_ZEROS(&context->keep, sc_hypothesis, count)};
  *best_scores = SC_ZEROS(&context->keep, float, hunt->count);
  sc_hypothesis* seeds = SC_NEW(&context->keep, sc_hypothesis, count);
  sc_hypothesis* doubts = SC_NEW(&context->keep, sc_hypothesis, count);
  if (!sc_progress(context, "refining", 0.45)) return false;
  for (size_t i = 0; i < count; ++i) {
    finds->hypotheses[i].target = rough[i].model;
    finds->hypotheses[i].scene_from_model = sc_scope_local_pose(scope, rough[i]);
    seeds[i] = finds->hypotheses[i];
  }
  if (!sc_assess_seeds(hunt, seeds, count)) return false;
  for (size_t i = 0; i < count; ++i) {
    if (seeds[i].score < SC_CERTAIN_SCORE) doubts[scope->doubt_count++] = finds->hypotheses[i];
  }
  scope->doubts = doubts;
  scope->only_doubts = true;
  const sc_search_plan plan = {.min_score = spincue_verify_defaults().min_score, .scope = scope};
  sc_findings findings = {0};
  if (scope->doubt_count > 0 && !sc_search(hunt, &plan, &findings)) return false;
  for (size_t i = 0; i < count; ++i) {
    sc_hypothesis* found = &finds->hypotheses[i];
    const sc_pose given = found->scene_from_model;
    take_best_near(hunt, &given, &seeds[i], 1, found);
    if (findings.count > 0 && found->score < SC_CERTAIN_SCORE)
      take_best_near(hunt, &given, findings.hypotheses, findings.count, found);
  }
  sc_examiner examiner;
  if (!sc_examiner_begin(hunt, false, &examiner) ||
      !sc_examine(&examiner, finds->hypotheses, count, NULL))
    return false;
  sc_discount_guesses(finds->hypotheses, count);
  for (size_t i = 0; i < count; ++i) {
    sc_hypothesis* found = &finds->hypotheses[i];
    const sc_pose given = sc_scope_local_pose(scope, rough[i]);
    found->scene_from_model = sc_nearest_symmetric(&hunt->targets[found->target].model->group,
                                                   &found->scene_from_model, given.rotation);
    found->id = rough[i].id;
    (*best_scores)[found->target] = sc_max((*best_scores)[found->target], found->score);
  }
  return true;
}

spincue_status spincue_refine(spincue_context* context, const spincue_model* const* models,
                              size_t model_count, const spincue_cloud* scene,
                              const spincue_refine_options* options, const spincue_instance* rough,
                              size_t count, uint32_t* labels, spincue_find_result* result) {
  if (!sc_begin_finding(context, result)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_refine_options chosen = options ? *options : spincue_refine_defaults();
  sc_hunt hunt;
  sc_scope scope;
  sc_finds finds;
  float* best_scores = NULL;
  if (result && sc_check_instances(context, rough, count, model_count) &&
      sc_scope_begin(context, &hunt, chosen.base_from_scene, NULL, &scope) &&
      sc_hunt_begin(context, models, model_count, scene, (sc_scene_plan){0}, &hunt) &&
      refine(&scope, rough, count, &finds, &best_scores) &&
      (!chosen.deviations ||
       sc_measure_deviations(&hunt, finds.hypotheses, count, scene, chosen.deviations)) &&
      sc_report(&scope, &finds, best_scores, scene->count, labels, result)) {
    /* Exactly as given: far from the scan, the search's floats do not hold a pose. */
    spincue_instance* refined = (spincue_instance*)result->instances;
    for (size_t i = 0; i < count; ++i) {
      if (refined[i].score > 0) continue;
      refined[i] = (spincue_instance){.model = rough[i].model, .id = rough[i].id};
      memcpy(refined[i].scene_from_model, rough[i].scene_from_model, sizeof(sc_motion));
    }
  }
  return sc_end_finding(context, result);
}
