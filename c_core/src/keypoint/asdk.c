/* Adaptive-scale keypoints: the levels of the scale space, and the way from their extrema to the
 * caller's points. */
#include <spincue/spincue.h>

#include "base/sort.h"
#include "keypoint/extrema.h"
#include "scene/spacing.h"

/* The default smallest scale in point spacings: its kernel then holds over a hundred points. */
constexpr double FINEST_SCALE = 2;
/* The default largest scale over the smallest. */
constexpr double SCALE_RANGE = 16;
/* A radius of curvature of a dozen scales. Flatter bumps are often a sensor's ripple on a plane. */
constexpr float MIN_RESPONSE = 0.08F;
/* Noise on a plane stays below this. */
constexpr float NOISE_MARGIN = 0.85F;
/* A keypoint this many times weaker than one within its scale says nothing new. */
constexpr float ECHO_RATIO = 3;
/* Cell sizes of the grids of extrema and of points, in local units: a few items to a cell. */
constexpr float EXTREMA_CELL = 8;
constexpr float FINE_CELL = 3;
/* Of scales: a level costs a pass over the points. */
constexpr double WIDEST_RANGE = 1e6;

typedef struct extrema {
  sc_extremum* items;
  size_t count;
} extrema;

static void count_points(void* data, size_t begin, size_t end, int) {
  const sc_extrema_job* job = data;
  const sc_level* level = job->level;
  for (size_t cell = begin; cell < end; ++cell) {
    uint32_t counts[64] = {};
    for (size_t i = level->bins.grid.start[cell]; i < level->bins.grid.start[cell + 1]; ++i) {
      ++counts[sc_place_voxel(level->bins.items[i])];
    }
    float* to = job->mass + level->voxels.start[cell];
    for (uint64_t left = level->voxels.occupied[cell]; left; left &= left - 1) {
      *to++ = (float)counts[__builtin_ctzll(left)];
    }
  }
}

/* Appends the level's extrema with scales from 1 to `range` to the list, which grows by moving. */
static bool search_level(spincue_context* context, const sc_level* level, float range,
                         const spincue_keypoint_options* options, extrema* list) {
  const size_t cells = level->bins.grid.count;
  sc_extrema_job job = {
      .level = level, .min_response = options->min_response, .noise_margin = options->noise_margin};
  job.mass = SC_NEW(&context->scratch, float, level->voxels.count);
  job.response = SC_NEW(&context->scratch, float, level->samples.count);
  job.found = SC_NEW(&context->scratch, sc_extremum, level->samples.count);
  if (!sc_parallel(context, cells, 256, count_points, &job) ||
      !sc_parallel(context, cells, 32, SC_PICK(context->isa, sc_respond), &job) ||
      !sc_parallel(context, cells, 32, SC_PICK(context->isa, sc_find_extrema), &job)) {
    return false;
  }
  size_t count = 0;
  for (size_t i = 0; i < level->samples.count; ++i) {
    if (job.found[i].scale >= 1 && job.found[i].scale <= range) job.found[count++] = job.found[i];
  }
  sc_extremum* items = SC_NEW(&context->keep, sc_extremum, list->count + count);
  if (!sc_ok(context)) return false;
  if (list->count > 0) memcpy(items, list->items, list->count * sizeof *items);
  memcpy(items + list->count, job.found, count * sizeof *items);
  *list = (extrema){items, list->count + count};
  return true;
}

/* The source's unit is the smallest scale, and `range` the largest. */
static bool search_levels(spincue_context* context, const sc_source* source, float range,
                          const spincue_keypoint_options* options, extrema* list) {
  const size_t levels = (size_t)lroundf(2 * log2f(range)) + 1;
  for (size_t number = 0; number < levels; ++number) {
    const float scale = ldexpf(number % 2 ? SC_LEVEL_STEP : 1, (int)(number / 2));
    const sc_mark mark = sc_arena_mark(&context->scratch);
    sc_level level;
    if (!sc_progress(context, "keypoints", 1 - 1 / sc_square(scale)) ||
        !sc_level_resample(context, &context->scratch, source, scale / SC_SCALE_PER_CELL, &level) ||
        !sc_level_sample(context, &context->scratch, true, &level) ||
        !search_level(context, &level, range, options, list)) {
      return false;
    }
    sc_arena_release(&context->scratch, mark);
  }
  return sc_ok(context);
}

