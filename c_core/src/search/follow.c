#include "search/follow.h"

#include "detail/verdict.h"
#include "model/align.h"
#include "scene/change.h"

/* Then a scan is searched all the same, for a part that a moving one has uncovered. */
enum { MOST_SCANS_FOLLOWED = 15 };
/* A part keeps its score while it fits the pixels about as it did when it earned it. */
constexpr float MOST_SHARE_LOST = 0.07F;
constexpr float MOST_RMS_GROWTH = 1.4F;
constexpr float MOST_MISFIT_GROWTH = 0.4F;
/* In sizes: the least change in depth, and the error of a model's coarse surface. */
constexpr float LEAST_CHANGE = 0.004F;
constexpr float COARSE_ERROR = 0.012F;
/* Change is counted in square blocks of pixels, half the smallest model's size across and at least
 * this many samples. A rod that crosses one fills more than the share. */
enum { BLOCK_SAMPLES = 6 };
constexpr float NEWS_SHARE = 0.15F;
/* In radii: how far from a part the scan changes when it leaves, with its shadow. */
constexpr float WAKE = 1.6F;

typedef struct follow_job {
  const sc_scope* scope;
  sc_track* tracks;
  sc_hypothesis* found; /* per track */
  atomic_bool lost;
} follow_job;

static sc_verdict fit_near(const sc_query* query, size_t target, const sc_pose* pose,
                           sc_fit_plan plan) {
  sc_verdict verdict = {
      .sighting = {.pixels = &query->scene.pixels, .model = query->targets[target].model}};
  sc_sighting_move(&verdict.sighting, pose);
  verdict.fit = SC_PICK(query->context->isa, sc_fit_pixels)(&verdict.sighting, plan);
  return verdict;
}

static void note_fits(void* data, size_t begin, size_t end, int) {
  const follow_job* job = data;
  for (sc_track* track = job->tracks + begin; track < job->tracks + end; ++track) {
    if (track->misses > 0) continue;
    const sc_pose pose = sc_scope_local_pose(job->scope, track->last);
    const sc_pixel_fit fit = fit_near(job->scope->query, track->last.model, &pose, SC_FIT_NEAR).fit;
    track->searched = track->last;
    track->share = fit.share;
    track->rms = fit.rms;
  }
}

bool sc_prepare_to_follow(const sc_scope* scope, const spincue_find_options* options,
                          const float* best_scores, sc_history* next) {
  const sc_query* query = scope->query;
  if (query->scene.pixels.width == 0) return true;
  next->options = *options;
  next->voxel = query->scene.report.voxel;
  next->best_scores = SC_NEW(&next->memory, float, query->count);
  next->skipped = SC_NEW(&next->memory, bool, query->count);
  if (!sc_keep_depths(query->context, &next->memory, &query->scene.pixels, &next->pixels))
    return false;
  memcpy(next->best_scores, best_scores, query->count * sizeof *best_scores);
  memcpy(next->skipped, query->scene.report.skipped, query->count * sizeof *next->skipped);
  return sc_parallel(query->context, next->track_count, 1, note_fits,
                     &(follow_job){.scope = scope, .tracks = next->tracks});
}

static bool has_moved(const sc_sighting* sighting, const sc_pose* from) {
  return !sc_poses_close(&sighting->scene_from_model, from, sighting->pixel / 2);
}

