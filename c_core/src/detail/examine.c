#include "detail/examine.h"

#include "base/sort.h"
#include "detail/uncertainty.h"
#include "model/align.h"
#include "refine/inliers.h"
#include "refine/resize.h"
#include "score/peers.h"

/* In sizes: a pose that has moved further than this is scored again. */
constexpr float RESCORED_MOVE = 0.03F;
/* How fast a misfit past 1 rules a model out. */
constexpr float MISFIT_STEEPNESS = 8;
/* A scan that is too imprecise for details still shows a gross misfit, until it is this rough. */
constexpr float GROSS_TRUST = 0.16F;
constexpr float ROUGH = 2;
/* A pose that is one of two is a little under even. */
constexpr float GUESS = 1.1F;
/* A part that itself hides what would tell its pose may never show it. It is reported, since it
 * could else never be picked, but not as sure. */
constexpr float UNSURE_SCORE = 0.6F;
/* Both leave room for a user's own threshold to overrule the pass. */
constexpr float FRAGMENT_CHANCE = 0.1F;
constexpr float PROVEN_SCORE = 0.95F;
/* A doubtful pose may fit badly because it is wrong, and so says nothing of the sensor. */
constexpr float PEER_SCORE = 0.3F;
constexpr float IN_FULL_VIEW = 0.9F;
/* Deviations in pixels, and in sizes. */
constexpr float CLOSE_FIT = 0.5F;
constexpr float QUIET_FIT = 0.006F;
/* In sizes: a larger deviation may hide another size, however well the pixels fit. */
constexpr float SIZE_HIDDEN = 0.005F;
/* In sizes: how far the faces of a similar model may be from the scan at first. */
constexpr float ALIKE_REACH = 0.11F;
enum { LEAST_PEERS = 3, ALIKE_SAMPLES = 128, ALIKE_STEPS = 5 };

bool sc_examiner_begin(const sc_query* query, bool may_change_model, sc_examiner* examiner) {
  *examiner = (sc_examiner){query, may_change_model,
                            SC_ZEROS(&query->context->keep, sc_alikes, query->count)};
  return sc_ok(query->context);
}

sc_sighting sc_sighting_of(const sc_query* query, const sc_hypothesis* hypothesis) {
  sc_sighting sighting = {.pixels = &query->scene.pixels,
                          .model = query->targets[hypothesis->target].model,
                          .deviation = hypothesis->detail.residual};
  sc_sighting_move(&sighting, &hypothesis->scene_from_model);
  return sighting;
}

/* A merged scan has no pixels, and nothing is known to hide anything in it. */
static void measure_without_pixels(const sc_query* query, sc_hypothesis* hypothesis) {
  const sc_pose model_from_scene = sc_pose_inverse(&hypothesis->scene_from_model);
  const sc_vectors inliers = {hypothesis->inliers[0], hypothesis->inliers[1],
                              hypothesis->inliers[2]};
  const sc_pixel_fit fit = SC_PICK(query->context->isa, sc_measure_points)(
      query->targets[hypothesis->target].model, &model_from_scene, inliers,
      hypothesis->inlier_count);
  hypothesis->detail = (sc_detail){.examined = true,
                                   .searched_score = hypothesis->score,
                                   .imprecision = SC_BLIND,
                                   .residual = fit.rms,
                                   .covariance = fit.covariance,
                                   .rotation = hypothesis->scene_from_model.rotation};
}

static sc_verdict judge(const sc_query* query, size_t target, const sc_pose* pose) {
  const spincue_isa isa = query->context->isa;
  const sc_target* sought = &query->targets[target];
  sc_verdict verdict = sc_judge_pose(isa, &query->scene.pixels, sought->model, pose);
  if (sought->model->similar.count > 0 && verdict.misfit < 1 &&
      sc_imprecision(&verdict) < SC_BLIND) {
    const sc_ground ground =
        sc_find_ground(isa, sought, &verdict.sighting.scene_from_model, query->scene.viewpoint);
    sc_lift_from_ground(isa, &ground, &verdict);
  }
  return verdict;
}

typedef struct contest {
  size_t target;
  sc_verdict verdict;
  bool tied;
  size_t twin;
  sc_pose model_from_twin;
} contest;

/* Two models are laid on each other by all of their faces. Only those that were scanned matter, as
 * the top of a nut that may be of either height. */