typedef struct snap_job {
  const sc_source* candidates;
  sc_bins bins;
  const extrema* list;
  uint32_t* nearest; /* per extremum; SC_NONE if no candidate is near or it is a repeat */
} snap_job;

static uint32_t nearest_within(const snap_job* job, sc_v3 at, float radius) {
  const sc_grid* grid = &job->bins.grid;
  uint32_t nearest = SC_NONE;
  float least = radius * radius;
  sc_row_walk walk = sc_grid_rows(grid, at, radius);
  for (sc_range cells; sc_next_row(&walk, &cells);) {
    for (size_t i = grid->start[cells.begin]; i < grid->start[cells.end]; ++i) {
      double point[3];
      sc_cloud_point(job->candidates->cloud, job->bins.items[i], false, point);
      const float distance2 = v3_distance2(sc_frame_local(&job->candidates->frame, point), at);
      if (distance2 < least) {
        least = distance2;
        nearest = job->bins.items[i];
      }
    }
  }
  return nearest;
}

static void snap(void* data, size_t begin, size_t end, int) {
  const snap_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    const sc_extremum* extremum = &job->list->items[i];
    job->nearest[i] = nearest_within(job, extremum->at, extremum->scale / 2);
    if (job->nearest[i] == SC_NONE)
      job->nearest[i] = nearest_within(job, extremum->at, extremum->scale);
  }
}

/* Two levels can find one extremum that lies between their scales, and a strong bump can have a
 * faint echo at a far larger scale. Drops the weaker. */
static bool drop_repeats(spincue_context* context, extrema* list) {
  const sc_source source = {.count = list->count,
                            .local = sc_new_vectors(&context->scratch, list->count)};
  bool* repeats = SC_ZEROS(&context->scratch, bool, list->count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < list->count; ++i) sc_set(source.local, i, list->items[i].at);
  sc_bins bins;
  if (!sc_bin(context, &context->scratch, &context->scratch, &source, EXTREMA_CELL, SC_BIN_INDICES,
              &bins)) {
    return false;
  }
  for (size_t i = 0; i < list->count; ++i) {
    const sc_extremum* own = &list->items[i];
    sc_row_walk walk = sc_grid_rows(&bins.grid, own->at, own->scale);
    for (sc_range cells; sc_next_row(&walk, &cells);) {
      for (size_t k = bins.grid.start[cells.begin]; k < bins.grid.start[cells.end]; ++k) {
        const sc_extremum* other = &list->items[bins.items[k]];
        const bool stronger = other->response > own->response ||
                              (other->response == own->response && bins.items[k] < i);
        const bool alike = other->scale < 2 * own->scale && own->scale < 2 * other->scale;
        repeats[i] |= stronger && (alike || other->response > ECHO_RATIO * own->response) &&
                      v3_distance2(other->at, own->at) < sc_square(own->scale);
      }
    }
  }
  size_t count = 0;
  for (size_t i = 0; i < list->count; ++i) {
    if (!repeats[i]) list->items[count++] = list->items[i];
  }
  list->count = count;
  return true;
}

/* Ties each extremum to its nearest candidate, which takes only the strongest. */
static bool place_keypoints(spincue_context* context, const sc_source* candidates,
                            const extrema* list, size_t max_count,
                            spincue_keypoint_result* result) {
  sc_arena* scratch = &context->scratch;
  snap_job job = {.candidates = candidates, .list = list};
  job.nearest = SC_NEW(scratch, uint32_t, list->count);
  float* responses = SC_NEW(scratch, float, list->count);
  bool* taken = SC_ZEROS(scratch, bool, candidates->count);
  spincue_keypoint* keypoints = SC_NEW(&context->results, spincue_keypoint, list->count);
  if (!sc_bin(context, scratch, scratch, candidates, FINE_CELL, SC_BIN_INDICES, &job.bins) ||
      !sc_parallel(context, list->count, 64, snap, &job)) {
    return false;
  }
  for (size_t i = 0; i < list->count; ++i) responses[i] = list->items[i].response;
  const uint32_t* order = sc_rank(context, scratch, responses, list->count);
  if (!order) return false;
  size_t count = 0;
  for (size_t rank = 0; rank < list->count && (max_count == 0 || count < max_count); ++rank) {
    const uint32_t index = job.nearest[order[rank]];
    if (index == SC_NONE || taken[index]) continue;
    taken[index] = true;
    const sc_extremum* extremum = &list->items[order[rank]];
    keypoints[count] = (spincue_keypoint){.index = index,
                                          .scale = extremum->scale * candidates->frame.unit,
                                          .response = extremum->response};
    sc_frame_world(&candidates->frame, extremum->at, keypoints[count++].position);
  }
  result->keypoints = keypoints;
  result->count = count;
  return true;
}

