#include "refine/bar.h"

/* In sizes. The coarse step is within reach of the fine ones, and those within reach of alignment.
 */
constexpr float COARSE_STEP = 0.12F;
constexpr float FINE_STEP = 0.03F;
constexpr float TOLERANCE = 0.025F;
/* Against a point that fits: one that is seen through, one that is sunk, and one with no return. */
constexpr float PIERCED_COST = 2;
constexpr float BURIED_COST = 0.5F;
constexpr float UNSEEN_COST = 0.3F;
/* A move must gain this much. In a row of bars laid end to end every shift fits about as well, and
 * only the edges that voted know better. */
constexpr float LEAST_GAIN = 0.02F;
enum { FINE_PROBES = 256, FINE_STEPS = 3 };

typedef struct placement {
  sc_pose pose;
  float merit;
} placement;

/* Tries the shifts from the smallest up, so that a tie leaves the bar where it was. */
static placement best_shift(spincue_isa isa, const sc_probe* probe, sc_v3 axis, sc_pose start,
                            float step, int steps) {
  placement best = {start, -INFINITY};
  const sc_v3 way = m3_apply(start.rotation, axis);
  for (int k = 0; k <= 2 * steps; ++k) {
    const int shift = k % 2 ? (k + 1) / 2 : -k / 2;
    sc_pose pose = start;
    pose.shift = v3_along(start.shift, way, (float)shift * step * start.scale);
    const sc_coverage seen = SC_PICK(isa, sc_measure_coverage)(probe, &pose);
    const float merit = seen.fitting - PIERCED_COST * seen.pierced - BURIED_COST * seen.buried -
                        UNSEEN_COST * seen.unseen;
    if (merit > best.merit) best = (placement){pose, merit};
  }
  return best;
}

void sc_place_bar(spincue_isa isa, const spincue_model* model, const sc_pixels* pixels,
                  sc_pose* scene_from_model) {
  const sc_v3 axis = model->long_axis.direction;
  const sc_v3 towards = m3_apply(m3_transpose(scene_from_model->rotation),
                                 sc_camera_towards(&pixels->camera, scene_from_model->shift));
  sc_pose ways[2] = {*scene_from_model, *scene_from_model};
  ways[1].rotation = m3_multiply(
      ways[0].rotation, m3_turn(v3_unit(v3_along(towards, axis, -v3_dot(towards, axis))), SC_PI));
  const int way_count = sc_same_placement(&model->turns, &ways[0], &ways[1], 0.1F) ? 1 : 2;
  const int steps = (int)(0.8F * model->surface.diameter / COARSE_STEP);
  const sc_probe coarse = {pixels, model, SC_FEW_PROBES, TOLERANCE, 0, SC_EVERYWHERE};
  const sc_probe fine = {pixels, model, FINE_PROBES, TOLERANCE, 0, SC_EVERYWHERE};
  float most = best_shift(isa, &fine, axis, ways[0], 0, 0).merit + LEAST_GAIN;
  for (int way = 0; way < way_count; ++way) {
    const sc_pose rough = best_shift(isa, &coarse, axis, ways[way], COARSE_STEP, steps).pose;
    const placement best = best_shift(isa, &fine, axis, rough, FINE_STEP, FINE_STEPS);
    if (best.merit > most) *scene_from_model = best.pose;
    most = sc_max(most, best.merit);
  }
}
