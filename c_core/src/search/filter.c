/* spincue_cue: the evidence of shape, then that of pairs that agree on a pose, carried back to the
 * scan's own points. */
#include "cue/shape.h"
#include "search/search.h"
#include "vote/propose.h"

/* In log-odds: what it says against a point that a round of voting put no pose through it. */
static const float UNSUPPORTED = 1.6F;
/* A pose passes if its promise is within this margin of the model's best, or above MOST_DOUBT. */
static const float RIVAL_MARGIN = 3;
static const float MOST_DOUBT = 4;
/* In diameters: points this close to a rough pose share its odds. */
static const float AGREED_REACH = 0.04F;

typedef struct filter_job {
  const sc_hunt* hunt;
  float* voxel_scores; /* of the first layer */
  float threshold;
  float unsupported; /* log-odds against a point that no pairs agree on */
  bool on_planes;
  float* scores;
  uint8_t* kept;
  atomic_size_t kept_count;
} filter_job;

static float odds_at(const filter_job* job, const sc_target* target, size_t cell, uint32_t number,
                     size_t voxel) {
  const sc_level* level = &target->layer->level;
  if (target->layer != job->hunt->scene.layers) {
    cell = level->bins.cell[voxel];
    number = level->bins.voxel[voxel];
  }
  if (cell == SC_NONE || (!job->on_planes && level->planar[cell] >> number & 1)) return -INFINITY;
  return target->odds[cell];
}

static void rate_voxels(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const filter_job* job = data;
  const sc_voxels* voxels = &job->hunt->scene.layers[0].level.voxels;
  /* Most voxels have the odds of the one before. */
  float last_odds = -INFINITY;
  float last_score = 0;
  for (size_t cell = begin; cell < end; ++cell) {
    size_t voxel = voxels->start[cell];
    for (uint64_t left = voxels->occupied[cell]; left; left &= left - 1, ++voxel) {
      float odds = -INFINITY;
      for (size_t i = 0; i < job->hunt->count; ++i) {
        odds = sc_max(odds, odds_at(job, &job->hunt->targets[i], cell,
                                    (uint32_t)__builtin_ctzll(left), voxel));
      }
      if (odds > -INFINITY && odds != last_odds) {
        last_odds = odds;
        last_score = sc_logistic(odds - job->unsupported);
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

static void add_pair_evidence(const filter_job* job, const sc_poll* poll, size_t index) {
  const sc_target* target = &job->hunt->targets[index];
  const sc_level* level = &job->hunt->scene.layers[0].level;
  const size_t slots = SC_PROPOSALS_PER_ROUND;
  const size_t count = sc_target_tiles(target) * slots;
  float best = 0;
  for (size_t i = 0; i < count; ++i)
    best = sc_max(best, poll->ballots[index].proposals[i / slots][i % slots].promise);
  const float doubt = sc_clamp(best - RIVAL_MARGIN, 0, MOST_DOUBT);
  for (size_t i = 0; i < count; ++i) {
    const sc_proposal* proposal = &poll->ballots[index].proposals[i / slots][i % slots];
    if (!proposal->chosen) continue;
    support agreed = {job->voxel_scores, sc_logistic(proposal->promise - doubt)};
    sc_claim_points(job->hunt, target, &proposal->scene_from_model, AGREED_REACH, &level->bins.grid,
                    level->voxels.start, level->voxels.at, raise_scores, &agreed);
  }
}

static void rate_points(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  filter_job* job = data;
  const sc_level* level = &job->hunt->scene.layers[0].level;
  size_t kept_count = 0;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t voxel = sc_voxel_of(&level->bins, &level->voxels, i);
    const float score = voxel == SC_NONE ? 0 : job->voxel_scores[voxel];
    double point[3];
    const bool kept =
        score >= job->threshold &&
        (voxel != SC_NONE || sc_cloud_point(job->hunt->scene.points.cloud, i, true, point));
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
  if (result) *result = (spincue_cue_result){0};
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_cue_options chosen = options ? *options : spincue_cue_defaults();
  sc_hunt hunt;
  filter_job job = {.hunt = &hunt,
                    .threshold = chosen.threshold,
                    .on_planes = chosen.classifier == SPINCUE_CLASSIFIER_PAPER};
  job.scores = scores;
  job.kept = kept;
  if (!sc_check_cue_options(context, &chosen) ||
      !sc_hunt_begin(context, models, model_count, scene,
                     (sc_scene_plan){job.on_planes, !job.on_planes}, &hunt) ||
      !sc_cue_by_shape(&hunt, chosen.classifier, sc_cue_bar(chosen.threshold))) {
    return sc_end(context);
  }
  const sc_level* level = &hunt.scene.layers[0].level;
  job.voxel_scores = SC_NEW(&context->scratch, float, level->voxels.count);
  sc_poll poll;
  const bool by_pairs = !job.on_planes && sc_poll_begin(&hunt, 0, &poll) && sc_poll_round(&poll, 0);
  job.unsupported = by_pairs ? UNSUPPORTED : 0;
  if (sc_parallel(context, level->bins.grid.count, 512, rate_voxels, &job) && by_pairs) {
    for (size_t i = 0; i < hunt.count; ++i) add_pair_evidence(&job, &poll, i);
  }
  sc_parallel(context, scene->count, 16384, rate_points, &job);
  sc_lap(context, SPINCUE_STAGE_CUE);
  if (result)
    *result = (spincue_cue_result){.kept_count = job.kept_count,
                                   .scene = sc_scene_report(context, &hunt.scene)};
  return sc_end(context);
}
