#include "refine/resize.h"

#include "model/align.h"
#include "refine/inliers.h"

/* Halfway to this is beyond any sensor's error of scale. */
constexpr float SIZE_STEP = 1.09F;
constexpr float SCALE_ERROR = 1.025F;
/* In sizes: how far that step moves a point, and how near a point must then be to count. */
constexpr float FIRST_REACH = 0.06F;
constexpr float LAST_REACH = 0.025F;
/* Another size wins if it leaves no more than this share of the misfit. */
constexpr float LEFT_MISFIT = 0.6F;
enum { MOST_SAMPLES = 256, STEPS = 6 };

/* The mean misfit of the samples, each from 0 to 1, once the resized model is aligned with them. */
static float misfit_at(const sc_query* query, const sc_hypothesis* hypothesis,
                       const sc_points* samples, float factor) {
  sc_pose pose = hypothesis->scene_from_model;
  pose.scale *= factor;
  sc_pose model_from_scene = sc_pose_inverse(&pose);
  const sc_align_plan plan = {STEPS, FIRST_REACH / factor, LAST_REACH / factor,
                              query->scene.oriented, false};
  return 1 -
         SC_PICK(query->context->isa, sc_align)(&query->targets[hypothesis->target].model->nearest,
                                                samples, plan, &model_from_scene)
             .closeness;
}

bool sc_is_other_size(const sc_query* query, const sc_hypothesis* hypothesis) {
  SC_LOCAL_POINTS(samples, MOST_SAMPLES);
  sc_copy_samples_on(query->context->isa, &query->targets[hypothesis->target],
                     &hypothesis->scene_from_model, 1.5F * LAST_REACH, MOST_SAMPLES, &samples);
  const float own = misfit_at(query, hypothesis, &samples, 1);
  const float other = sc_min(misfit_at(query, hypothesis, &samples, SIZE_STEP),
                             misfit_at(query, hypothesis, &samples, 1 / SIZE_STEP));
  return other < LEFT_MISFIT * own &&
         other < LEFT_MISFIT * misfit_at(query, hypothesis, &samples, SCALE_ERROR) &&
         other < LEFT_MISFIT * misfit_at(query, hypothesis, &samples, 1 / SCALE_ERROR);
}
