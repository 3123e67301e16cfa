#include "search/settle.h"

#include "base/sort.h"
#include "detail/examine.h"
#include "score/peers.h"
#include "verify/select.h"

/* In sizes: a hypothesis this close to an examined one would only be refined to it again. */
constexpr float SAME_POSE = 0.04F;
/* In pixels. */
constexpr float QUIET = 0.5F;
constexpr float LEAST_VISIBLE = 0.6F;
enum { MOST_PASSES = 3, MOST_HOPEFUL = 16 };

static bool is_repeat(const sc_query* query, const sc_hypothesis* own, const sc_hypothesis* other) {
  const sc_pose* pose = &other->scene_from_model;
  if (own->target != other->target || v3_distance2(own->scene_from_model.shift, pose->shift) >
                                          sc_square(2 * SAME_POSE * pose->scale))
    return false;
  return sc_same_placement(&query->targets[own->target].model->turns, &own->scene_from_model, pose,
                           SAME_POSE);
}

static void drop_repeats(const sc_query* query, const sc_findings* findings) {
  sc_hypothesis* all = findings->hypotheses;
  for (size_t i = 0; i < findings->count; ++i) {
    for (size_t k = 0; findings->accepted[i] && k < findings->count; ++k) {
      if (!all[k].detail.examined && all[k].score > 0 && is_repeat(query, &all[k], &all[i]))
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
static void update_best_scores(const sc_query* query, float min_score,
                               const sc_findings* findings) {
  for (size_t target = 0; target < query->count; ++target) {
    if (findings->best_scores[target] >= min_score) findings->best_scores[target] = 0;
  }
  for (const sc_hypothesis* found = findings->hypotheses;
       found < findings->hypotheses + findings->count; ++found)
    findings->best_scores[found->target] =
        sc_max(findings->best_scores[found->target], found->score);
}

/* The best of the hypotheses that scored too low, and that take nothing from a better one, may yet
 * be proven by the pixels. Only a scan whose noise is well under a pixel can do that. */
static bool admit_hopeful(const sc_query* query, float min_score, const sc_findings* findings) {
  const sc_pixels* pixels = &query->scene.pixels;
  if (pixels->width == 0 ||
      pixels->noise > QUIET * sc_camera_footprint(&pixels->camera, pixels->usual_depth))
    return true;
  spincue_context* context = query->context;
  float* scores = SC_NEW(&context->scratch, float, findings->count);
  uint8_t* selected = SC_NEW(&context->scratch, uint8_t, findings->count);
  if (!sc_ok(context) || !sc_select(query, findings->hypotheses, findings->count,
                                    sc_min(min_score, SC_LEAST_HOPEFUL_SCORE),
                                    spincue_verify_defaults().seed, selected))
    return false;
  for (size_t i = 0; i < findings->count; ++i) scores[i] = findings->hypotheses[i].score;
  const uint32_t* order = sc_rank(context, &context->scratch, scores, findings->count);
  for (size_t k = 0, hopeful = 0; order && k < findings->count; ++k) {
    const sc_hypothesis* found = &findings->hypotheses[order[k]];
    if (!selected[order[k]] || found->score >= min_score) continue;
    findings->accepted[order[k]] = query->targets[found->target].model->rims.points.count > 0 &&
                                   found->visible > LEAST_VISIBLE && hopeful++ < MOST_HOPEFUL;
  }
  return order;
}

/* `changed` is set if one moved or passed the least score, either way. If none did, the search's
 * own selection stands. */
static bool examine_accepted(const sc_examiner* examiner, float min_score,
                             const sc_findings* findings, bool* changed) {
  spincue_context* context = examiner->query->context;
  sc_hypothesis* all = findings->hypotheses;
  sc_pose* poses = SC_NEW(&context->scratch, sc_pose, findings->count);
  bool* enough = SC_NEW(&context->scratch, bool, findings->count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < findings->count; ++i) {
    poses[i] = all[i].scene_from_model;
    enough[i] = all[i].score >= min_score;
  }
  if (!sc_examine(examiner, all, findings->count, findings->accepted)) return false;
  for (size_t i = 0; i < findings->count; ++i) {
    *changed |= enough[i] != (all[i].score >= min_score) ||
                (enough[i] && !sc_poses_close(&poses[i], &all[i].scene_from_model, SAME_POSE));
  }
  return true;
}

bool sc_settle(const sc_query* query, float min_score, sc_findings* findings) {
  sc_examiner examiner;
  if (!sc_examiner_begin(query, true, &examiner) || !admit_hopeful(query, min_score, findings))
    return false;
  for (int pass = 1; !all_examined(findings); ++pass) {
    bool changed = false;
    if (!examine_accepted(&examiner, min_score, findings, &changed)) return false;
    if (!changed && pass == 1) break;
    drop_repeats(query, findings);
    for (size_t i = 0; i < findings->count && pass == MOST_PASSES; ++i)
      findings->hypotheses[i].score *= (float)findings->hypotheses[i].detail.examined;
    if (!sc_select(query, findings->hypotheses, findings->count, min_score,
                   spincue_verify_defaults().seed, findings->accepted))
      return false;
  }
  sc_discount_guesses(findings->hypotheses, findings->count);
  for (size_t i = 0; i < findings->count; ++i)
    findings->accepted[i] &= findings->hypotheses[i].score >= min_score;
  update_best_scores(query, min_score, findings);
  return true;
}