static sc_source bare_source(spincue_cloud* cloud, sc_frame frame) {
  cloud->normals = nullptr;
  return (sc_source){
      .count = cloud->count, .cloud = cloud, .frame = frame, .zero_is_missing = true};
}

/* 0 if the points form no surface. */
static double point_spacing(spincue_context* context, spincue_cloud* cloud,
                            const sc_survey* survey) {
  const double guess = survey->extent / sqrt((double)cloud->count);
  if (!isnormal(guess)) return 0;
  const sc_source source = bare_source(cloud, sc_frame_near(survey, guess));
  const sc_mark mark = sc_arena_mark(&context->scratch);
  sc_bins bins;
  double spacing = 0;
  if (sc_bin(context, &context->scratch, &context->scratch, &source, FINE_CELL, SC_BIN_PLACES,
             &bins)) {
    spacing = guess * sc_scan_spacing(context, &source, bins);
  }
  sc_arena_release(&context->scratch, mark);
  return spacing;
}

static bool choose_scales(spincue_context* context, spincue_cloud* surface, const sc_survey* survey,
                          const spincue_keypoint_options* options,
                          spincue_keypoint_result* result) {
  result->min_scale = options->min_scale;
  result->max_scale = options->max_scale;
  if (options->min_scale == 0) {
    result->min_scale = FINEST_SCALE * point_spacing(context, surface, survey);
    if (options->max_scale > 0) {
      result->min_scale =
          fmax(fmin(result->min_scale, options->max_scale), options->max_scale / WIDEST_RANGE);
    }
  }
  if (options->max_scale == 0) result->max_scale = SCALE_RANGE * result->min_scale;
  return sc_ok(context) && isnormal(result->min_scale) && isnormal(result->max_scale);
}

static void detect(spincue_context* context, spincue_cloud surface, spincue_cloud candidates,
                   const spincue_keypoint_options* options, spincue_keypoint_result* result) {
  const sc_survey survey = sc_cloud_survey(&surface, true);
  if (survey.points == 0 || !choose_scales(context, &surface, &survey, options, result)) return;
  const sc_frame frame = sc_frame_near(&survey, result->min_scale);
  const sc_source surface_source = bare_source(&surface, frame);
  const sc_source candidate_source = bare_source(&candidates, frame);
  const float range = (float)(result->max_scale / result->min_scale);
  extrema list = {};
  if (search_levels(context, &surface_source, range, options, &list) && list.count > 0 &&
      drop_repeats(context, &list)) {
    place_keypoints(context, &candidate_source, &list, options->max_count, result);
  }
}

spincue_keypoint_options spincue_keypoint_defaults() {
  return (spincue_keypoint_options){.min_response = MIN_RESPONSE, .noise_margin = NOISE_MARGIN};
}

static bool check_options(spincue_context* context, const spincue_keypoint_options* options) {
  const double low = options->min_scale;
  const double high = options->max_scale;
  const char* fault = nullptr;
  if (!(low >= 0 && high >= 0 && isfinite(low + high))) {
    fault = "scales must be finite and not negative";
  } else if (low > 0 && high > 0 && (high < low || high > WIDEST_RANGE * low)) {
    fault = "the largest scale must be from one to a million times the smallest";
  } else if (!(options->min_response >= 0 && options->noise_margin >= 0)) {
    fault = "the least response and the noise margin must not be negative";
  }
  return !fault || sc_fail(context, SPINCUE_INVALID_ARGUMENT, "%s", fault);
}

spincue_status spincue_keypoints(spincue_context* context, const spincue_cloud* surface,
                                 const spincue_cloud* candidates,
                                 const spincue_keypoint_options* options,
                                 spincue_keypoint_result* result) {
  if (result) *result = (spincue_keypoint_result){};
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_keypoint_options chosen = options ? *options : spincue_keypoint_defaults();
  if (!result) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the result is null");
  } else if (sc_cloud_check(context, surface, "surface") &&
             (!candidates || sc_cloud_check(context, candidates, "cloud of candidates")) &&
             check_options(context, &chosen)) {
    detect(context, *surface, candidates ? *candidates : *surface, &chosen, result);
  }
  return sc_end(context);
}
