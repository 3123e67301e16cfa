#include "model/sliding.h"

#include "model/align.h"
#include "spatial/fit.h"

/* A part can slide in a direction in which its normals vary less than this. */
constexpr float FREE_TO_SLIDE = 0.01F;
/* In sizes: more than the play of a part that can slide. */
constexpr float PUSH = 0.06F;

void sc_settle_sliding(spincue_isa isa, const sc_nearest* nearest, const sc_points* points,
                       bool oriented, sc_pose* model_from_scene) {
  sc_moments normals = {};
  sc_v3 middle = {0, 0, 0};
  const size_t step = points->count / 64 + 1;
  for (size_t i = 0; i < points->count; i += step) {
    middle = v3_along(middle, sc_get(points->at, i), 1 / (float)sc_blocks(points->count, step));
    normals.spread = sc_spread_add(normals.spread, sc_spread_of(sc_get(points->normal, i)),
                                   (float)step / (float)points->count);
  }
  sc_fit fit;
  SC_PICK(isa, sc_fit_planes)(&normals, 1, &fit);
  if (points->count == 0 || fit.thickness2 > FREE_TO_SLIDE) return;
  sc_v3 way = m3_apply(model_from_scene->rotation, fit.normal);
  for (int ways = fit.breadth2 < FREE_TO_SLIDE ? 2 : 1; ways > 0; --ways) {
    float limits[2];
    sc_alignment aligned;
    for (int side = 0; side < 2; ++side) {
      sc_pose pushed = *model_from_scene;
      pushed.shift = v3_along(pushed.shift, way, side ? PUSH : -PUSH);
      aligned = SC_PICK(isa, sc_align)(
          nearest, points, (sc_align_plan){6, 2 * PUSH, 1.5F * PUSH, oriented, true}, &pushed);
      const sc_v3 moved =
          v3_sub(sc_pose_apply(&pushed, middle), sc_pose_apply(model_from_scene, middle));
      limits[side] = v3_dot(moved, way);
    }
    /* An end that is out of sight sets no limit. */
    if (limits[0] > -0.9F * PUSH && limits[1] < 0.9F * PUSH) {
      model_from_scene->shift = v3_along(model_from_scene->shift, way, (limits[0] + limits[1]) / 2);
    }
    way = v3_unit(v3_cross(way, aligned.mean_normal));
  }
}
