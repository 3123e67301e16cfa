#include "support/calls.h"

#include <spincue/spincue.h>
#include <stdlib.h>
#include <string.h>

/* A model comes back exactly when the call succeeds. */
static spincue_status discard(spincue_status status, spincue_model* model) {
  if ((model != nullptr) != (status == SPINCUE_OK)) abort();
  spincue_model_destroy(model);
  return status;
}

static spincue_status train_from_mesh(const world* w, spincue_context* context,
                                      const spincue_cloud*) {
  const mesh* shape = &w->shapes[STEPS];
  const spincue_cloud vertices = cloud_of(shape->vertices, shape->vertex_count);
  spincue_model* model = nullptr;
  const spincue_status status =
      spincue_model_train(context, &vertices, shape->triangles, shape->triangle_count, &model);
  return discard(status, model);
}

static spincue_status train_from_cloud(const world*, spincue_context* context,
                                       const spincue_cloud* cloud) {
  spincue_model* model = nullptr;
  const spincue_status status = spincue_model_train(context, cloud, nullptr, 0, &model);
  return discard(status, model);
}

static spincue_status triangulate(const world* w, spincue_context* context, const spincue_cloud*) {
  const spincue_cloud vertices = cloud_of(w->shapes[STEPS].vertices, 4);
  const spincue_faces faces = {
      .corners = (const uint32_t[]){0, 1, 3, 2}, .sizes = (const uint32_t[]){4}, .count = 1};
  uint32_t triangles[6];
  return spincue_triangulate(context, &vertices, &faces, triangles);
}

static spincue_status scale(const world* w, spincue_context* context, const spincue_cloud*) {
  spincue_model* model = nullptr;
  const spincue_status status = spincue_model_scale(context, w->models[LUMP], 2, &model);
  return discard(status, model);
}

static spincue_status save_and_load(const world* w, spincue_context* context,
                                    const spincue_cloud*) {
  const size_t size = spincue_model_saved_size(w->models[LUMP]);
  void* bytes = allocate(size, 1);
  spincue_model* model = nullptr;
  spincue_status status = spincue_model_save(context, w->models[LUMP], bytes, size);
  if (status == SPINCUE_OK) status = spincue_model_load(context, bytes, size, &model);
  free(bytes);
  return discard(status, model);
}

static spincue_status cue_with(const world* w, spincue_context* context, const spincue_cloud* cloud,
                               spincue_classifier classifier) {
  spincue_cue_options options = spincue_cue_defaults();
  options.classifier = classifier;
  spincue_cue_result result;
  return spincue_cue(context, w->models, MODEL_COUNT, cloud, &options, nullptr, nullptr, &result);
}

static spincue_status cue(const world* w, spincue_context* context, const spincue_cloud* cloud) {
  return cue_with(w, context, cloud, SPINCUE_CLASSIFIER_BAYES);
}

static spincue_status papers_cue(const world* w, spincue_context* context,
                                 const spincue_cloud* cloud) {
  return cue_with(w, context, cloud, SPINCUE_CLASSIFIER_PAPER);
}

static spincue_status find_with(const world* w, spincue_context* context,
                                const spincue_cloud* cloud, bool use_cue) {
  spincue_find_options options = spincue_find_defaults();
  options.use_cue = use_cue;
  uint32_t* labels = allocate(w->scene.count, sizeof *labels);
  spincue_find_result result;
  const spincue_status status =
      spincue_find(context, w->models, MODEL_COUNT, cloud, &options, labels, &result);
  free(labels);
  return status;
}

static spincue_status find(const world* w, spincue_context* context, const spincue_cloud* cloud) {
  return find_with(w, context, cloud, true);
}

static spincue_status find_without_cue(const world* w, spincue_context* context,
                                       const spincue_cloud* cloud) {
  return find_with(w, context, cloud, false);
}

static spincue_status describe(const world*, spincue_context* context, const spincue_cloud* cloud) {
  spincue_scene_report report;
  return spincue_scene_describe(context, cloud, &report);
}