static sc_pose onto_samples(const sc_query* query, size_t target, const sc_points* samples,
                            sc_pose start) {
  sc_pose model_from_scene = sc_pose_inverse(&start);
  SC_PICK(query->context->isa, sc_align)
  (&query->targets[target].model->nearest, samples,
   (sc_align_plan){ALIKE_STEPS, ALIKE_REACH, RESCORED_MOVE, true, false}, &model_from_scene);
  return sc_pose_inverse(&model_from_scene);
}

/* Fits each similar model in the same place, and keeps whichever the differing pixels are for. */
static void try_alikes(const sc_examiner* examiner, contest* best) {
  const sc_query* query = examiner->query;
  const spincue_isa isa = query->context->isa;
  const sc_alikes* alikes = &examiner->alikes[best->target];
  const sc_pose found = best->verdict.sighting.scene_from_model;
  if (alikes->count == 0) return;
  SC_LOCAL_POINTS(samples, ALIKE_SAMPLES);
  sc_copy_samples_on(isa, &query->targets[best->target], &found, RESCORED_MOVE / 2, ALIKE_SAMPLES,
                     &samples);
  for (size_t i = 0; i < alikes->count; ++i) {
    const size_t target = alikes->items[i].target;
    sc_pose start = sc_pose_after(&found, &alikes->items[i].model_from_other);
    start.scale = query->targets[target].size;
    start = onto_samples(query, target, &samples, start);
    const sc_verdict other = judge(query, target, &start);
    if (!sc_fits_as_closely(&other, &best->verdict)) continue;
    const int order = sc_compare_models(isa, &best->verdict, &other);
    if (order < 0 && examiner->may_change_model) {
      *best = (contest){.target = target, .verdict = other};
    } else if (order <= 0 && target != best->target) {
      const sc_pose back = sc_pose_inverse(&best->verdict.sighting.scene_from_model);
      best->tied = true;
      best->twin = target;
      best->model_from_twin = sc_pose_after(&back, &other.sighting.scene_from_model);
    }
  }
}

/* On a rough scan the search's averaged points give as good a pose, and slip less often. */
static bool betters_the_search(const sc_verdict* verdict) {
  const sc_sighting* sighting = &verdict->sighting;
  return sighting->deviation < CLOSE_FIT * sighting->pixel ||
         (sighting->deviation < QUIET_FIT && sc_imprecision(verdict) < SC_BLIND);
}

/* The search's score stands unless the new pose earns a better one. */
static void take_pose(const sc_query* query, size_t target, const sc_pose* exact,
                      sc_hypothesis* hypothesis) {
  sc_hypothesis moved = *hypothesis;
  moved.target = target;
  moved.scene_from_model = *exact;
  if (target != hypothesis->target ||
      !sc_poses_close(exact, &hypothesis->scene_from_model, RESCORED_MOVE))
    sc_assess(query, SC_AS_GIVEN, &moved);
  if (moved.score == 0) return;
  moved.score = sc_max(moved.score, hypothesis->score);
  *hypothesis = moved;
}

/* A direction that nothing holds is one more pose that is not ruled out. */
static void count_free_directions(spincue_isa isa, float visible, sc_verdict* verdict) {
  if (verdict->sighting.model->rims.points.count == 0) return;
  const sc_uncertainty uncertainty = sc_uncertainty_of(isa, &verdict->fit.covariance);
  const bool turns = uncertainty.free_turn_count > 0;
  const bool slides = uncertainty.free_shift_count > 0;
  verdict->undecided += (turns || slides) && verdict->undecided == 0;
  verdict->obscured += slides || (turns && visible < IN_FULL_VIEW);
}

