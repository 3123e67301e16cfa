#include "scene/scene.h"

#include "scene/camera.h"
#include "scene/noise.h"
#include "scene/orient.h"
#include "scene/planes.h"
#include "scene/spacing.h"

/* The largest model of a layer is at most this many times its smallest. */
static const double LAYER_RATIO = 1.5;
/* In diameters. */
static const float WIDE_PLANE = 1.2F;
static const float BULGE_RADIUS = 0.3F;
/* A scan this small, or this coarse, is in another unit than the model. */
static const double LEAST_EXTENT = 0.125;
static const double MOST_SPACING = 0.7;
enum { LEAST_TO_JUDGE = 200 }; /* points, below which nothing is said about units */
/* From the true viewpoint only mixed pixels and sampling hide anything. */
static const float MOST_HIDDEN = 0.035F;
/* Seen from behind, a scan is hollow nearly everywhere. */
static const float LEAST_OUTWARDS = 0.3F;
/* Given normals that all face a wrong viewpoint were merely turned towards it. */
static const float MOST_FACING = 0.97F;

typedef struct size_range {
  double smallest, largest;
} size_range;

static double middle_size(size_range range, sc_scene_plan plan) {
  return range.smallest * sqrt(plan.coarse ? LAYER_RATIO : range.largest / range.smallest);
}

/* Groups the diameters into layers, smallest first. */
static void plan_layers(const double* diameters, size_t count, size_range* sizes, sc_scene* scene) {
  for (;; ++scene->layer_count) {
    const double done = scene->layer_count ? sizes[scene->layer_count - 1].largest : 0;
    double smallest = INFINITY;
    for (size_t i = 0; i < count; ++i) {
      if (diameters[i] > done) smallest = fmin(smallest, diameters[i]);
    }
    if (smallest == INFINITY) return;
    size_range* range = &sizes[scene->layer_count];
    *range = (size_range){smallest, smallest};
    for (size_t i = 0; i < count; ++i) {
      if (diameters[i] < smallest || diameters[i] > LAYER_RATIO * smallest) continue;
      scene->layer_of[i] = (uint32_t)scene->layer_count;
      range->largest = fmax(range->largest, diameters[i]);
    }
  }
}

static bool check_unit(spincue_context* context, const spincue_scene_report* report,
                       size_range all) {
  if (report->valid_points < LEAST_TO_JUDGE || !(report->extent > 0)) return true;
  if (report->extent < LEAST_EXTENT * all.largest) {
    return sc_fail(context, SPINCUE_SCALE_MISMATCH,
                   "the model is %.4g across but the whole scene only %.4g: their units differ",
                   all.largest, report->extent);
  }
  if (report->scan_spacing > MOST_SPACING * all.smallest) {
    return sc_fail(context, SPINCUE_SCALE_MISMATCH,
                   "the model is %.4g across but the scene is %.4g, with points %.3g apart: their "
                   "units differ",
                   all.smallest, report->extent, report->scan_spacing);
  }
  return true;
}

static bool find_viewpoint(spincue_context* context, const spincue_cloud* cloud,
                           const sc_survey* survey, sc_scene* scene) {
  double* position = scene->report.viewpoint;
  memcpy(position, cloud->viewpoint, sizeof cloud->viewpoint);
  double camera[3];
  if (sc_locate_camera(context, cloud, survey, camera)) {
    const double off = fabs(camera[0] - position[0]) + fabs(camera[1] - position[1]) +
                       fabs(camera[2] - position[2]);
    if (!(off < 0.01 * survey->extent)) memcpy(position, camera, sizeof camera);
  }
  const sc_v3 viewpoint = sc_frame_local(&scene->frame, position);
  const sc_level* level = &scene->layers[0].level;
  scene->seen.viewpoint = viewpoint;
  /* From further off than this, a float cannot tell depths within a model apart. */
  if (!(v3_length(viewpoint) < 1e5F) || level->bins.grid.count == 0) return true;
  const sc_mark mark = sc_arena_mark(&context->keep);
  if (!sc_range_image_build(context, &context->keep, level, viewpoint, &scene->seen)) return false;
  scene->has_viewpoint = sc_range_image_hidden(context, &scene->seen, level) < MOST_HIDDEN;
  if (!scene->has_viewpoint) sc_arena_release(&context->keep, mark);
  return sc_ok(context);
}

