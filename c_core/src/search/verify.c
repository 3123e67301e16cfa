/* Verification of hypotheses that come from some other pipeline. */
#include "query/instance.h"
#include "verify/select.h"

spincue_verify_options spincue_verify_defaults() {
  return (spincue_verify_options){.min_score = 0.5F, .seed = 1};
}

/* In sizes: a pose this close to a refined one is judged by that one's fit. */
constexpr float POSE_SLACK = 0.06F;

typedef struct verify_job {
  const sc_query* query;
  sc_hypothesis* hypotheses;
} verify_job;

static void assess_as_given(void* data, size_t begin, size_t end, int) {
  const verify_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    sc_hypothesis* hypothesis = &job->hypotheses[i];
    const sc_pose given = hypothesis->scene_from_model;
    if (!(v3_length(given.shift) < SC_GRID_REACH)) continue;
    sc_assess(job->query, SC_REFINED, hypothesis);
    const float error = sqrtf(sc_pose_distance2(&given, &hypothesis->scene_from_model));
    /* Of two poses that refine to the same one, the nearer is worth more. */
    hypothesis->explained *= 1 - 0.5F * error / POSE_SLACK;
    if (error < POSE_SLACK) continue;
    hypothesis->scene_from_model = given;
    sc_assess(job->query, SC_AS_GIVEN, hypothesis);
  }
}

static bool verify(spincue_context* context, const spincue_model* const* models, size_t model_count,
                   const spincue_cloud* scene, spincue_verify_options options,
                   spincue_instance* instances, size_t count, uint8_t* accepted) {
  sc_query query;
  if (!sc_query_begin(context, models, model_count, scene, (sc_scene_plan){}, &query)) return false;
  verify_job job = {&query, SC_ZEROS(&context->keep, sc_hypothesis, count)};
  if (!sc_progress(context, "verifying", 0.5)) return false;
  for (size_t i = 0; i < count; ++i) {
    job.hypotheses[i].target = instances[i].model;
    job.hypotheses[i].scene_from_model = sc_local_pose(&query, &instances[i]);
  }
  if (!sc_parallel(context, count, 1, assess_as_given, &job)) return false;
  for (size_t i = 0; i < count; ++i) {
    const sc_hypothesis* scored = &job.hypotheses[i];
    instances[i].score = scored->score;
    if (scored->score == 0) continue;
    memcpy(instances[i].scene_from_model,
           sc_instance_of(&query, scored->target, &scored->scene_from_model, 0).scene_from_model,
           sizeof instances[i].scene_from_model);
  }
  return sc_select(&query, job.hypotheses, count, options.min_score, options.seed, accepted);
}

static bool check_arguments(spincue_context* context, const spincue_verify_options* options,
                            const void* hypotheses, size_t count, const uint8_t* accepted) {
  if (count > 0 && (!hypotheses || !accepted))
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the hypotheses or their verdicts are null");
  return sc_check_share(context, options->min_score, "least score");
}

spincue_status spincue_verify_poses(spincue_context* context, const spincue_model* const* models,
                                    size_t model_count, const spincue_cloud* scene,
                                    const spincue_verify_options* options,
                                    spincue_instance* hypotheses, size_t count, uint8_t* accepted) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_verify_options chosen = options ? *options : spincue_verify_defaults();
  if (sc_check_instances(context, hypotheses, count, model_count) &&
      check_arguments(context, &chosen, hypotheses, count, accepted)) {
    verify(context, models, model_count, scene, chosen, hypotheses, count, accepted);
  }
  return sc_end(context);
}

/* A model with only what verification reads, in the context's memory. Null if the cloud has no
 * surface, which rejects that hypothesis and is no failure. */
static const spincue_model* sketch_model(spincue_context* context, const spincue_cloud* cloud,
                                         const spincue_cloud* scene) {
  spincue_model* model = SC_ZEROS(&context->keep, spincue_model, 1);
  if (!sc_cloud_check(context, cloud, "hypothesis") || !sc_ok(context)) return nullptr;
  spincue_cloud placed = *cloud;
  memcpy(placed.viewpoint, scene->viewpoint, sizeof placed.viewpoint);
  const sc_mark mark = sc_arena_mark(&context->scratch);
  if (sc_surface_extract(context, &context->keep, &placed, nullptr, 0, &model->surface, nullptr,
                         &model->frame)) {
    sc_list_turns(&model->surface, &model->symmetries, &model->turns);
    sc_nearest_lay_out(&context->keep, &model->surface, &model->nearest);
    const bool made = sc_ok(context) &&
                      sc_nearest_fill(context, &model->surface, &model->nearest) &&
                      sc_model_complete(context, &context->keep, model);
    return made ? model : nullptr;
  }
  if (sc_forgive(context, SPINCUE_BAD_GEOMETRY)) sc_arena_release(&context->scratch, mark);
  return nullptr;
}

static void note_correction(const spincue_verify_options* options, size_t index,
                            const spincue_instance* placed) {
  if (!options->corrections) return;
  memcpy(options->corrections + 16 * index, placed->scene_from_model,
         sizeof placed->scene_from_model);
}

spincue_status spincue_verify_clouds(spincue_context* context, const spincue_cloud* scene,
                                     const spincue_verify_options* options,
                                     const spincue_cloud* hypotheses, size_t count, float* scores,
                                     uint8_t* accepted) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_verify_options chosen = options ? *options : spincue_verify_defaults();
  if (!check_arguments(context, &chosen, hypotheses, count, accepted) ||
      !sc_cloud_check(context, scene, "scene"))
    return sc_end(context);
  if (count > SPINCUE_MAX_MODELS) {
    sc_fail(context, SPINCUE_TOO_LARGE, "%zu clouds were given; the limit is %u", count,
            SPINCUE_MAX_MODELS);
    return sc_end(context);
  }
  const spincue_model* models[SPINCUE_MAX_MODELS];
  size_t given[SPINCUE_MAX_MODELS];
  uint8_t verdicts[SPINCUE_MAX_MODELS] = {};
  spincue_instance* instances = SC_NEW(&context->keep, spincue_instance, count);
  size_t usable = 0;
  for (size_t i = 0; i < count && sc_ok(context); ++i) {
    accepted[i] = 0;
    if (scores) scores[i] = 0;
    models[usable] = sketch_model(context, &hypotheses[i], scene);
    instances[usable] = (spincue_instance){
        .model = usable, .scene_from_model = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    note_correction(&chosen, i, &instances[usable]);
    given[usable] = i;
    usable += models[usable] != nullptr;
  }
  if (usable > 0 && verify(context, models, usable, scene, chosen, instances, usable, verdicts)) {
    for (size_t k = 0; k < usable; ++k) {
      accepted[given[k]] = verdicts[k];
      if (scores) scores[given[k]] = instances[k].score;
      note_correction(&chosen, given[k], &instances[k]);
    }
  }
  return sc_end(context);
}
