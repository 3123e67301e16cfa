#include "search/pick.h"

/* A part that nothing lies on still measures a little under 1, from the pixels along its edges. */
constexpr float FREE_VISIBLE = 0.95F;
/* What lying on top of the scan is worth at most: as much as a twentieth more in view. */
constexpr float HEIGHT_WORTH = 0.05F;
/* What is left of a part's score when only the part itself hides which of its near-symmetric poses
 * it is in. Picking others first would not tell, so it goes before one that is a tenth covered. */
constexpr float RIVALLED_SHARE = 0.92F;

/* A part whose end is flush with a neighbour may have slid, and is better left until that has gone.
 */
constexpr float UNBOUNDED_COST = 0.3F;

static float sureness(const sc_hypothesis* found) {
  const sc_detail* detail = &found->detail;
  const bool only_rivalled = detail->undecided > 0 && detail->obscured == 0 && detail->misfit < 1;
  const float score =
      only_rivalled ? sc_max(found->score, RIVALLED_SHARE * detail->searched_score) : found->score;
  return score * (1 - UNBOUNDED_COST * detail->unbounded);
}

bool sc_enough_to_pick(const sc_scope* scope, const sc_findings* findings, int round,
                       size_t count) {
  size_t ready = 0;
  for (size_t i = 0; i < findings->count; ++i) {
    const sc_hypothesis* found = &findings->hypotheses[i];
    const float least = found->round < round ? SC_SURE_SCORE : SC_CERTAIN_SCORE;
    ready += findings->accepted[i] && sureness(found) >= least && found->visible >= FREE_VISIBLE &&
             sc_scope_wants(scope, found);
  }
  return ready >= count;
}

float sc_pickability(const sc_query* query, const sc_hypothesis* found) {
  const sc_scene* scene = &query->scene;
  const sc_pose* pose = &found->scene_from_model;
  /* The local origin is amid the scan, so this is the sensor's direction from there. */
  const sc_v3 up = v3_unit(sc_frame_local(&scene->frame, scene->report.viewpoint));
  const float height = scene->has_viewpoint ? v3_dot(pose->shift, up) / pose->scale : 0;
  return sureness(found) * found->visible + HEIGHT_WORTH * sc_logistic(height);
}