static bool follow_part(const sc_scope* scope, sc_track* track, sc_hypothesis* found) {
  const sc_query* query = scope->query;
  const spincue_isa isa = query->context->isa;
  const sc_pose expected = sc_expected_pose(scope, track);
  const sc_pose last = sc_scope_local_pose(scope, track->last);
  if (!(v3_length(expected.shift) < SC_GRID_REACH)) return false;
  sc_verdict verdict = fit_near(query, track->last.model, &expected, SC_FIT_NEAR);
  /* One that moves may slip into a pose that only its details tell from the right one. */
  if (has_moved(&verdict.sighting, &last)) {
    verdict = sc_judge_pose(isa, &query->scene.pixels, verdict.sighting.model,
                            &verdict.sighting.scene_from_model);
    if (verdict.misfit > track->detail.misfit + MOST_MISFIT_GROWTH ||
        verdict.undecided > track->detail.undecided)
      return false;
  }
  if (!(verdict.fit.share > sc_max(track->share - MOST_SHARE_LOST, track->share / 2)) ||
      !(verdict.fit.rms < MOST_RMS_GROWTH * track->rms + LEAST_CHANGE / 4))
    return false;
  sc_cover cover;
  SC_PICK(isa, sc_find_cover)(&verdict.sighting, &cover);
  *found = (sc_hypothesis){.target = track->last.model,
                           .scene_from_model = verdict.sighting.scene_from_model,
                           .score = track->last.score,
                           .visible = cover.visible,
                           .tolerance = COARSE_ERROR + sc_on_tolerance(&verdict.sighting),
                           .detail = track->detail};
  found->detail.residual = verdict.fit.rms;
  found->detail.covariance = verdict.fit.covariance;
  found->detail.rotation = found->scene_from_model.rotation;
  sc_advance_track(scope, track, found);
  return sc_scope_wants(scope, found);
}

static void follow_parts(void* data, size_t begin, size_t end, int) {
  follow_job* job = data;
  for (size_t i = begin; i < end && !job->lost; ++i) {
    if (job->tracks[i].misses > 0) {
      ++job->tracks[i].misses;
    } else if (!follow_part(job->scope, &job->tracks[i], &job->found[i])) {
      job->lost = true;
    }
  }
}

/* Marks the changes that lie on a part, or that it has uncovered. `on` has room for them all. */
static void excuse_changes(const sc_scope* scope, const sc_track* track, const sc_hypothesis* found,
                           const sc_changes* changes, uint32_t* on, bool* excused) {
  const sc_query* query = scope->query;
  const sc_nearest* nearest = &query->targets[found->target].model->nearest;
  const sc_pose back = sc_pose_inverse(&found->scene_from_model);
  const size_t count = SC_PICK(query->context->isa, sc_points_on_model)(
      nearest, &back, changes->at, 0, changes->count, found->tolerance, on);
  for (size_t k = 0; k < count; ++k) excused[on[k]] = true;

  const sc_pose before = sc_scope_local_pose(scope, track->searched);
  if (sc_poses_close(&found->scene_from_model, &before, COARSE_ERROR)) return;
  const float radius = nearest->radius * before.scale;
  const sc_v3 up = sc_camera_towards(&query->scene.pixels.camera, before.shift);
  for (size_t i = 0; i < changes->count; ++i) {
    if (excused[i] || changes->kind[i] == SC_NEARER) continue;
    const sc_v3 off = v3_sub(sc_get(changes->at, i), before.shift);
    excused[i] = v3_dot(off, off) - sc_square(v3_dot(off, up)) < sc_square(WAKE * radius);
  }
}

/* Whether enough has changed in one place, the parts aside, to be a new one. */
static bool has_news(const sc_history* past, const follow_job* job) {
  const sc_scope* scope = job->scope;
  const sc_query* query = scope->query;
  const sc_pixels* pixels = &query->scene.pixels;
  float size = INFINITY;
  float reach = 0;
  for (const sc_target* target = query->targets; target < query->targets + query->count; ++target) {
    if (!past->skipped[target - query->targets]) size = sc_min(size, target->size);
    reach = sc_max(reach, target->model->nearest.radius * target->size);
  }
  if (size == INFINITY) return true;
  const float half = size / 2 / sc_camera_footprint(&pixels->camera, pixels->usual_depth);
  const size_t step = (size_t)sc_clamp(half / BLOCK_SAMPLES, 2, (float)pixels->width);
  const size_t side = step * BLOCK_SAMPLES;
  const size_t columns = sc_blocks((size_t)pixels->width, side);
  const sc_pose earlier_from_now = sc_earlier_from_scene(past, scope);
  sc_changes changes;
  if (!sc_list_changes(query->context, pixels, &past->pixels, &earlier_from_now, (int)step,
                       LEAST_CHANGE * size, &changes))
    return true;
  sc_arena* scratch = &query->context->scratch;
  uint32_t* on = SC_NEW(scratch, uint32_t, changes.count);
  bool* excused = SC_ZEROS(scratch, bool, changes.count);
  uint8_t* counts = SC_ZEROS(scratch, uint8_t, columns* sc_blocks((size_t)pixels->height, side));
  if (!sc_ok(query->context)) return true;
  for (size_t i = 0; i < past->track_count; ++i) {
    if (job->tracks[i].misses == 0)
      excuse_changes(scope, &job->tracks[i], &job->found[i], &changes, on, excused);
  }
  for (size_t i = 0; i < changes.count; ++i) {
    if (excused[i] || !sc_scope_reaches(scope, sc_get(changes.at, i), reach)) continue;
    const size_t row = changes.pixel[i] / (size_t)pixels->width / side;
    const size_t column = changes.pixel[i] % (size_t)pixels->width / side;
    if ((float)++counts[row * columns + column] > NEWS_SHARE * BLOCK_SAMPLES * BLOCK_SAMPLES)
      return true;
  }
  return false;
}

