#include "refine/resize.h"

#include "model/align.h"
#include "refine/inliers.h"

/* Factors of size: what a sensor may be off by, and two that are beyond that. */
constexpr float SCALE_ERROR = 1.025F;
constexpr float NEAR_SIZE = 1.055F;
constexpr float FAR_SIZE = 1.105F;
/* In sizes: how far those move a point, and how near a point must then be to count. */
constexpr float FIRST_REACH = 0.06F;
constexpr float LAST_REACH = 0.025F;
/* Logarithms of the share of the misfit that is left. Sensors fatten parts far more often than they
 * thin them, so a larger size must gain more. */
constexpr float SMALLER_WINS = -0.36F;
constexpr float LARGER_WINS = -0.5F;
constexpr float SHARED_WINS = -0.3F;
/* A thin bar fits any size alike, so an instance must lean that way itself. */
constexpr float OWN_LEAN = -0.06F;
/* A doubtful pose may be on some other object, and says nothing of the instances. */
constexpr float PEER_SCORE = 0.5F;
constexpr float FLAT = 0.9F; /* the length of the mean normal */
/* No one instance says more than this. */
constexpr float MOST_EVIDENCE = 1;
enum { MOST_SAMPLES = 256, STEPS = 6, LEAST_INSTANCES = 3 };

static sc_alignment align_resized(const sc_query* query, const sc_hypothesis* hypothesis,
                                  const sc_points* samples, float factor) {
  sc_pose pose = hypothesis->scene_from_model;
  pose.scale *= factor;
  sc_pose model_from_scene = sc_pose_inverse(&pose);
  const sc_align_plan plan = {STEPS, FIRST_REACH / factor, LAST_REACH / factor,
                              query->scene.oriented, false};
  return SC_PICK(query->context->isa, sc_align)(&query->targets[hypothesis->target].model->nearest,
                                                samples, plan, &model_from_scene);
}

/* The mean misfit of the samples, each from 0 to 1, once the resized model is aligned with them. */
static float misfit_at(const sc_query* query, const sc_hypothesis* hypothesis,
                       const sc_points* samples, float factor) {
  return 1 - align_resized(query, hypothesis, samples, factor).closeness;
}

/* `way` is 1 for larger and -1 for smaller. */
static float misfit_left(const sc_query* query, const sc_hypothesis* hypothesis,
                         const sc_points* samples, float own, float way) {
  float other = misfit_at(query, hypothesis, samples, powf(NEAR_SIZE, way));
  if (other < own) {
    other = sc_min(other, misfit_at(query, hypothesis, samples, powf(FAR_SIZE, way)));
    own = sc_min(own, misfit_at(query, hypothesis, samples, powf(SCALE_ERROR, way)));
  }
  return sc_clamp(logf((other + 1e-3F) / (own + 1e-3F)), -MOST_EVIDENCE, MOST_EVIDENCE);
}

sc_resizing sc_try_other_sizes(const sc_query* query, const sc_hypothesis* hypothesis) {
  SC_LOCAL_POINTS(samples, MOST_SAMPLES);
  sc_copy_samples_on(query->context->isa, &query->targets[hypothesis->target],
                     &hypothesis->scene_from_model, 1.5F * LAST_REACH, MOST_SAMPLES, &samples);
  const sc_alignment as_is = align_resized(query, hypothesis, &samples, 1);
  const float own = 1 - as_is.closeness;
  /* On one flat face, a larger model would gain only by covering its neighbours. */
  const bool flat = v3_length(as_is.mean_normal) > FLAT;
  return (sc_resizing){true, misfit_left(query, hypothesis, &samples, own, -1),
                       flat ? 0 : misfit_left(query, hypothesis, &samples, own, 1)};
}

sc_resizing sc_shared_resizing(const sc_hypothesis* hypotheses, size_t count, size_t target) {
  sc_resizing sum = {};
  float instances = 0;
  for (const sc_hypothesis* peer = hypotheses; peer < hypotheses + count; ++peer) {
    const sc_resizing own = peer->detail.resizing;
    if (!own.measured || peer->target != target || peer->detail.searched_score < PEER_SCORE)
      continue;
    ++instances;
    sum.smaller += own.smaller;
    sum.larger += own.larger;
  }
  if (instances < LEAST_INSTANCES) return (sc_resizing){};
  return (sc_resizing){true, sum.smaller / instances, sum.larger / instances};
}

bool sc_is_other_size(const sc_detail* detail, sc_resizing shared) {
  const sc_resizing own = detail->resizing;
  /* Touching parts also favour a larger model, so that alone does not overrule a precise fit. */
  if (own.smaller < SMALLER_WINS || (own.larger < LARGER_WINS && detail->imprecision > 1))
    return true;
  return sc_min(shared.smaller, shared.larger) < SHARED_WINS &&
         (shared.smaller < shared.larger ? own.smaller : own.larger) < OWN_LEAN;
}
