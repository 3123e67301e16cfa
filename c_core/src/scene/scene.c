#include "scene/scene.h"

#include "scene/noise.h"
#include "scene/orient.h"
#include "scene/planes.h"
#include "scene/scale.h"

/* The largest model of a layer is at most this many times its smallest. */
constexpr double LAYER_RATIO = 1.5;
/* In diameters. */
constexpr float WIDE_PLANE = 1.2F;
/* In sizes. */
constexpr float BULGE_RADIUS = 0.3F;
/* In sizes: of 1,000 simulated parts that are found, 998 lie where the pixels have less noise. */
constexpr float MOST_NOISE = 0.03F;
/* Seen from behind, a scan is hollow nearly everywhere. */
constexpr float LEAST_OUTWARDS = 0.3F;
/* Given normals that all face a wrong viewpoint were merely turned towards it. */
constexpr float MOST_FACING = 0.97F;

/* The models of one layer; all zero for those that are skipped. */
typedef struct size_range {
  double smallest, largest;
  double longest; /* diameter */
} size_range;

static float cell_size(const sc_scene* scene, size_range range) {
  if (range.smallest == 0) return 1;
  const double size = sqrt(range.smallest * range.largest);
  return (float)fmax(fmin(size / SC_CELLS_PER_DIAMETER / scene->frame.unit, 1e7), 1e-7);
}

/* Groups the models into layers, smallest first and those that are skipped last. */
static void plan_layers(const sc_model_size* sizes, size_t count, size_range* ranges,
                        sc_scene* scene) {
  const bool* skipped = scene->report.skipped;
  for (;; ++scene->layer_count) {
    const double done = scene->layer_count ? ranges[scene->layer_count - 1].largest : 0;
    double smallest = INFINITY;
    for (size_t i = 0; i < count; ++i) {
      if (!skipped[i] && sizes[i].size > done) smallest = fmin(smallest, sizes[i].size);
    }
    if (smallest == INFINITY) break;
    size_range* range = &ranges[scene->layer_count];
    *range = (size_range){smallest, smallest, 0};
    for (size_t i = 0; i < count; ++i) {
      if (skipped[i] || sizes[i].size < smallest || sizes[i].size > LAYER_RATIO * smallest)
        continue;
      scene->layer_of[i] = (uint32_t)scene->layer_count;
      range->largest = fmax(range->largest, sizes[i].size);
      range->longest = fmax(range->longest, sizes[i].diameter);
    }
  }
  const size_t empty = scene->layer_count;
  for (size_t i = 0; i < count; ++i) {
    if (!skipped[i]) continue;
    scene->layer_of[i] = (uint32_t)empty;
    ranges[empty] = (size_range){};
    scene->layer_count = empty + 1;
  }
}

/* With no viewpoint, the first layer settles whether the given normals can be trusted. */
static bool orient_layer(spincue_context* context, sc_scene* scene, size_t index) {
  const sc_layer* layer = &scene->layers[index];
  const sc_points* points = &layer->tiles.points;
  const float radius = BULGE_RADIUS * SC_CELLS_PER_DIAMETER * layer->level.bins.grid.size;
  if (scene->has_viewpoint) {
    scene->oriented = true;
    return sc_orient_towards(context, &layer->tiles, scene->viewpoint);
  }
  if (index == 0) {
    scene->oriented = sc_voxels_have_normals(&layer->level.voxels) &&
                      sc_share_facing(points, scene->viewpoint) < MOST_FACING &&
                      sc_share_outwards(context, &layer->tiles, radius) >= LEAST_OUTWARDS;
  }
  return scene->oriented || sc_orient_outwards(context, &layer->tiles, radius);
}

static sc_source layer_source(const sc_scene* scene, size_range range, size_t index) {
  const sc_voxels* first = &scene->layers[0].level.voxels;
  if (index == 0) return scene->points;
  return (sc_source){range.smallest > 0 ? first->count : 0, .local = first->at,
                     .local_normals = first->normals};
}

typedef struct noise_job {
  const sc_pixels* pixels;
  sc_level* level;
  float most;
} noise_job;

static void mark_noisy_cells(void* data, size_t begin, size_t end, int) {
  const noise_job* job = data;
  const sc_voxels* voxels = &job->level->voxels;
  for (size_t cell = begin; cell < end; ++cell) {
    const float depth = sc_camera_view(&job->pixels->camera, voxels->moments[cell].mean).depth;
    if (sc_pixels_noise(job->pixels, depth) > job->most)
      job->level->planar[cell] = voxels->occupied[cell];
  }
}

/* A camera's noise grows with depth, so its far background has most of the cells and shows none of
 * the models. The usual depth is searched however noisy it is. */
static bool set_aside_noisy_cells(spincue_context* context, const sc_scene* scene, size_range range,
                                  sc_level* level) {
  const sc_pixels* pixels = &scene->pixels;
  if (pixels->width == 0 || pixels->noise_growth == 0) return true;
  noise_job job = {pixels, level,
                   sc_max((float)(MOST_NOISE * range.largest / scene->frame.unit),
                          sc_pixels_noise(pixels, 1.2F * pixels->usual_depth))};
  return sc_parallel(context, level->bins.grid.count, 2048, mark_noisy_cells, &job);
}

