#include "teach/lesson.h"

#include "model/spread.h"

/* In sizes. Samples are half a cell apart. */
constexpr float CELL = 1.0F / 40;
constexpr float LEAST_TOLERANCE = 0.008F;
/* Cells must be this many spacings wide to give normals. */
constexpr float CELL_SPACINGS = 4;
/* Sensors return little from a surface that faces them by less than this cosine. */
constexpr float LEAST_FACING = 0.25F;
enum { SPREAD_POINTS = 2048 };

bool sc_lesson_begin(spincue_context* context, const spincue_cloud* scan, sc_lesson* lesson,
                     double* size) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint8_t* labels = SC_NEW(&context->scratch, uint8_t, scan->count);
  const sc_scene* scene = &lesson->scene;
  if (!sc_ok(context) || !sc_scene_take(context, scan, &lesson->scene) ||
      !sc_cut_out(context, scene, &lesson->table, labels, &lesson->counts))
    return false;
  lesson->part = sc_new_vectors(&context->keep, lesson->counts.part_points);
  if (!sc_ok(context)) return false;
  sc_moments moments = {};
  for (size_t i = 0, taken = 0; i < scan->count; ++i) {
    double point[3];
    if (labels[i] != SPINCUE_TEACH_PART || !sc_cloud_point(scan, i, true, point)) continue;
    const sc_v3 local = sc_frame_local(&scene->frame, point);
    sc_set(lesson->part, taken++, local);
    sc_moments_merge(&moments, &(sc_moments){.count = 1, .mean = local});
  }
  sc_arena_release(&context->scratch, mark);
  float radius2 = 0;
  for (size_t i = 0; i < lesson->counts.part_points; ++i)
    radius2 = sc_max(radius2, v3_distance2(sc_get(lesson->part, i), moments.mean));
  lesson->scene_from_lesson = (sc_pose){m3_transpose(m3_about(lesson->table.up)), moments.mean, 1};
  *size = 2 * sqrtf(radius2) * scene->frame.unit;
  return true;
}

/* In a merged scan, away from the middle of the part's foot. */
static sc_v3 outwards(const sc_lesson* lesson, sc_v3 point) {
  const sc_pose* pose = &lesson->scene_from_lesson;
  const float height = sc_height(&lesson->table, pose->shift) / pose->scale;
  if (!lesson->scene.has_viewpoint) return (sc_v3){point.x, point.y, point.z + height};
  return m3_apply(m3_transpose(pose->rotation),
                  sc_camera_towards(&lesson->scene.pixels.camera, sc_pose_apply(pose, point)));
}

static bool keep_samples(spincue_context* context, const sc_level* level, sc_lesson* lesson) {
  const size_t most = sc_fewer(level->samples.count, SC_MOST_SURFACE_POINTS);
  sc_surface* surface = &lesson->surface;
  *surface =
      (sc_surface){sc_new_points(&context->keep, most), SC_ZEROS(&context->keep, uint64_t, most),
                   level->bins.grid.size / 2, 1, false};
  float* gaps = SC_NEW(&context->scratch, float, most);
  if (!sc_ok(context)) return false;
  surface->points.count = 0;
  for (size_t i = 0; i < level->samples.count; ++i) {
    const sc_v3 point = sc_get(level->samples.at, i);
    const sc_v3 normal = v3_facing(sc_get(level->samples.normal, i), outwards(lesson, point));
    if (!sc_has_normal(normal) || surface->points.count == most) continue;
    sc_set(surface->points.at, surface->points.count, point);
    sc_set(surface->points.normal, surface->points.count++, normal);
  }
  if (surface->points.count < SC_LEAST_SURFACE_POINTS) {
    return sc_fail(context, SPINCUE_BAD_GEOMETRY, "the part's points in a scan form no surface");
  }
  SC_PICK(context->isa, sc_spread_surface)(surface, SPREAD_POINTS, gaps);
  return true;
}

