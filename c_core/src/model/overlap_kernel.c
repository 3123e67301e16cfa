#include "base/wide_least_squares.h"
#include "model/overlap.h"

/* In sizes. The reach halves at each step, down to a few tolerances. */
constexpr float FIRST_REACH = 0.04F;
constexpr float DAMPING = 1e-4F;
enum { STEPS = 6, FEW_POINTS = 128, MANY_POINTS = 1024 };

static void step(const sc_overlap* overlap, size_t count, float reach, sc_pose* pose) {
  sc_wide_system system = {};
  for (size_t first = 0; first < count; first += SC_LANES) {
    sc_wf terms[SC_TERMS] = {};
    sc_wf weight = {};
    for (size_t lane = 0; lane < SC_LANES && first + lane < count; ++lane) {
      const sc_v3 point = sc_pose_apply(pose, sc_get(overlap->points->at, first + lane));
      const sc_v3 normal = m3_apply(pose->rotation, sc_get(overlap->points->normal, first + lane));
      const sc_closest closest = sc_mesh_closest(overlap->tree, point, reach);
      if (!closest.found || fabsf(v3_dot(normal, closest.normal)) < 0.8F) continue;
      const sc_v3 lever = v3_cross(point, closest.normal);
      const float row[SC_TERMS] = {lever.x,
                                   lever.y,
                                   lever.z,
                                   closest.normal.x,
                                   closest.normal.y,
                                   closest.normal.z,
                                   v3_dot(v3_sub(closest.at, point), closest.normal)};
      for (int k = 0; k < SC_TERMS; ++k) terms[k][lane] = row[k];
      weight[lane] = sc_square(1 - sc_square(closest.distance / reach));
    }
    system_add(&system, terms, weight);
  }
  const float held = DAMPING * (float)count;
  const sc_solution solution = system_solve(&system, (float[]){held, held, held, held, held, held});
  const float* x = solution.x;
  const sc_pose move = {m3_from_quaternion(2, (sc_v3){x[0], x[1], x[2]}), {x[3], x[4], x[5]}, 1};
  if (v3_length(move.shift) < 1) *pose = sc_pose_after(&move, pose);
}

void SC_KERNEL(sc_overlap_align)(const sc_overlap* overlap, sc_pose* pose) {
  float reach = FIRST_REACH;
  for (int done = 0; done < STEPS; ++done) {
    const size_t count = done == 2 || done + 1 == STEPS ? MANY_POINTS : FEW_POINTS;
    step(overlap, sc_fewer(count, overlap->points->count), reach, pose);
    reach = sc_max(reach / 2, 2 * overlap->tolerance);
  }
}
