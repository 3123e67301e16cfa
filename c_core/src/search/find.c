/* spincue_find: the stages in order. */
#include "base/sort.h"
#include "cue/shape.h"
#include "search/instance.h"
#include "search/search.h"

spincue_find_options spincue_find_defaults(void) {
  return (spincue_find_options){.use_cue = true,
                                .cue = spincue_cue_defaults(),
                                .min_score = spincue_verify_defaults().min_score};
}

typedef struct label_job {
  const sc_level* level;
  uint32_t* voxel_labels;
  uint32_t label;
  uint32_t* labels;
} label_job;

static void label_voxels(void* data, const uint32_t* voxels, size_t count) {
  const label_job* job = data;
  for (size_t i = 0; i < count; ++i) job->voxel_labels[voxels[i]] = job->label;
}

static void label_points(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const label_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t voxel = sc_voxel_of(&job->level->bins, &job->level->voxels, i);
    job->labels[i] = voxel == SC_NONE ? 0 : job->voxel_labels[voxel];
  }
}

/* `order` lists the accepted hypotheses, best first. */
static void label_scene(const sc_hunt* hunt, const sc_findings* findings, const uint32_t* order,
                        size_t count, size_t points, uint32_t* labels) {
  const sc_level* level = &hunt->scene.layers[0].level;
  label_job job = {level, SC_ZEROS(&hunt->context->scratch, uint32_t, level->voxels.count), 0,
                   NULL};
  job.labels = labels;
  if (!sc_ok(hunt->context)) return;
  for (job.label = (uint32_t)count; job.label > 0; --job.label) {
    const sc_hypothesis* found = &findings->hypotheses[order[job.label - 1]];
    sc_claim_points(hunt, &hunt->targets[found->target], &found->scene_from_model, found->tolerance,
                    &level->bins.grid, level->voxels.start, level->voxels.at, label_voxels, &job);
  }
  sc_parallel(hunt->context, points, 16384, label_points, &job);
}

static void report(const sc_hunt* hunt, const sc_findings* findings, size_t points,
                   uint32_t* labels, spincue_find_result* result) {
  spincue_context* context = hunt->context;
  float* scores = SC_NEW(&context->scratch, float, findings->count);
  spincue_instance* instances = SC_NEW(&context->results, spincue_instance, findings->count);
  float* best_scores = SC_NEW(&context->results, float, hunt->count);
  if (!sc_ok(context)) return;
  memcpy(best_scores, findings->best_scores, hunt->count * sizeof *best_scores);
  size_t count = 0;
  for (size_t i = 0; i < findings->count; ++i) {
    scores[i] = findings->accepted[i] ? findings->hypotheses[i].score : -1;
    count += findings->accepted[i];
  }
  const uint32_t* order = sc_rank(context, &context->scratch, scores, findings->count);
  if (!order) return;
  for (size_t i = 0; i < count; ++i) {
    const sc_hypothesis* found = &findings->hypotheses[order[i]];
    instances[i] = sc_instance_of(hunt, found->target, &found->scene_from_model, found->score);
  }
  if (labels) label_scene(hunt, findings, order, count, points, labels);
  sc_lap(context, SPINCUE_STAGE_VERIFY);
  *result = (spincue_find_result){.instances = instances,
                                  .instance_count = count,
                                  .best_scores = best_scores,
                                  .scene = sc_scene_report(context, &hunt->scene)};
}

spincue_status spincue_find(spincue_context* context, const spincue_model* const* models,
                            size_t model_count, const spincue_cloud* scene,
                            const spincue_find_options* options, uint32_t* labels,
                            spincue_find_result* result) {
  if (result) *result = (spincue_find_result){0};
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (!result) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the result is null");
    return sc_end(context);
  }
  const spincue_find_options chosen = options ? *options : spincue_find_defaults();
  const bool everywhere = !chosen.use_cue || chosen.cue.classifier == SPINCUE_CLASSIFIER_PAPER;
  const float bar = chosen.use_cue ? sc_cue_bar(chosen.cue.threshold) : 0;
  sc_hunt hunt;
  sc_findings findings;
  if (sc_check_cue_options(context, &chosen.cue) &&
      sc_check_share(context, chosen.min_score, "least score") &&
      sc_hunt_begin(context, models, model_count, scene, (sc_scene_plan){everywhere, false},
                    &hunt) &&
      (!chosen.use_cue || sc_cue_by_shape(&hunt, chosen.cue.classifier, bar)) &&
      sc_search(&hunt, bar, chosen.min_score, &findings)) {
    report(&hunt, &findings, scene->count, labels, result);
  }
  const spincue_status status = sc_end(context);
  if (status != SPINCUE_OK) *result = (spincue_find_result){0};
  return status;
}