static spincue_status prepare(const world*, spincue_context* context, const spincue_cloud* cloud) {
  spincue_scene* scene = nullptr;
  const spincue_status status = spincue_scene_create(context, cloud, &scene);
  spincue_scene_destroy(scene);
  return status;
}

static spincue_status verify_poses(const world* w, spincue_context* context,
                                   const spincue_cloud* cloud) {
  spincue_instance hypotheses[] = {{.model = LUMP}, {.model = STEPS}};
  for (size_t i = 0; i < 2; ++i) {
    memcpy(hypotheses[i].scene_from_model, &w->bodies[0].scene_from_model, sizeof(pose));
  }
  uint8_t accepted[2];
  return spincue_verify_poses(context, w->models, MODEL_COUNT, cloud, nullptr, hypotheses, 2,
                              accepted);
}

static spincue_status refine(const world* w, spincue_context* context, const spincue_cloud* cloud) {
  spincue_instance rough[] = {{.model = LUMP}, {.model = STEPS}};
  for (size_t i = 0; i < 2; ++i)
    memcpy(rough[i].scene_from_model, &w->bodies[0].scene_from_model, sizeof(pose));
  spincue_find_result result;
  return spincue_refine(context, w->models, MODEL_COUNT, cloud, nullptr, rough, 2, nullptr,
                        &result);
}

static spincue_status verify_clouds(const world* w, spincue_context* context,
                                    const spincue_cloud* cloud) {
  mesh placed = {};
  append_mesh(&placed, &w->shapes[LUMP], w->bodies[0].scene_from_model);
  const spincue_cloud hypothesis = cloud_of(placed.vertices, placed.vertex_count);
  uint8_t accepted;
  const spincue_status status =
      spincue_verify_clouds(context, cloud, nullptr, &hypothesis, 1, nullptr, &accepted);
  free_mesh(&placed);
  return status;
}

static spincue_status keypoints(const world*, spincue_context* context,
                                const spincue_cloud* cloud) {
  spincue_keypoint_result result;
  return spincue_keypoints(context, cloud, cloud, nullptr, &result);
}

static spincue_status spin_images_and_words(const world* w, spincue_context* context,
                                            const spincue_cloud* cloud) {
  const vec3 centre = transform(w->bodies[0].scene_from_model, (vec3){0, 0, 30});
  const float axis[] = {0, 0, -1};
  const spincue_spin_queries queries = {.centres = cloud_of(&centre, 1), .axes = axis};
  spincue_spin_options options = spincue_model_words(w->models[LUMP]).spin;
  options.support_angle_cos = 0;
  const size_t bins = spincue_spin_bins(options.width);
  float* image = allocate(bins, sizeof *image);
  uint8_t word;
  spincue_status status = spincue_spin_images(context, cloud, &queries, &options, image, bins);
  if (status == SPINCUE_OK) {
    status = spincue_assign_words(context, w->models[LUMP], image, bins, 1, &word);
  }
  free(image);
  return status;
}

static spincue_status sparse_pca(const world*, spincue_context* context, const spincue_cloud*) {
  const double covariance[] = {4, 2, 0, 2, 3, 1, 0, 1, 1};
  double loadings[6];
  return spincue_sparse_pca(context, covariance, 3, 0.5, 2, nullptr, loadings, nullptr);
}

#define CALL(name, reads_cloud) {#name, name, reads_cloud}
const call CALLS[] = {
    CALL(train_from_mesh, false), CALL(train_from_cloud, true),
    CALL(triangulate, false),     CALL(scale, false),
    CALL(save_and_load, false),   CALL(cue, true),
    CALL(papers_cue, true),       CALL(find, true),
    CALL(find_without_cue, true), CALL(describe, true),
    CALL(verify_poses, true),     CALL(verify_clouds, true),
    CALL(keypoints, true),        CALL(spin_images_and_words, true),
    CALL(sparse_pca, false),      CALL(refine, true),
    CALL(prepare, true),
};
const size_t CALL_COUNT = COUNT_OF(CALLS);

scan small_scan(const world* w) {
  const body bodies[] = {w->bodies[0], w->bodies[PART_COUNT]};
  return scan_table(bodies, COUNT_OF(bodies), 120, 0.2);
}