static void examine_one(const sc_examiner* examiner, sc_hypothesis* hypothesis) {
  const sc_query* query = examiner->query;
  const spincue_isa isa = query->context->isa;
  contest best = {.target = hypothesis->target,
                  .verdict = judge(query, hypothesis->target, &hypothesis->scene_from_model)};
  sc_verdict* verdict = &best.verdict;
  if (sc_imprecision(verdict) < 2 * SC_BLIND) {
    try_alikes(examiner, &best);
    sc_forgive_scale(isa, verdict);
  }
  const sc_pose* exact = &verdict->sighting.scene_from_model;
  if (betters_the_search(verdict)) take_pose(query, best.target, exact, hypothesis);

  hypothesis->detail.residual = verdict->fit.rms;
  const sc_sighting sighting = sc_sighting_of(query, hypothesis);
  sc_cover cover;
  SC_PICK(isa, sc_find_cover)(&sighting, &cover);
  hypothesis->visible = cover.visible;
  const bool fragment = sc_is_fragment(verdict);
  const bool rough = sc_imprecision(verdict) > 1 || verdict->sighting.deviation > SIZE_HIDDEN;
  const sc_resizing resizing = rough ? sc_try_other_sizes(query, hypothesis) : (sc_resizing){};
  count_free_directions(isa, cover.visible, verdict);
  /* Only a precise scan overrules the networks outright. */
  const bool proven = sc_is_proven(verdict) &&
                      (hypothesis->score > SC_LEAST_HOPEFUL_SCORE || sc_imprecision(verdict) < 1);
  const float running = verdict->outline.joined + verdict->outline.overrun;
  hypothesis->detail = (sc_detail){
      .examined = true,
      .searched_score = sc_max(hypothesis->score, proven ? PROVEN_SCORE : 0),
      .imprecision = sighting.model->mesh.triangle_count > 0 ? sc_imprecision(verdict) : SC_BLIND,
      .misfit = verdict->misfit,
      .undecided = verdict->undecided,
      .obscured = verdict->obscured,
      .fragment = fragment,
      .resizing = resizing,
      .unbounded = running / (running + verdict->outline.matched + sighting.pixel),
      .tied = best.tied,
      .twin = best.twin,
      .model_from_twin = best.model_from_twin,
      .residual = verdict->fit.rms,
      .covariance = verdict->fit.covariance,
      .rotation = exact->rotation};
}

typedef struct batch {
  const sc_examiner* examiner;
  sc_hypothesis* hypotheses;
  const uint32_t* due;
} batch;

static void list_alikes(void* data, size_t begin, size_t end, int) {
  const batch* job = data;
  for (size_t i = begin; i < end; ++i)
    sc_list_alikes(job->examiner->query, job->due[i], &job->examiner->alikes[job->due[i]]);
}

static void examine_due(void* data, size_t begin, size_t end, int) {
  const batch* job = data;
  for (size_t i = begin; i < end; ++i) {
    sc_hypothesis* hypothesis = &job->hypotheses[job->due[i]];
    if (job->examiner->query->scene.pixels.width > 0) {
      examine_one(job->examiner, hypothesis);
    } else {
      measure_without_pixels(job->examiner->query, hypothesis);
    }
  }
}

static void size_due(void* data, size_t begin, size_t end, int) {
  const batch* job = data;
  for (size_t i = begin; i < end; ++i) {
    sc_hypothesis* hypothesis = &job->hypotheses[job->due[i]];
    hypothesis->detail.resizing = sc_try_other_sizes(job->examiner->query, hypothesis);
  }
}

/* Once one of a model's instances is of another size, even a close fit must show that it is not.
 * `due` is for its use. */
static bool size_the_rest(const sc_examiner* examiner, sc_hypothesis* hypotheses, size_t count,
                          size_t target, uint32_t* due) {
  size_t due_count = 0;
  bool in_doubt = false;
  for (uint32_t i = 0; i < count; ++i) {
    const sc_detail* detail = &hypotheses[i].detail;
    if (hypotheses[i].target != target || !detail->examined) continue;
    in_doubt |= detail->searched_score > PEER_SCORE && sc_is_other_size(detail, (sc_resizing){});
    if (!detail->resizing.measured) due[due_count++] = i;
  }
  if (!in_doubt) return true;
  return sc_parallel(examiner->query->context, due_count, 1, size_due,
                     &(batch){examiner, hypotheses, due});
}

/* A tie with a second copy of the same shape is no doubt about the part. */
static void settle_tie(const sc_examiner* examiner, sc_hypothesis* hypothesis) {
  const sc_query* query = examiner->query;
  sc_detail* detail = &hypothesis->detail;
  if (!detail->tied) return;
  sc_alikes* alikes = &examiner->alikes[hypothesis->target];
  if (!alikes->compared || alikes->last_twin != detail->twin) {
    const sc_sighting sighting = sc_sighting_of(query, hypothesis);
    alikes->compared = true;
    alikes->last_twin = detail->twin;
    alikes->twin_differs =
        sc_models_differ(query->context, sighting.model, query->targets[detail->twin].model,
                         &detail->model_from_twin, sc_on_tolerance(&sighting) + sighting.pixel);
  }
  detail->obscured += alikes->twin_differs;
}