static bool resample_layer(spincue_context* context, sc_scene* scene, size_range range,
                           size_t index) {
  sc_layer* layer = &scene->layers[index];
  sc_level* level = &layer->level;
  const sc_source source = layer_source(scene, range, index);
  const sc_mark mark = sc_arena_mark(&context->scratch);
  if (!sc_level_resample(context, &context->keep, &source, cell_size(scene, range), level))
    return false;
  sc_arena_release(&context->scratch, mark);
  level->bins.items = level->bins.normals = nullptr;
  layer->noise = scene->pixels.width > 0 ? 0 : sc_scan_noise(level);
  /* Cells with a point or two cannot show it. */
  if (layer->noise == 0) layer->noise = (float)(scene->report.noise / scene->frame.unit);
  if (range.smallest == 0)
    memset(level->planar, 0xFF, level->bins.grid.count * sizeof *level->planar);
  return set_aside_noisy_cells(context, scene, range, level);
}

/* Growing a layer's planes and tracing the contours cannot be shared out, so they run side by side.
 */
typedef struct walk_job {
  sc_plane_search** planes; /* per layer; null for one that is skipped */
  size_t layer_count;
  sc_edges* untraced;
} walk_job;

static void take_walk(void* data, size_t index, size_t, int) {
  const walk_job* job = data;
  if (index == job->layer_count) {
    sc_trace_contours(job->untraced);
  } else if (job->planes[index]) {
    sc_grow_planes(job->planes[index]);
  }
}

static bool find_planes_and_edges(spincue_context* context, sc_scene* scene,
                                  const size_range* ranges) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const size_t count = scene->layer_count;
  walk_job job = {SC_ZEROS(&context->scratch, sc_plane_search*, count), count, nullptr};
  if (scene->pixels.width > 0 && !scene->edges)
    scene->edges = job.untraced = sc_find_edges(context, &context->keep, &scene->pixels);
  for (size_t i = 0; i < count && sc_ok(context); ++i) {
    if (ranges[i].smallest == 0) continue;
    const float width = (float)fmin(WIDE_PLANE * ranges[i].longest / scene->frame.unit, 1e9);
    job.planes[i] = sc_seed_planes(context, &scene->pixels, &scene->layers[i].level, width);
  }
  sc_parallel(context, count + (job.untraced != nullptr), 1, take_walk, &job);
  for (size_t i = 0; i < count && sc_ok(context); ++i) {
    if (job.planes[i]) sc_mark_planes(context, job.planes[i]);
  }
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}

static bool build_layers(spincue_context* context, sc_scene* scene, const size_range* ranges,
                         sc_scene_plan plan) {
  for (size_t i = 0; i < scene->layer_count; ++i) {
    if (!resample_layer(context, scene, ranges[i], i)) return false;
  }
  if (!sc_progress(context, "resampling", 0.2) || !find_planes_and_edges(context, scene, ranges))
    return false;
  for (size_t i = 0; i < scene->layer_count; ++i) {
    sc_layer* layer = &scene->layers[i];
    if (!sc_layer_sample(context, &context->keep, plan.sample_planes && ranges[i].smallest > 0,
                         layer) ||
        !orient_layer(context, scene, i) || !sc_layer_thin(context, &context->keep, layer))
      return false;
  }
  return sc_progress(context, "resampling", 0.4);
}

bool sc_scene_take(spincue_context* context, const spincue_cloud* cloud, sc_scene* scene) {
  if (!cloud->prepared) return sc_scene_prepare(context, &context->keep, cloud, scene);
  const spincue_cloud* own = &cloud->prepared->cloud;
  *scene = cloud->prepared->scene;
  return (cloud->points == own->points && cloud->count == own->count) ||
         sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the cloud's points are not its scene's");
}

bool sc_scene_build(spincue_context* context, const spincue_cloud* cloud,
                    const sc_model_size* sizes, size_t count, sc_scene_plan plan, sc_scene* scene) {
  sc_arena* keep = &context->keep;
  if (!sc_progress(context, "resampling", 0) || !sc_scene_take(context, cloud, scene)) return false;
  bool* skipped = SC_NEW(&context->results, bool, count);
  size_range* ranges = SC_NEW(keep, size_range, count);
  scene->layers = SC_NEW(keep, sc_layer, count);
  scene->layer_of = SC_NEW(keep, uint32_t, count);
  if (!sc_ok(context) || !sc_check_scales(context, scene, sizes, count, skipped)) return false;
  scene->report.skipped = skipped;
  plan_layers(sizes, count, ranges, scene);
  if (!build_layers(context, scene, ranges, plan)) return false;
  scene->report.voxel = scene->frame.unit * scene->layers[0].level.bins.grid.size / 4;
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
  sc_scene scene;
  if (report && sc_cloud_check(context, cloud, "scene") && sc_progress(context, "resampling", 0) &&
      sc_scene_take(context, cloud, &scene)) {
    sc_lap(context, SPINCUE_STAGE_GEOMETRY);
    *report = sc_scene_report(context, &scene);
  }
  return sc_end(context);
}
