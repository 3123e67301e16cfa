#include "refine/inliers.h"

#include <string.h>

#include "model/align.h"

void sc_visit_inliers(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                      float reach, const sc_grid* grid, const uint32_t* start, sc_vectors points,
                      sc_inlier_visitor visit, void* job) {
  enum { BATCH = 1024 };
  const sc_nearest* nearest = &target->model->nearest;
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  sc_row_walk walk =
      sc_grid_rows(grid, scene_from_model->shift, (nearest->radius + reach) * target->size);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (size_t at = start[row.begin]; at < start[row.end]; at += BATCH) {
      uint32_t on[BATCH + SC_MAX_LANES];
      const size_t end = sc_fewer(at + BATCH, start[row.end]);
      visit(
          job, on,
          SC_PICK(isa, sc_points_on_model)(nearest, &model_from_scene, points, at, end, reach, on));
    }
  }
}

static void append(void* list, const uint32_t* points, size_t count) {
  sc_near* near = list;
  count = sc_fewer(count, SC_MOST_NEAR - near->count);
  memcpy(near->index + near->count, points, count * sizeof *points);
  near->count += count;
}

void sc_list_on_model(spincue_isa isa, const sc_target* target, const sc_tiles* tiles,
                      const sc_pose* model_from_scene, float reach, sc_near* near) {
  const sc_pose pose = sc_pose_inverse(model_from_scene);
  near->count = 0;
  sc_visit_inliers(isa, target, &pose, reach, &tiles->grid, tiles->grid.start, tiles->points.at,
                   append, near);
}

void sc_copy_samples_on(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                        float reach, size_t most, sc_points* samples) {
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  sc_near near;
  sc_list_on_model(isa, target, &target->layer->tiles, &model_from_scene, reach, &near);
  SC_PICK(isa, sc_tiles_copy)(&target->layer->tiles, &near, most, samples);
}