static bool may_follow(const sc_history* past, const spincue_find_options* options) {
  bool same =
      options->min_score == past->options.min_score && !options->mask && !past->options.mask;
  for (int i = 0; i < 6; ++i) same &= options->box[i] == past->options.box[i];
  return same && past->pixels.width > 0 && past->scans_since < MOST_SCANS_FOLLOWED;
}

static bool begin_without_layers(spincue_context* context, const spincue_model* const* models,
                                 size_t count, spincue_cloud* cloud, sc_query* query) {
  if (!sc_progress(context, "resampling", 0)) return false;
  if (!cloud->prepared) {
    spincue_scene* prepared = SC_ZEROS(&context->keep, spincue_scene, 1);
    if (!sc_ok(context)) return false;
    prepared->cloud = *cloud;
    if (!sc_scene_prepare(context, &context->keep, &prepared->cloud, &prepared->scene))
      return false;
    cloud->prepared = prepared;
  }
  const spincue_scene* prepared = cloud->prepared;
  *query = (sc_query){.context = context, .scene = prepared->scene, .count = count};
  query->targets = SC_NEW(&context->keep, sc_target, count);
  for (size_t i = 0; i < count && query->targets; ++i) {
    query->targets[i] = (sc_target){
        models[i], .size = (float)fmin(models[i]->frame.unit / query->scene.frame.unit, 1e8)};
  }
  sc_lap(context, SPINCUE_STAGE_GEOMETRY);
  return sc_ok(context) && query->scene.pixels.width > 0 &&
         cloud->points == prepared->cloud.points && cloud->count == prepared->cloud.count;
}

bool sc_follow(spincue_context* context, const spincue_model* const* models, size_t model_count,
               spincue_cloud* cloud, const spincue_find_options* options, const sc_scope* scope,
               sc_query* query, sc_finds* finds) {
  const sc_history* past = &options->tracker->now;
  if (!may_follow(past, options) ||
      !begin_without_layers(context, models, model_count, cloud, query) ||
      !sc_tracker_check(options->tracker, query))
    return false;
  follow_job job = {scope, SC_NEW(&context->keep, sc_track, past->track_count), nullptr, false};
  job.found = SC_NEW(&context->keep, sc_hypothesis, past->track_count);
  bool* skipped = SC_NEW(&context->results, bool, model_count);
  if (!sc_ok(context)) return false;
  memcpy(job.tracks, past->tracks, past->track_count * sizeof *job.tracks);
  const bool followed = sc_parallel(context, past->track_count, 1, follow_parts, &job) &&
                        !job.lost && !has_news(past, &job);
  sc_lap(context, SPINCUE_STAGE_REFINE);
  if (!followed) return false;

  *finds = (sc_finds){0, job.found};
  for (size_t i = 0; i < past->track_count; ++i) {
    if (job.tracks[i].misses == 0) finds->hypotheses[finds->count++] = job.found[i];
  }
  query->scene.report.skipped = memcpy(skipped, past->skipped, model_count * sizeof *skipped);
  query->scene.report.voxel = past->voxel;
  options->tracker->followed = job.tracks;
  return true;
}
