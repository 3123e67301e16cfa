/* The public calls: a model from scans of a part on a table. */
#include "model/dense.h"
#include "model/model.h"
#include "teach/join.h"
#include "teach/sight.h"

spincue_status spincue_cut_out(spincue_context* context, const spincue_cloud* scan, uint8_t* labels,
                               spincue_cut_out_result* result) {
  if (result) *result = (spincue_cut_out_result){};
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (!result) sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the result is null");
  if (!result || !sc_cloud_check(context, scan, "scan")) return sc_end(context);
  if (!labels) labels = SC_NEW(&context->keep, uint8_t, scan->count);
  sc_scene scene;
  sc_table table;
  if (sc_progress(context, "cutting out", 0) && sc_scene_take(context, scan, &scene))
    sc_cut_out(context, &scene, &table, labels, result);
  return sc_end(context);
}

/* `size` gets the part's, in the caller's unit. */
static bool take_lessons(spincue_context* context, const spincue_cloud* scans, size_t count,
                         sc_lesson* lessons, double* size) {
  for (size_t i = 0; i < count; ++i) {
    double seen = 0;
    if (!sc_cloud_check(context, &scans[i], "scan") ||
        !sc_progress(context, "cutting out", (double)i / (double)count) ||
        !sc_lesson_begin(context, &scans[i], &lessons[i], &seen))
      return false;
    if (lessons[i].counts.part_points == 0) {
      return sc_fail(context, SPINCUE_BAD_GEOMETRY,
                     "scan %zu shows no part with a flat table all round it", i + 1);
    }
    if (count > 1 && !lessons[i].scene.has_viewpoint) {
      return sc_fail(context, SPINCUE_BAD_GEOMETRY,
                     "scan %zu has no single viewpoint, so it can only be taught from alone",
                     i + 1);
    }
    *size = fmax(*size, seen);
  }
  for (size_t i = 0; i < count; ++i) {
    if (!sc_lesson_sample(context, *size, &lessons[i])) return false;
  }
  return true;
}

/* Marks the lesson's points that an earlier one shows too. `sights` has room for them all. */
static void mark_taught_earlier(const sc_lesson* lessons, const sc_lesson* lesson, int32_t* sights,
                                bool* taught) {
  const sc_points* points = &lesson->surface.points;
  memset(taught, 0, points->count * sizeof *taught);
  for (const sc_lesson* other = lessons; other < lesson; ++other) {
    if (!other->joined) continue;
    const sc_pose other_from_model = sc_pose_inverse(&other->model_from_lesson);
    const sc_pose pose = sc_pose_after(&other_from_model, &lesson->model_from_lesson);
    SC_PICK(other->isa, sc_sight_points)(other, points, &pose, other->tolerance, sights);
    for (size_t i = 0; i < points->count; ++i) taught[i] |= sights[i] == SC_CONFIRMED;
  }
}

/* The joined lessons' surfaces, each place once. */
static bool gather(spincue_context* context, const sc_lesson* lessons, size_t count, double size,
                   sc_dense* dense) {
  size_t most = 0;
  for (size_t i = 0; i < count; ++i) most += lessons[i].surface.points.count;
  sc_points all = sc_new_points(&context->scratch, most);
  int32_t* sights = SC_NEW(&context->scratch, int32_t, most);
  bool* taught = SC_NEW(&context->scratch, bool, most);
  if (!sc_ok(context)) return false;
  all.count = 0;
  float spacing = 0;
  for (const sc_lesson* lesson = lessons; lesson < lessons + count; ++lesson) {
    const sc_pose* pose = &lesson->model_from_lesson;
    const sc_points* points = &lesson->surface.points;
    if (lesson->joined) mark_taught_earlier(lessons, lesson, sights, taught);
    for (size_t i = 0; lesson->joined && i < points->count; ++i) {
      if (taught[i]) continue;
      const sc_v3 point = sc_pose_apply(pose, sc_get(points->at, i));
      const sc_v3 normal = m3_apply(pose->rotation, sc_get(points->normal, i));
      sc_set(all.at, all.count, point);
      sc_set(all.normal, all.count++, normal);
      spacing = sc_max(spacing, lesson->surface.spacing);
    }
  }
  *dense = (sc_dense){.frame.unit = size, .outward = lessons->scene.has_viewpoint};
  return sc_dense_from_samples(context, &all, spacing, dense);
}

/* `centre` is the model's, in sizes. */
static spincue_taught_view view_of(const sc_lesson* lesson, sc_v3 centre) {
  spincue_taught_view view = {.joined = lesson->joined, .part_points = lesson->counts.part_points};
  if (!lesson->joined) return view;
  const sc_pose lesson_from_model = sc_pose_inverse(&lesson->model_from_lesson);
  const sc_pose pose = sc_pose_after(&lesson->scene_from_lesson, &lesson_from_model);
  double origin[3];
  sc_frame_world(&lesson->scene.frame, sc_pose_apply(&pose, centre), origin);
  const sc_v3 rows[3] = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
  for (size_t row = 0; row < 3; ++row) {
    const double values[4] = {rows[row].x, rows[row].y, rows[row].z, origin[row]};
    memcpy(view.scene_from_model + 4 * row, values, sizeof values);
  }
  view.scene_from_model[15] = 1;
  return view;
}

static bool teach(spincue_context* context, const spincue_cloud* scans, size_t count,
                  spincue_taught_view* views, spincue_model* model) {
  if (!scans || count == 0) return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "no scan was given");
  if (count > SPINCUE_MAX_TAUGHT_SCANS) {
    return sc_fail(context, SPINCUE_TOO_LARGE, "%zu scans were given; the limit is %u", count,
                   SPINCUE_MAX_TAUGHT_SCANS);
  }
  sc_lesson* lessons = SC_ZEROS(&context->keep, sc_lesson, count);
  double size = 0;
  sc_dense dense;
  if (!sc_ok(context) || !take_lessons(context, scans, count, lessons, &size) ||
      !sc_join_lessons(context, lessons, count) || !gather(context, lessons, count, size, &dense) ||
      !sc_surface_of(context, &model->memory, &dense, dense.frame.origin, &model->surface, nullptr,
                     &model->frame) ||
      !sc_model_derive(context, model))
    return false;
  const sc_v3 centre = sc_frame_local(&dense.frame, model->frame.origin);
  memset(model->frame.origin, 0, sizeof model->frame.origin);
  for (size_t i = 0; views && i < count; ++i) views[i] = view_of(&lessons[i], centre);
  return true;
}

spincue_status spincue_teach(spincue_context* context, const spincue_cloud* scans, size_t count,
                             spincue_taught_view* views, spincue_model** model) {
  spincue_model* made = sc_model_begin(context, model);
  if (made) teach(context, scans, count, views, made);
  return sc_model_end(context, made, model);
}