/* How far details count for a target: by the better of its instances, if it has a few. One
 * alone may fit badly because it is wrong, or well by luck. Negative if it has too few. */
static float shared_imprecision(const sc_hypothesis* hypotheses, size_t count, size_t target,
                                float* values) {
  size_t peers = 0;
  for (const sc_hypothesis* peer = hypotheses; peer < hypotheses + count; ++peer) {
    if (peer->detail.examined && peer->target == target && peer->detail.searched_score > PEER_SCORE)
      values[peers++] = peer->detail.imprecision;
  }
  return peers < LEAST_PEERS ? -1 : sc_quantile(values, peers, 0.4F);
}

static void weigh(float imprecision, sc_resizing shared, sc_hypothesis* hypothesis) {
  sc_detail* detail = &hypothesis->detail;
  const float trust =
      sc_max(sc_square(sc_clamp((SC_BLIND - imprecision) / (SC_BLIND - 1), 0, 1)),
             GROSS_TRUST * sc_clamp((ROUGH - imprecision) / (ROUGH - SC_BLIND), 0, 1));
  /* Where other instances fit closely, a loose fit is no fault of the sensor's. */
  const float misfit = detail->misfit + sc_max(detail->imprecision / SC_BLIND - 1, 0);
  const float wrong =
      sc_logistic(MISFIT_STEEPNESS * (trust * misfit - 1)) - sc_logistic(-MISFIT_STEEPNESS);
  const bool other_part = detail->fragment || sc_is_other_size(detail, shared);
  hypothesis->score = detail->searched_score * (1 - wrong) * (other_part ? FRAGMENT_CHANCE : 1);
  detail->certainty = 1;
  if (trust < 0.5F) return;
  if (detail->undecided > 0)
    detail->certainty = UNSURE_SCORE / sc_max(hypothesis->score, UNSURE_SCORE);
  if (detail->obscured > 0) detail->certainty = 1 / (GUESS + (float)detail->obscured);
}

void sc_discount_guesses(sc_hypothesis* hypotheses, size_t count) {
  for (sc_hypothesis* own = hypotheses; own < hypotheses + count; ++own)
    own->score *= own->detail.examined ? own->detail.certainty : 1;
}

bool sc_examine(const sc_examiner* examiner, sc_hypothesis* hypotheses, size_t count,
                const uint8_t* wanted) {
  const sc_query* query = examiner->query;
  spincue_context* context = query->context;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint32_t* due = SC_NEW(&context->scratch, uint32_t, count);
  uint32_t* targets = SC_NEW(&context->scratch, uint32_t, query->count);
  float* values = SC_NEW(&context->scratch, float, count);
  if (!sc_ok(context)) return false;
  size_t due_count = 0;
  size_t target_count = 0;
  for (size_t i = 0; i < count; ++i) {
    if ((wanted && !wanted[i]) || hypotheses[i].detail.examined || hypotheses[i].score == 0)
      continue;
    due[due_count++] = (uint32_t)i;
    sc_alikes* alikes = &examiner->alikes[hypotheses[i].target];
    if (!alikes->listed) targets[target_count++] = (uint32_t)hypotheses[i].target;
    alikes->listed = true;
  }
  if (!sc_parallel(context, target_count, 1, list_alikes,
                   &(batch){examiner, hypotheses, targets}) ||
      !sc_parallel(context, due_count, 1, examine_due, &(batch){examiner, hypotheses, due}))
    return false;
  for (size_t i = 0; i < due_count; ++i) settle_tie(examiner, &hypotheses[due[i]]);
  for (size_t target = 0; target < query->count; ++target) {
    const float shared = shared_imprecision(hypotheses, count, target, values);
    if (!size_the_rest(examiner, hypotheses, count, target, due)) return false;
    const sc_resizing resizing = sc_shared_resizing(hypotheses, count, target);
    for (sc_hypothesis* own = hypotheses; own < hypotheses + count; ++own) {
      if (!own->detail.examined || own->target != target) continue;
      weigh(shared < 0 ? own->detail.imprecision : shared, resizing, own);
    }
  }
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}