bool sc_lesson_sample(spincue_context* context, double size, sc_lesson* lesson) {
  lesson->scene_from_lesson.scale = (float)(size / lesson->scene.frame.unit);
  const sc_pose lesson_from_scene = sc_pose_inverse(&lesson->scene_from_lesson);
  const sc_source source = {lesson->counts.part_points, .local = lesson->part};
  for (size_t i = 0; i < source.count; ++i)
    sc_set(lesson->part, i, sc_pose_apply(&lesson_from_scene, sc_get(lesson->part, i)));
  const float spacing = (float)(lesson->scene.report.scan_spacing / size);
  lesson->tolerance =
      sc_max(LEAST_TOLERANCE, sc_max(spacing, lesson->table.clearance * lesson_from_scene.scale));

  const sc_mark mark = sc_arena_mark(&context->scratch);
  sc_level level;
  if (!sc_level_resample(context, &context->scratch, &source, sc_max(CELL, CELL_SPACINGS * spacing),
                         &level) ||
      !sc_level_sample(context, &context->scratch, true, &level) ||
      !keep_samples(context, &level, lesson))
    return false;
  sc_arena_release(&context->scratch, mark);
  sc_nearest_lay_out(&context->keep, &lesson->surface, &lesson->nearest);
  return sc_ok(context) && sc_nearest_fill(context, &lesson->surface, &lesson->nearest);
}

/* Whether the sensor sees past a point, also through the pixels a margin to each side. */
static bool sees_past(const sc_pixels* pixels, sc_projected at, float margin) {
  const float step = sc_max(1, margin / sc_camera_footprint(&pixels->camera, at.depth));
  static const float SIDES[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  int measured = 0;
  for (int k = 0; k < 4; ++k) {
    const sc_projected beside = {at.u + step * SIDES[k][0], at.v + step * SIDES[k][1], at.depth};
    const float depth = pixels->depth[sc_pixel_at(pixels, beside)];
    if (depth < at.depth + margin) return false;
    measured += sc_is_measured(depth);
  }
  return measured >= 3;
}

sc_sighting sc_lesson_sight(const sc_lesson* lesson, sc_v3 point, sc_v3 normal, float tolerance) {
  const sc_pose* pose = &lesson->scene_from_lesson;
  const sc_pixels* pixels = &lesson->scene.pixels;
  point = sc_pose_apply(pose, point);
  tolerance *= pose->scale;
  if (sc_height(&lesson->table, point) < -tolerance) return SC_CONTRADICTED;
  const sc_projected at = sc_camera_project(&pixels->camera, point);
  const size_t pixel = sc_pixel_at(pixels, at);
  if (!sc_is_measured(pixels->depth[pixel])) return SC_UNSEEN;
  const float gap = pixels->depth[pixel] - at.depth;
  if (gap > tolerance && sees_past(pixels, at, tolerance)) return SC_CONTRADICTED;
  const float facing =
      v3_dot(m3_apply(pose->rotation, normal), sc_camera_towards(&pixels->camera, point));
  const bool on_part =
      sc_height(&lesson->table, sc_get(pixels->at, pixel)) > lesson->table.clearance;
  return on_part && facing > LEAST_FACING && fabsf(gap) * facing < tolerance ? SC_CONFIRMED
                                                                             : SC_UNSEEN;
}

static void add_sightings(const sc_lesson* judge, const sc_points* points, const sc_pose* pose,
                          size_t most, float tolerance, sc_agreement* agreement) {
  const size_t count = sc_fewer(points->count, most);
  for (size_t i = 0; i < count; ++i) {
    const sc_sighting sighting =
        sc_lesson_sight(judge, sc_pose_apply(pose, sc_get(points->at, i)),
                        m3_apply(pose->rotation, sc_get(points->normal, i)), tolerance);
    if (sighting == SC_CONFIRMED) agreement->confirmed += 0.5F / (float)count;
    if (sighting == SC_CONTRADICTED) agreement->contradicted += 0.5F / (float)count;
  }
}

sc_agreement sc_lessons_agree(const sc_lesson* a, const sc_lesson* b, const sc_pose* a_from_b,
                              size_t most, float slack) {
  const sc_pose b_from_a = sc_pose_inverse(a_from_b);
  const float tolerance = sc_max(a->tolerance, b->tolerance) + slack;
  sc_agreement agreement = {0, 0};
  add_sightings(a, &b->surface.points, a_from_b, most, tolerance, &agreement);
  add_sightings(b, &a->surface.points, &b_from_a, most, tolerance, &agreement);
  return agreement;
}

sc_agreement sc_agreement_with(const sc_lesson* joined, const sc_lesson* tried,
                               const sc_pose* model_from_tried, size_t most, float slack) {
  const sc_pose joined_from_model = sc_pose_inverse(&joined->model_from_lesson);
  const sc_pose pose = sc_pose_after(&joined_from_model, model_from_tried);
  return sc_lessons_agree(joined, tried, &pose, most, slack);
}
