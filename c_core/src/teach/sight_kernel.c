#include "scene/wide_pixels.h"
#include "teach/sight.h"

/* Sensors return little from a surface that faces them by less than this cosine. */
constexpr float LEAST_FACING = 0.25F;

SC_INLINE sc_wf height_above(const sc_table* table, sc_w3 point) {
  return w3_dot(w3_of(table->up), w3_sub(point, w3_of(table->point)));
}

SC_INLINE sc_wf pixels_across(const sc_pixels* pixels, sc_wide_projected at, float length) {
  return wf_max(length / camera_footprint(&pixels->camera, at.depth), wf_all(1));
}

/* Whether the sensor sees past a point, also through the pixels a margin to each side. */
SC_INLINE sc_wi sees_past(const sc_pixels* pixels, sc_wide_projected at, float margin) {
  const sc_wf step = pixels_across(pixels, at, margin);
  sc_wi blocked = {}, measured = {};
  for (int way = 0; way < 4; ++way) {
    const sc_wf depth = wf_gather(pixels->depth, pixel_beside(pixels, at, way, step));
    blocked |= depth < at.depth + margin;
    measured -= depth < SC_NO_RETURN;
  }
  return ~blocked & (measured >= 3);
}

/* Those of the `asked` places that have bare table a margin to each side. */
SC_INLINE sc_wi is_bare(const sc_pixels* pixels, const sc_table* table, sc_wide_projected at,
                        float margin, sc_wi asked) {
  const sc_wf step = pixels_across(pixels, at, margin);
  for (int way = 0; way < 4 && wi_bits(asked); ++way) {
    const sc_w3 seen = w3_gather(pixels->at, pixel_beside(pixels, at, way, step));
    asked &= height_above(table, seen) < table->clearance;
  }
  return asked;
}

SC_INLINE sc_wf facing_cosine(const sc_camera* camera, sc_w3 point, sc_w3 normal) {
  if (camera->projection == SC_PARALLEL) return -w3_dot(normal, w3_of(camera->basis.z));
  const sc_w3 back = w3_sub(w3_of(camera->origin), point);
  return w3_dot(normal, back) / wf_sqrt(w3_dot(back, back));
}

void SC_KERNEL(sc_sight_points)(const sc_lesson* lesson, const sc_points* points,
                                const sc_pose* lesson_from_points, float tolerance,
                                int32_t* sights) {
  const sc_pose pose = sc_pose_after(&lesson->scene_from_lesson, lesson_from_points);
  const sc_pixels* pixels = &lesson->scene.pixels;
  const sc_table table = lesson->table;
  tolerance *= lesson->scene_from_lesson.scale;
  for (size_t i = 0; i < points->count; i += SC_LANES) {
    const sc_w3 point = w3_move(&pose, w3_get(points->at, i));
    const sc_wide_projected at = camera_project(&pixels->camera, point);
    const sc_wi pixel = pixel_at(pixels, at);
    const sc_wf gap = wf_gather(pixels->depth, pixel) - at.depth;
    const sc_wi behind = (gap > tolerance) & (gap < SC_NO_RETURN);
    sc_wi contradicted = height_above(&table, point) < -tolerance;
    if (wi_bits(behind & ~contradicted)) contradicted |= behind & sees_past(pixels, at, tolerance);
    const sc_wf facing =
        facing_cosine(&pixels->camera, point, w3_turn(&pose.rotation, w3_get(points->normal, i)));
    /* The face that a part lies on is at the table's own depth, but the part would hide it. */
    const sc_wi underside = (facing < -LEAST_FACING) & (wf_abs(gap) <= tolerance);
    contradicted |= is_bare(pixels, &table, at, tolerance, underside);
    sc_wi confirmed = ~contradicted & (facing > LEAST_FACING) & (wf_abs(gap) * facing < tolerance);
    if (wi_bits(confirmed))
      confirmed &= height_above(&table, w3_gather(pixels->at, pixel & confirmed)) > table.clearance;
    wi_store(sights + i,
             (confirmed & (int32_t)SC_CONFIRMED) | (contradicted & (int32_t)SC_CONTRADICTED));
  }
}
