/* spincue_refine: alignment from each rough pose and, where that leaves doubt, a search of its
 * surroundings. */
#include "detail/deviation.h"
#include "detail/examine.h"
#include "query/instance.h"
#include "search/report.h"
#include "verify/select.h"

/* In diameters, or about 60 degrees: a pose further off is another part's, or no refinement. */
constexpr float MOST_CORRECTION = 0.3F;
/* In diameters: alignment that went further than this may have slipped on to a neighbour. */
constexpr float SAFE_CORRECTION = 0.05F;
/* A self-similar pose must be this many times as near. */
constexpr float SIMILAR_COST = 3;

spincue_refine_options spincue_refine_defaults() { return (spincue_refine_options){}; }

/* A rough pose may well be one of the part's self-similar poses. */
static float correction(const sc_query* query, const sc_hypothesis* found,
                        const sc_hypothesis* given) {
  const spincue_model* model = query->targets[given->target].model;
  const sc_pose* pose = &found->scene_from_model;
  if (found->target != given->target || found->score == 0 ||
      v3_distance2(pose->shift, given->scene_from_model.shift) >
          sc_square(model->surface.diameter * pose->scale))
    return INFINITY;
  float least = sc_symmetric_distance(model, pose, &given->scene_from_model);
  for (size_t i = 0; i < model->similar.count; ++i) {
    const sc_pose similar =
        sc_pose_after(&given->scene_from_model, &model->similar.poses[i].model_from_other);
    least = sc_min(least, SIMILAR_COST * sc_symmetric_distance(model, pose, &similar));
  }
  return least;
}

/* Replaces the given pose with the aligned one or with the nearest that the search accepted. Of two
 * poses of one part the better wins, and of two parts the nearer. */
static bool choose(const sc_query* query, const sc_hypothesis* aligned, const sc_findings* findings,
                   sc_hypothesis* given) {
  sc_hypothesis pair[2] = {*aligned};
  float corrections[2] = {correction(query, aligned, given), MOST_CORRECTION};
  for (size_t i = 0; i < findings->count; ++i) {
    const float own =
        findings->accepted[i] ? correction(query, &findings->hypotheses[i], given) : INFINITY;
    if (own >= corrections[1]) continue;
    corrections[1] = own;
    pair[1] = findings->hypotheses[i];
  }
  uint8_t stands[2] = {corrections[0] < MOST_CORRECTION, corrections[1] < MOST_CORRECTION};
  const spincue_verify_options usual = spincue_verify_defaults();
  if (stands[0] && stands[1] && !sc_select(query, pair, 2, usual.min_score, usual.seed, stands))
    return false;
  if (stands[0] || stands[1])
    *given = pair[!stands[0] || (stands[1] && corrections[1] < corrections[0])];
  return true;
}

static bool refine(sc_scope* scope, const spincue_instance* rough, size_t count, sc_finds* finds,
                   float** best_scores) {
  const sc_query* query = scope->query;
  spincue_context* context = query->context;
  *finds = (sc_finds){count, SC_ZEROS(&context->keep, sc_hypothesis, count)};
  *best_scores = SC_ZEROS(&context->keep, float, query->count);
  sc_hypothesis* seeds = SC_NEW(&context->keep, sc_hypothesis, count);
  sc_hypothesis* doubts = SC_NEW(&context->keep, sc_hypothesis, count);
  if (!sc_progress(context, "refining", 0.45)) return false;
  for (size_t i = 0; i < count; ++i) {
    finds->hypotheses[i].target = rough[i].model;
    finds->hypotheses[i].scene_from_model = sc_scope_local_pose(scope, rough[i]);
    seeds[i] = finds->hypotheses[i];
  }
  if (!sc_assess_seeds(query, seeds, count)) return false;
  for (size_t i = 0; i < count; ++i) {
    if (seeds[i].score < SC_CERTAIN_SCORE ||
        correction(query, &seeds[i], &finds->hypotheses[i]) > SAFE_CORRECTION)
      doubts[scope->doubt_count++] = finds->hypotheses[i];
  }
  scope->doubts = doubts;
  scope->only_doubts = true;
  const sc_search_plan plan = {.min_score = spincue_verify_defaults().min_score, .scope = scope};
  sc_findings findings = {};
  if (scope->doubt_count > 0 && !sc_search(query, &plan, &findings)) return false;
  for (size_t i = 0; i < count; ++i) {
    if (!choose(query, &seeds[i], &findings, &finds->hypotheses[i])) return false;
  }
  sc_examiner examiner;
  if (!sc_examiner_begin(query, false, &examiner) ||
      !sc_examine(&examiner, finds->hypotheses, count, nullptr))
    return false;
  sc_discount_guesses(finds->hypotheses, count);
  for (size_t i = 0; i < count; ++i) {
    sc_hypothesis* found = &finds->hypotheses[i];
    const sc_pose given = sc_scope_local_pose(scope, rough[i]);
    found->scene_from_model = sc_nearest_symmetric(&query->targets[found->target].model->group,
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
  sc_query query = {};
  sc_scope scope;
  sc_finds finds;
  float* best_scores = nullptr;
  if (result && sc_check_instances(context, rough, count, model_count) &&
      sc_scope_begin(context, &query, chosen.base_from_scene, nullptr, &scope) &&
      sc_query_begin(context, models, model_count, scene, (sc_scene_plan){}, &query) &&
      refine(&scope, rough, count, &finds, &best_scores) &&
      (!chosen.deviations ||
       sc_measure_deviations(&query, finds.hypotheses, count, scene, chosen.deviations)) &&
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
