#include "teach/lesson.h"

#include "model/spread.h"
#include "teach/sight.h"

/* In sizes. Samples are half a cell apart. */
constexpr float CELL = 1.0F / 40;
constexpr float LEAST_TOLERANCE = 0.008F;
/* Cells must be this many spacings wide to give normals. */
constexpr float CELL_SPACINGS = 4;
enum { SPREAD_POINTS = 2048 };

bool sc_lesson_begin(spincue_context* context, const spincue_cloud* scan, sc_lesson* lesson,
                     double* size) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint8_t* labels = SC_NEW(&context->scratch, uint8_t, scan->count);
  const sc_scene* scene = &lesson->scene;
  lesson->isa = context->isa;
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

static void add_sightings(const sc_lesson* judge, sc_points points, const sc_pose* pose,
                          size_t most, float tolerance, sc_agreement* agreement) {
  int32_t sights[SC_MATCH_POINTS + SC_MAX_LANES];
  points.count = sc_fewer(points.count, sc_fewer(most, SC_MATCH_POINTS));
  SC_PICK(judge->isa, sc_sight_points)(judge, &points, pose, tolerance, sights);
  int confirmed = 0, contradicted = 0;
  for (size_t i = 0; i < points.count; ++i) {
    confirmed += sights[i] == SC_CONFIRMED;
    contradicted += sights[i] == SC_CONTRADICTED;
  }
  agreement->confirmed += 0.5F * (float)confirmed / (float)points.count;
  agreement->contradicted += 0.5F * (float)contradicted / (float)points.count;
}

sc_agreement sc_lessons_agree(const sc_lesson* a, const sc_lesson* b, const sc_pose* a_from_b,
                              size_t most, float slack) {
  const sc_pose b_from_a = sc_pose_inverse(a_from_b);
  const float tolerance = sc_max(a->tolerance, b->tolerance) + slack;
  sc_agreement agreement = {0, 0};
  add_sightings(a, b->surface.points, a_from_b, most, tolerance, &agreement);
  add_sightings(b, a->surface.points, &b_from_a, most, tolerance, &agreement);
  return agreement;
}

sc_agreement sc_agreement_with(const sc_lesson* joined, const sc_lesson* tried,
                               const sc_pose* model_from_tried, size_t most, float slack) {
  const sc_pose joined_from_model = sc_pose_inverse(&joined->model_from_lesson);
  const sc_pose pose = sc_pose_after(&joined_from_model, model_from_tried);
  return sc_lessons_agree(joined, tried, &pose, most, slack);
}
