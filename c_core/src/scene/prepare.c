/* All that a scene takes from the scan alone. */
#include "scene/image.h"
#include "scene/merged.h"
#include "scene/scene.h"

/* The frame's unit is a power of two, so that moving into it rounds nothing. */
constexpr double UNITS_PER_EXTENT = 128;
/* In extents: from this far off, rays are as good as parallel and a float still tells depths. */
constexpr float PARALLEL_DISTANCE = 50;

/* The extent of what is left once strays and fill values are out. */
static double trusted_extent(const sc_scene* scene) {
  enum { TAKEN = 1021 };
  sc_v3 taken[TAKEN];
  const sc_source* points = &scene->points;
  spincue_cloud few = {.points = taken, .stride = sizeof *taken};
  for (size_t part = 0; part < TAKEN; ++part) {
    const size_t begin = points->count * part / TAKEN;
    const size_t length = points->count * (part + 1) / TAKEN - begin;
    for (size_t step = 0; step < length; ++step) {
      const size_t index = begin + (part * 7919 + step) % length;
      if (isnan(points->local.x[index])) continue;
      taken[few.count++] = sc_get(points->local, index);
      break;
    }
  }
  return scene->frame.unit * sc_cloud_survey(&few, false).extent;
}

static void describe_view(const sc_survey* survey, sc_scene* scene) {
  const sc_pixels* pixels = &scene->pixels;
  const sc_camera* camera = &pixels->camera;
  const double unit = scene->frame.unit;
  spincue_scene_report* report = &scene->report;
  const float distance = PARALLEL_DISTANCE * (float)(survey->extent / unit);
  scene->viewpoint =
      v3_along(camera->origin, camera->basis.z, camera->projection == SC_PARALLEL ? -distance : 0);
  const sc_v3 stated = sc_frame_local(&scene->frame, report->viewpoint);
  if (v3_distance2(stated, scene->viewpoint) != 0)
    sc_frame_world(&scene->frame, scene->viewpoint, report->viewpoint);
  if (pixels->has_fill) report->extent = trusted_extent(scene);
  report->scan_spacing = unit * sc_camera_footprint(camera, pixels->usual_depth);
  report->noise = unit * pixels->noise;
}

bool sc_scene_prepare(spincue_context* context, sc_arena* arena, const spincue_cloud* cloud,
                      sc_scene* scene) {
  const sc_survey survey = sc_cloud_survey(cloud, true);
  const double unit = survey.extent > 1e-30 ? ldexp(1, ilogb(survey.extent / UNITS_PER_EXTENT)) : 1;
  *scene = (sc_scene){.frame = sc_frame_near(&survey, unit), .report.extent = survey.extent};
  scene->points = (sc_source){cloud->count, cloud, scene->frame, .zero_is_missing = true};
  spincue_scene_report* report = &scene->report;
  memcpy(report->viewpoint, cloud->viewpoint, sizeof cloud->viewpoint);
  scene->viewpoint = sc_frame_local(&scene->frame, cloud->viewpoint);
  report->valid_points = sc_image_build(context, arena, &survey, &scene->points, &scene->pixels);
  scene->has_viewpoint = report->has_viewpoint = report->valid_points > 0;
  if (!sc_arena_ok(context, arena)) return false;
  if (!scene->has_viewpoint) return sc_measure_merged(context, &scene->points, report);
  describe_view(&survey, scene);
  return true;
}
