#include "verify/ground.h"

#include "spatial/fit.h"

/* In sizes beyond the model's radius. */
constexpr float MARGIN = 0.1F;
/* In sizes. A solid that stands out of a plane by less lies behind it, as behind a bin's wall. */
constexpr float LEAST_TOP = 0.06F;
enum { MOST_CELLS = 512, LEAST_CELLS = 8, OUTLINE_POINTS = 384, SECTORS = 8 };

/* Lists the cells in the ball that belong to the commonest plane there. */
static size_t list_plane_cells(const sc_level* level, sc_ball ball, uint32_t cells[MOST_CELLS]) {
  size_t count = 0;
  uint8_t tally[256] = {};
  uint32_t commonest = 0;
  sc_row_walk walk = sc_grid_rows(&level->bins.grid, ball.centre, ball.radius);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (uint32_t cell = row.begin; cell < row.end && count < MOST_CELLS; ++cell) {
      const uint32_t plane = level->plane_of[cell];
      if (!plane ||
          v3_distance2(level->voxels.moments[cell].mean, ball.centre) > sc_square(ball.radius))
        continue;
      cells[count++] = cell;
      tally[plane % 256] += tally[plane % 256] < UINT8_MAX;
      commonest = !commonest || tally[plane % 256] > tally[commonest % 256] ? plane : commonest;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    cells[kept] = cells[i];
    kept += level->plane_of[cells[i]] == commonest;
  }
  return kept;
}

sc_ground sc_find_ground(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                         sc_v3 viewpoint) {
  const sc_level* level = &target->layer->level;
  const sc_ball ball = {scene_from_model->shift,
                        (target->model->nearest.radius + MARGIN) * target->size};
  uint32_t cells[MOST_CELLS] = {};
  const size_t count = list_plane_cells(level, ball, cells);
  if (count < LEAST_CELLS) return (sc_ground){};

  /* Fitted afresh, since a scanned table is not flat from end to end. */
  sc_moments moments = {};
  for (size_t i = 0; i < count; ++i) sc_moments_merge(&moments, &level->voxels.moments[cells[i]]);
  sc_fit fit;
  SC_PICK(isa, sc_fit_planes)(&moments, 1, &fit);
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  const sc_v3 up = v3_facing(fit.normal, v3_sub(viewpoint, moments.mean));
  sc_ground ground = {true,
                      sc_pose_apply(&model_from_scene, moments.mean),
                      m3_apply(model_from_scene.rotation, up),
                      INFINITY,
                      0,
                      0};

  const sc_points* points = &target->model->surface.points;
  sc_v3 lowest = {0, 0, 0};
  float top = -INFINITY;
  for (size_t i = 0; i < sc_fewer(OUTLINE_POINTS, points->count); ++i) {
    const float height = v3_dot(v3_sub(sc_get(points->at, i), ground.point), ground.up);
    if (height < ground.clearance) lowest = sc_get(points->at, i);
    ground.clearance = sc_min(height, ground.clearance);
    top = sc_max(height, top);
  }
  if (top < LEAST_TOP && ground.clearance < -4 * LEAST_TOP) return (sc_ground){};
  const sc_m3 axes = m3_about(up);
  const sc_v3 foot = sc_pose_apply(scene_from_model, v3_scale(lowest, 0.5F));
  unsigned sectors = 0;
  float strays2 = 0;
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 at = m3_apply(axes, v3_sub(level->voxels.moments[cells[i]].mean, foot));
    strays2 += sc_square(v3_dot(v3_sub(level->voxels.moments[cells[i]].mean, moments.mean), up));
    sectors |= 1U << (4 * (at.x > 0) + 2 * (at.y > 0) + (fabsf(at.x) > fabsf(at.y)));
  }
  ground.surrounded = (float)__builtin_popcount(sectors) / SECTORS;
  ground.waviness = sqrtf(strays2 / (float)count) / target->size;
  return ground;
}
