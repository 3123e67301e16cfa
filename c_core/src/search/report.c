#include "search/report.h"

#include "refine/inliers.h"
#include "search/quality.h"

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

static void label_points(void* data, size_t begin, size_t end, int) {
  const label_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t voxel = sc_voxel_of(&job->level->bins, &job->level->voxels, i);
    job->labels[i] = voxel == SC_NONE ? 0 : job->voxel_labels[voxel];
  }
}

/* Where two finds share a point, the earlier one gets it. */
static void label_scene(const sc_query* query, const sc_finds* finds, size_t points,
                        uint32_t* labels) {
  const sc_level* level = &query->scene.layers[0].level;
  label_job job = {level, SC_ZEROS(&query->context->scratch, uint32_t, level->voxels.count), 0,
                   nullptr};
  job.labels = labels;
  if (!sc_ok(query->context)) return;
  for (job.label = (uint32_t)finds->count; job.label > 0; --job.label) {
    const sc_hypothesis* found = &finds->hypotheses[job.label - 1];
    if (found->score == 0) continue;
    sc_visit_inliers(query->context->isa, &query->targets[found->target], &found->scene_from_model,
                     found->tolerance, &level->bins.grid, level->voxels.start, level->voxels.at,
                     label_voxels, &job);
  }
  sc_parallel(query->context, points, 16384, label_points, &job);
}

bool sc_report(const sc_scope* scope, const sc_finds* finds, const float* best_scores,
               size_t points, uint32_t* labels, spincue_find_result* result) {
  const sc_query* query = scope->query;
  spincue_context* context = query->context;
  spincue_instance* instances = SC_NEW(&context->results, spincue_instance, finds->count);
  float* kept_scores = SC_NEW(&context->results, float, query->count);
  if (!sc_ok(context)) return false;
  memcpy(kept_scores, best_scores, query->count * sizeof *kept_scores);
  for (size_t i = 0; i < finds->count; ++i)
    instances[i] = sc_scope_instance(scope, &finds->hypotheses[i]);
  if (!sc_report_quality(query, finds, instances)) return false;
  if (labels) label_scene(query, finds, points, labels);
  sc_lap(context, SPINCUE_STAGE_VERIFY);
  *result = (spincue_find_result){.instances = instances,
                                  .instance_count = finds->count,
                                  .best_scores = kept_scores,
                                  .scene = sc_scene_report(context, &query->scene),
                                  .timed_out = context->timed_out};
  return sc_ok(context);
}

bool sc_begin_finding(spincue_context* context, spincue_find_result* result) {
  if (result) *result = (spincue_find_result){};
  if (!sc_begin(context)) return false;
  if (!result) sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the result is null");
  return true;
}

spincue_status sc_end_finding(spincue_context* context, spincue_find_result* result) {
  const spincue_status status = sc_end(context);
  if (status != SPINCUE_OK && result) *result = (spincue_find_result){};
  return status;
}
