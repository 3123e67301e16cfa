/* spincue_cue: the evidence of shape, then that of poses, carried back to the
 * scan's own points. */
#include "cue/shape.h"
#include "refine/inliers.h"
#include "search/sightings.h"

/* A pose with this score is as well kept as dropped. */
constexpr float LEAST_SIGHTING = 0.1F;
/* The odds of a point that no pose covers fall as this power of the odds of an unseen instance,
 * and by at most this many log-odds, so that a low threshold still brings it back. */
constexpr float UNSEEN_POWER = 4;
constexpr float MOST_UNSIGHTED = 6;
/* In sizes: points this close to a sighting share its odds. */
constexpr float SIGHTING_REACH = 0.04F;

typedef struct filter_job {
  const sc_query* query;
  float* voxel_scores; /* of the first layer */
  float threshold;
  float* unsighted; /* per target: log-odds against a point that no sighting covers */
  bool on_planes;
  float* scores;
  uint8_t* kept;
  atomic_size_t kept_count;
} filter_job;

static float odds_at(const filter_job* job, const sc_target* target, size_t cell, uint32_t number,
                     size_t voxel) {
  const sc_level* level = &target->layer->level;
  if (level->voxels.count == 0) return -INFINITY; /* its model was skipped */
  if (target->layer != job->query->scene.layers) {
    cell = level->bins.cell[voxel];
    number = level->bins.voxel[voxel];
  }
  if (cell == SC_NONE || (!job->on_planes && level->planar[cell] >> number & 1)) return -INFINITY;
  return target->odds[cell];
}

static void rate_voxels(void* data, size_t begin, size_t end, int) {
  const filter_job* job = data;
  const sc_voxels* voxels = &job->query->scene.layers[0].level.voxels;
  /* Most voxels have the odds of the one before. */
  float last_odds = -INFINITY;
  float last_score = 0;
  for (size_t cell = begin; cell < end; ++cell) {
    size_t voxel = voxels->start[cell];
    for (uint64_t left = voxels->occupied[cell]; left; left &= left - 1, ++voxel) {
      float odds = -INFINITY;
      for (size_t i = 0; i < job->query->count; ++i) {
        odds = sc_max(odds, odds_at(job, &job->query->targets[i], cell,
                                    (uint32_t)__builtin_ctzll(left), voxel) -
                                job->unsighted[i]);
      }
      if (odds > -INFINITY && odds != last_odds) {
        last_odds = odds;
        last_score = sc_logistic(odds);
      }
      job->voxel_scores[voxel] = odds > -INFINITY ? last_score : 0;
    }
  }
}

typedef struct support {
  float* scores;
  float score;
} support;

static void raise_scores(void* data, const uint32_t* voxels, size_t count) {
  const support* agreed = data;
  for (size_t i = 0; i < count; ++i) {
    float* score = &agreed->scores[voxels[i]];
    if (*score > 0) *score = sc_max(*score, agreed->score);
  }
}

static void add_sightings(const filter_job* job, const sc_sightings* sightings) {
  const sc_level* level = &job->query->scene.layers[0].level;
  for (size_t i = 0; i < sightings->count; ++i) {
    const sc_hypothesis* seen = &sightings->hypotheses[i];
    support agreed = {job->voxel_scores,
                      seen->score / (seen->score + LEAST_SIGHTING * (1 - seen->score))};
    sc_visit_inliers(job->query->context->isa, &job->query->targets[seen->target],
                     &seen->scene_from_model, SIGHTING_REACH, &level->bins.grid,
                     level->voxels.start, level->voxels.at, raise_scores, &agreed);
  }
}

static void rate_points(void* data, size_t begin, size_t end, int) {
  filter_job* job = data;
  const sc_level* level = &job->query->scene.layers[0].level;
  size_t kept_count = 0;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t voxel = sc_voxel_of(&level->bins, &level->voxels, i);
    const float score = voxel == SC_NONE ? 0 : job->voxel_scores[voxel];
    double point[3];
    const bool kept =
        score >= job->threshold &&
        (voxel != SC_NONE || sc_cloud_point(job->query->scene.points.cloud, i, true, point));
    if (job->scores) job->scores[i] = score;
    if (job->kept) job->kept[i] = kept;
    kept_count += kept;
  }
  job->kept_count += kept_count;
}

spincue_status spincue_cue(spincue_context* context, const spincue_model* const* models,
                           size_t model_count, const spincue_cloud* scene,
                           const spincue_cue_options* options, float* scores, uint8_t* kept,
                           spincue_cue_result* result) {
  if (result) *result = (spincue_cue_result){};
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_cue_options chosen = options ? *options : spincue_cue_defaults();
  sc_query query;
  filter_job job = {.query = &query,
                    .threshold = chosen.threshold,
                    .on_planes = chosen.classifier == SPINCUE_CLASSIFIER_PAPER};
  job.scores = scores;
  job.kept = kept;
  if (!sc_check_cue_options(context, &chosen) ||
      !sc_query_begin(context, models, model_count, scene, (sc_scene_plan){job.on_planes},
                      &query) ||
      !sc_cue_targets(&query, chosen.classifier, sc_log_odds(chosen.threshold))) {
    return sc_end(context);
  }
  const sc_level* level = &query.scene.layers[0].level;
  job.voxel_scores = SC_NEW(&context->scratch, float, level->voxels.count);
  job.unsighted = SC_ZEROS(&context->scratch, float, query.count);
  sc_sightings sightings = {};
  if (!job.on_planes && sc_sight_models(&query, &sightings)) {
    for (size_t i = 0; i < query.count; ++i)
      job.unsighted[i] = sc_clamp(UNSEEN_POWER * logf(SC_TOO_LIKELY_UNSEEN / sightings.unseen[i]),
                                  0, MOST_UNSIGHTED);
  }
  if (sc_parallel(context, level->bins.grid.count, 512, rate_voxels, &job))
    add_sightings(&job, &sightings);
  sc_parallel(context, scene->count, 16384, rate_points, &job);
  sc_lap(context, SPINCUE_STAGE_CUE);
  if (result)
    *result = (spincue_cue_result){.kept_count = job.kept_count,
                                   .scene = sc_scene_report(context, &query.scene)};
  return sc_end(context);
}
