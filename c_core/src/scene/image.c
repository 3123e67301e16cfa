#include "scene/image.h"

#include "base/sort.h"
#include "scene/backwards.h"
#include "scene/calibrate.h"
#include "scene/noise.h"
#include "scene/resample.h"

enum {
  SAMPLE_POINTS = 2048,
  GRID_SAMPLE_POINTS = 256,
  LEAST_POINTS = 32,
  LEAST_SIDE = 4,
  DEPTH_SAMPLES = 1021,
  MOST_GRID_PIXELS = 1 << 30,
  MOST_SIDE = 1 << 20 /* a float must tell one pixel from the next */
};
/* A fill value is one depth, to within this share, */
constexpr float FILL_SPREAD = 1e-3F;
/* and this many times the usual depth of all else. A backdrop at one exact depth is nearer. */
constexpr float FILL_RATIO = 2.5F;

float* sc_new_depths(sc_arena* arena, const sc_pixels* pixels) {
  const size_t guard =
      SC_MAX_LANES * (1 + SC_GUARD_ROWS * (size_t)pixels->width / SC_MAX_LANES + 1);
  const size_t count = sc_pixel_count(pixels);
  float* depths = SC_NEW(arena, float, count + 2 * guard);
  if (!depths) return nullptr;
  for (size_t i = 0; i < guard; ++i) depths[i] = depths[guard + count + i] = SC_UNTRUSTED;
  return depths + guard;
}

static void distrust_border(const sc_pixels* pixels) {
  const size_t width = (size_t)pixels->width;
  const size_t count = sc_pixel_count(pixels);
  for (size_t i = 0; i < width; ++i) pixels->depth[i] = SC_UNTRUSTED;
  for (size_t i = width; i < count; i += width)
    pixels->depth[i - 1] = pixels->depth[i] = SC_UNTRUSTED;
  for (size_t i = count - width; i < count + SC_MAX_LANES; ++i) pixels->depth[i] = SC_UNTRUSTED;
}

/* Drivers store an empty pixel as their largest number, or as the end of their range. */
static float fill_depth(const sc_pixels* pixels, const float* raw) {
  if (pixels->camera.projection == SC_PARALLEL) return INFINITY;
  const size_t count = sc_pixel_count(pixels);
  float farthest = 0;
  for (size_t i = 0; i < count; i += count / (16 * DEPTH_SAMPLES) * 2 + 1)
    farthest = sc_is_measured(raw[i]) ? sc_max(farthest, raw[i]) : farthest;
  const float limit = farthest * (1 - FILL_SPREAD);
  float others[DEPTH_SAMPLES];
  size_t other_count = 0;
  size_t filled = 0;
  for (size_t k = 0; k < DEPTH_SAMPLES; ++k) {
    const float depth = raw[count * k / DEPTH_SAMPLES];
    if (depth < limit) others[other_count++] = depth;
    filled += depth >= limit && sc_is_measured(depth);
  }
  const bool fill =
      filled > 1 && other_count > 0 && limit > FILL_RATIO * sc_quantile(others, other_count, 0.5F);
  return fill ? limit : INFINITY;
}

static bool is_grid(const spincue_cloud* cloud) {
  return cloud->width >= LEAST_SIDE && cloud->count % cloud->width == 0 &&
         cloud->count / cloud->width >= LEAST_SIDE && cloud->count <= MOST_GRID_PIXELS &&
         cloud->width <= MOST_SIDE && cloud->count / cloud->width <= MOST_SIDE;
}

static bool read_grid(spincue_context* context, sc_arena* arena, const sc_survey* survey,
                      sc_v3 stated, sc_pixels* pixels, sc_image_job* job) {
  const sc_source* source = job->source;
  if (!is_grid(source->cloud)) return false;
  const size_t width = source->cloud->width;
  *pixels = (sc_pixels){.width = (int)width, .height = (int)(source->count / width)};
  sc_scan_sample sample;
  if (!sc_scan_sample_take(context, source, survey, GRID_SAMPLE_POINTS, &sample) ||
      !sc_calibrate(context, &sample, width, source->count / width, stated, &pixels->camera)) {
    return false;
  }
  job->points = pixels->at = sc_new_vectors(arena, source->count);
  job->raw = sc_new_depths(&context->scratch, pixels);
  const sc_task read = SC_PICK(context->isa, sc_image_read);
  if (!sc_arena_ok(context, arena) ||
      !sc_parallel(context, source->count, SC_PIXEL_GRAIN, read, job))
    return false;
  if (pixels->camera.projection == SC_PARALLEL && sc_looks_from_behind(pixels, job->raw)) {
    pixels->camera = sc_turned_around(&pixels->camera, sample.middle, sample.extent);
    job->valid = 0;
    return sc_parallel(context, source->count, SC_PIXEL_GRAIN, read, job);
  }
  return true;
}

size_t sc_image_build(spincue_context* context, sc_arena* arena, const sc_survey* survey,
                      sc_source* source, sc_pixels* pixels) {
  if (survey->points < LEAST_POINTS || !(survey->extent > 0)) return 0;
  const sc_v3 stated = sc_frame_local(&source->frame, source->cloud->viewpoint);
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  sc_image_job job = {.source = source, .pixels = pixels};
  sc_scan_sample sample;
  const bool gridded = read_grid(context, arena, survey, stated, pixels, &job);
  const bool seen =
      gridded || (sc_scan_sample_take(context, source, survey, SAMPLE_POINTS, &sample) &&
                  sc_resample(context, arena, source, &sample, stated, pixels, &job.raw));
  if (seen) {
    job.fill_depth = fill_depth(pixels, job.raw);
    pixels->has_fill = job.fill_depth < INFINITY;
    sc_measure_depth_noise(job.raw, job.fill_depth, pixels);
    pixels->depth = sc_new_depths(arena, pixels);
    if (!gridded) job.points = sc_new_vectors(arena, source->count);
    if (sc_arena_ok(context, arena) && sc_parallel(context, sc_pixel_count(pixels), SC_PIXEL_GRAIN,
                                                   SC_PICK(context->isa, sc_image_mark), &job)) {
      distrust_border(pixels);
    }
    if (!gridded) {
      sc_parallel(context, source->count, SC_PIXEL_GRAIN, SC_PICK(context->isa, sc_image_sift),
                  &job);
    }
    source->local = job.points;
  } else {
    *pixels = (sc_pixels){};
  }
  sc_arena_release(scratch, mark);
  return seen && sc_ok(context) ? job.valid : 0;
}
