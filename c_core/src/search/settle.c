#include "search/settle.h"

#include "detail/examine.h"
#include "verify/select.h"

/* In sizes: a hypothesis this close to an examined one would only be refined to it again. */
static const float SAME_POSE = 0.04F;
enum { MOST_PASSES = 3 };

static bool is_repeat(const sc_hunt* hunt, const sc_hypothesis* own, const sc_hypothesis* other) {
  const sc_pose* pose = &other->scene_from_model;
  if (own->target != other->target || v3_distance2(own->scene_from_model.shift, pose->shift) >
                                          sc_square(2 * SAME_POSE * pose->scale))
    return false;
  return sc_same_placement(&hunt->targets[own->target].model->turns, &own->scene_from_model, pose,
                           SAME_POSE);
}

static void drop_repeats(const sc_hunt* hunt, const sc_findings* findings) {
  sc_hypothesis* all = findings->hypotheses;
  for (size_t i = 0; i < findings->count; ++i) {
    for (size_t k = 0; findings->accepted[i] && k < findings->count; ++k) {
      if (!all[k].detail.examined && all[k].score > 0 && is_repeat(hunt, &all[k], &all[i]))
        all[k].score = 0;
    }
  }
}

static bool all_examined(const sc_findings* findings) {
  for (size_t i = 0; i < findings->count; ++i) {
    if (findings->accepted[i] && !findings->hypotheses[i].detail.examined) return false;
  }
  return true;
}

/* A model's best candidate may since have been ruled out. */
static void update_best_scores(const sc_hunt* hunt, float min_score, const sc_findings* findings) {
  for (size_t target = 0; target < hunt->count; ++target) {
    if (findings->best_scores[target] >= min_score) findings->best_scores[target] = 0;
  }
  for (const sc_hypothesis* found = findings->hypotheses;
       found < findings->hypotheses + findings->count; ++found)
    findings->best_scores[found->target] =
        sc_max(findings->best_scores[found->target], found->score);
}

bool sc_settle(const sc_hunt* hunt, float min_score, sc_findings* findings) {
  sc_examiner examiner;
  if (!sc_examiner_begin(hunt, true, &examiner)) return false;
  for (int pass = 1; !all_examined(findings); ++pass) {
    if (!sc_examine(&examiner, findings->hypotheses, findings->count, findings->accepted))
      return false;
    drop_repeats(hunt, findings);
    for (size_t i = 0; i < findings->count && pass == MOST_PASSES; ++i)
      findings->hypotheses[i].score *= (float)findings->hypotheses[i].detail.examined;
    if (!sc_select(hunt, findings->hypotheses, findings->count, min_score,
                   spincue_verify_defaults().seed, findings->accepted))
      return false;
  }
  sc_discount_guesses(findings->hypotheses, findings->count);
  for (size_t i = 0; i < findings->count; ++i)
    findings->accepted[i] &= findings->hypotheses[i].score >= min_score;
  update_best_scores(hunt, min_score, findings);
  return true;
}
