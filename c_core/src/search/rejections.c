#include "search/rejections.h"

#include "base/sort.h"
#include "query/instance.h"
#include "score/objection.h"

void sc_shortlist_add(sc_shortlist* list, const sc_hypothesis* hypotheses, size_t count) {
  for (const sc_hypothesis* added = hypotheses; list && added < hypotheses + count; ++added) {
    size_t rank = list->count;
    while (rank > 0 && list->candidates[rank - 1].score < added->score) --rank;
    if (rank == SC_SHORTLISTED || !(added->score > 0)) continue;
    list->count = sc_fewer(list->count + 1, SC_SHORTLISTED);
    sc_candidate* place = &list->candidates[rank];
    memmove(place + 1, place, (list->count - 1 - rank) * sizeof *place);
    *place = (sc_candidate){added->target, added->scene_from_model, added->score};
  }
}

typedef struct rejecting {
  const sc_scope* scope;
  float min_score;
  const sc_findings* findings;
  const uint32_t* order; /* of the findings, by score */
  size_t most, count;
  sc_hypothesis* shown;
  spincue_rejection* rejections;
} rejecting;

static size_t inliers_on(const sc_query* query, sc_hypothesis* own, const sc_hypothesis* other) {
  const sc_pose model_from_scene = sc_pose_inverse(&other->scene_from_model);
  uint32_t on[SC_KEPT_INLIERS + SC_MAX_LANES];
  return SC_PICK(query->context->isa, sc_points_on_model)(
      &query->targets[other->target].model->nearest, &model_from_scene,
      (sc_vectors){own->inliers[0], own->inliers[1], own->inliers[2]}, 0, own->inlier_count,
      other->tolerance, on);
}

/* Whether a third of its points lie on parts that were accepted or are shown already. */
static bool is_explained(const rejecting* job, sc_hypothesis* own) {
  const sc_query* query = job->scope->query;
  size_t taken = 0;
  for (size_t i = 0; i < job->findings->count; ++i) {
    if (job->findings->accepted[i]) taken += inliers_on(query, own, &job->findings->hypotheses[i]);
  }
  for (size_t i = 0; i < job->count; ++i) taken += inliers_on(query, own, &job->shown[i]);
  return 3 * taken >= own->inlier_count;
}

static spincue_objection objection_to(const rejecting* job, const sc_hypothesis* candidate,
                                      const sc_evidence* evidence) {
  const sc_query* query = job->scope->query;
  const sc_detail* detail = &candidate->detail;
  if (candidate->score >= job->min_score) return SPINCUE_OBJECTION_OUTDONE;
  if (!detail->examined || detail->searched_score < job->min_score)
    return sc_chief_objection(query, &query->targets[candidate->target], evidence);
  if (detail->misfit >= 1) return SPINCUE_OBJECTION_DIFFERS;
  return detail->obscured > 0 || detail->tied ? SPINCUE_OBJECTION_AMBIGUOUS
                                              : SPINCUE_OBJECTION_MISFIT;
}

static void consider(rejecting* job, const sc_hypothesis* candidate) {
  const sc_scope* scope = job->scope;
  sc_hypothesis* again = &job->shown[job->count];
  *again = *candidate;
  sc_evidence evidence;
  sc_assess_with_evidence(scope->query, SC_AS_GIVEN, again, &evidence);
  if (again->score == 0 || !sc_scope_wants(scope, again) || is_explained(job, again)) return;
  spincue_rejection* rejection = &job->rejections[job->count++];
  *rejection = (spincue_rejection){
      .candidate = sc_instance_of(scope->query, candidate->target, &candidate->scene_from_model,
                                  candidate->score),
      .objection = objection_to(job, candidate, &evidence)};
  sc_move_pose(&scope->base_from_scene, rejection->candidate.scene_from_model);
}

/* A task, since assessing needs a large stack. The findings go first: they hold the last pass's
 * verdicts on candidates that the shortlist has with their earlier scores. */
static void list_rejections(void* data, size_t, size_t, int) {
  rejecting* job = data;
  for (size_t i = 0; i < job->findings->count && job->count < job->most; ++i) {
    const sc_hypothesis* found = &job->findings->hypotheses[job->order[i]];
    if (!job->findings->accepted[job->order[i]] && (found->score > 0 || found->detail.examined))
      consider(job, found);
  }
  const sc_shortlist* list = job->findings->shortlist;
  for (size_t i = 0; i < list->count && job->count < job->most; ++i) {
    const sc_candidate* listed = &list->candidates[i];
    if (listed->score >= job->min_score) continue;
    consider(job, &(sc_hypothesis){.target = listed->target,
                                   .scene_from_model = listed->scene_from_model,
                                   .score = listed->score});
  }
}

bool sc_report_rejections(const sc_scope* scope, const sc_findings* findings,
                          const spincue_find_options* options, spincue_find_result* result) {
  spincue_context* context = scope->query->context;
  const size_t most = sc_fewer(options->max_rejections, findings->count + SC_SHORTLISTED);
  float* scores = SC_NEW(&context->scratch, float, findings->count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < findings->count; ++i) scores[i] = findings->hypotheses[i].score;
  rejecting job = {scope,
                   options->min_score,
                   findings,
                   sc_rank(context, &context->scratch, scores, findings->count),
                   most,
                   .shown = SC_NEW(&context->scratch, sc_hypothesis, most),
                   .rejections = SC_NEW(&context->results, spincue_rejection, most)};
  if (!sc_parallel(context, 1, 1, list_rejections, &job)) return false;
  result->rejections = job.rejections;
  result->rejection_count = job.count;
  return true;
}