/* The first layer settles whether the viewpoint, or else the given normals, can be trusted. */
static bool orient_layer(spincue_context* context, sc_scene* scene, size_t index) {
  const sc_layer* layer = &scene->layers[index];
  const sc_points* points = &layer->tiles.points;
  const float radius = BULGE_RADIUS * SC_CELLS_PER_DIAMETER * layer->level.bins.grid.size;
  const sc_v3 viewpoint = scene->seen.viewpoint;
  const bool first = index == 0;
  if (first && !scene->has_viewpoint) {
    scene->oriented = sc_voxels_have_normals(&layer->level.voxels) &&
                      sc_share_facing(points, viewpoint) < MOST_FACING;
  }
  if (scene->has_viewpoint) {
    scene->oriented = true;
    if (!sc_orient_towards(context, points, viewpoint)) return false;
  }
  if (first && scene->oriented &&
      sc_share_outwards(context, &layer->tiles, radius) < LEAST_OUTWARDS) {
    scene->oriented = scene->has_viewpoint = false;
  }
  return scene->oriented || sc_orient_outwards(context, &layer->tiles, radius);
}

bool sc_scene_build(spincue_context* context, const spincue_cloud* cloud, const double* diameters,
                    size_t count, sc_scene_plan plan, sc_scene* scene) {
  sc_arena* keep = &context->keep;
  *scene = (sc_scene){0};
  scene->layers = SC_NEW(keep, sc_layer, count);
  scene->layer_of = SC_NEW(keep, uint32_t, count);
  size_range* sizes = SC_NEW(keep, size_range, count);
  if (!sc_progress(context, "resampling", 0)) return false;
  plan_layers(diameters, count, sizes, scene);

  const sc_survey survey = sc_cloud_survey(cloud, true);
  const double unit = middle_size(sizes[0], plan) / SC_CELLS_PER_DIAMETER;
  scene->frame = sc_frame_near(&survey, unit);
  sc_source source = {cloud->count, cloud, scene->frame, .zero_is_missing = true};
  for (size_t index = 0; index < scene->layer_count; ++index) {
    sc_layer* layer = &scene->layers[index];
    sc_level* level = &layer->level;
    const float cell_size =
        (float)fmin(middle_size(sizes[index], plan) / middle_size(sizes[0], plan), 1e7);
    const sc_mark mark = sc_arena_mark(&context->scratch);
    if (!sc_level_resample(context, keep, &source, cell_size, level)) return false;
    if (index == 0) {
      spincue_scene_report* report = &scene->report;
      report->valid_points = level->bins.grid.start[level->bins.grid.count];
      report->extent = survey.extent;
      report->scan_spacing = unit * sc_scan_spacing(context, &source, level->bins);
      report->noise = unit * sc_scan_noise(level);
      report->voxel = unit / 4;
      const size_range all = {sizes[0].smallest, sizes[scene->layer_count - 1].largest};
      if (!check_unit(context, report, all)) return false;
      source = (sc_source){level->voxels.count, .local = level->voxels.at,
                           .local_normals = level->voxels.normals};
      report->scan_spacing =
          fmax(report->scan_spacing,
               unit * sc_line_gap(context, &source, &level->bins.grid, level->around));
    }
    const float width = (float)fmin(WIDE_PLANE * sizes[index].largest / unit, 1e9);
    if (!sc_mark_planes(context, level, width)) return false;
    if (index == 0 && !find_viewpoint(context, cloud, &survey, scene)) return false;
    sc_arena_release(&context->scratch, mark);
    level->bins.items = level->bins.normals = NULL;

    if (!sc_progress(context, "resampling",
                     0.4 * (double)(index + 1) / (double)scene->layer_count) ||
        !sc_layer_sample(context, keep, plan.sample_planes, layer) ||
        !orient_layer(context, scene, index)) {
      return false;
    }
  }
  scene->report.has_viewpoint = scene->has_viewpoint;
  sc_lap(context, SPINCUE_STAGE_GEOMETRY);
  return true;
}

spincue_scene_report sc_scene_report(const spincue_context* context, const sc_scene* scene) {
  spincue_scene_report report = scene->report;
  double total = 0;
  for (int stage = 0; stage < SPINCUE_STAGE_COUNT; ++stage) {
    report.stage_milliseconds[stage] = 1000 * context->stage_seconds[stage];
    total += context->stage_seconds[stage];
  }
  report.serial_milliseconds = 1000 * (total - context->parallel_seconds);
  return report;
}

spincue_status spincue_scene_describe(spincue_context* context, const spincue_cloud* cloud,
                                      spincue_scene_report* report) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (!report) sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the report is null");
  if (!report || !sc_cloud_check(context, cloud, "scene")) return sc_end(context);
  /* The size of a model that the scan would resolve well, were it one flat sheet. */
  const double extent = sc_cloud_survey(cloud, true).extent;
  const double diameter = extent > 1e-30 ? extent * fmin(1, 80 / sqrt((double)cloud->count)) : 1;
  sc_scene scene;
  if (sc_scene_build(context, cloud, &diameter, 1, (sc_scene_plan){0}, &scene)) {
    *report = sc_scene_report(context, &scene);
  }
  return sc_end(context);
}
