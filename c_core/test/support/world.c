#include "support/world.h"

#include <stdlib.h>

void check_between(double value, double low, double high, const char* text, const char* file,
                   int line) {
  if (value >= low && value <= high) return;
  print_error("%s is %.9g, not from %.9g to %.9g\n", text, value, low, high);
  _fail(file, line);
}

void check_ok(const spincue_context* context, spincue_status status, const char* file, int line) {
  if (status == SPINCUE_OK) return;
  print_error("%s: %s\n", spincue_status_name(status), spincue_context_message(context));
  _fail(file, line);
}

spincue_context* make_context(spincue_context_options options) {
  spincue_context* context = nullptr;
  assert_int_equal(spincue_context_create(&options, &context), SPINCUE_OK);
  return context;
}

spincue_model* train_mesh(spincue_context* context, const mesh* shape) {
  const spincue_cloud vertices = cloud_of(shape->vertices, shape->vertex_count);
  spincue_model* model = nullptr;
  assert_ok(context, spincue_model_train(context, &vertices, shape->triangles,
                                         shape->triangle_count, &model));
  return model;
}

uint8_t* save_model(spincue_context* context, const spincue_model* model, size_t* size) {
  *size = spincue_model_saved_size(model);
  uint8_t* bytes = allocate(*size, 1);
  assert_ok(context, spincue_model_save(context, model, bytes, *size));
  return bytes;
}

int make_world(void** state) {
  world* w = allocate(1, sizeof *w);
  *state = w;
  w->context = make_context(spincue_context_defaults());
  w->shapes[LUMP] = make_lump();
  w->shapes[STEPS] = make_steps();
  w->shapes[MODEL_COUNT] = make_sphere(35);
  w->shapes[MODEL_COUNT + 1] = make_cylinder(28, 80);
  for (int i = 0; i < MODEL_COUNT; ++i) w->models[i] = train_mesh(w->context, &w->shapes[i]);
  w->bodies[0] = on_table(&w->shapes[LUMP], -120, 90, 10, 40);
  w->bodies[1] = on_table(&w->shapes[LUMP], 115, -85, -25, 200);
  w->bodies[2] = on_table(&w->shapes[STEPS], 100, 100, 0, 125);
  w->bodies[3] = on_table(&w->shapes[MODEL_COUNT], -130, -80, 0, 0);
  w->bodies[4] = on_table(&w->shapes[MODEL_COUNT + 1], -15, -40, 0, 0);
  w->scene = scan_table(w->bodies, BODY_COUNT, 240, 0.2);
  w->cloud = view_of(&w->scene);
  return 0;
}

int free_world(void** state) {
  world* w = *state;
  for (int i = 0; i < MODEL_COUNT; ++i) spincue_model_destroy((spincue_model*)w->models[i]);
  for (size_t i = 0; i < COUNT_OF(w->shapes); ++i) free_mesh(&w->shapes[i]);
  free_scan(&w->scene);
  spincue_context_destroy(w->context);
  free(w);
  return 0;
}

spincue_find_result find_parts(const world* w, const spincue_cloud* scene) {
  spincue_find_result result = {};
  assert_ok(w->context,
            spincue_find(w->context, w->models, MODEL_COUNT, scene, nullptr, nullptr, &result));
  return result;
}

size_t match_of(const spincue_find_result* result, body truth, size_t model) {
  const double tolerance = 0.01 * mesh_diameter(truth.shape);
  for (size_t i = 0; i < result->instance_count; ++i) {
    const pose found = pose_from(result->instances[i].scene_from_model);
    if (result->instances[i].model == model &&
        pose_error(truth.shape, found, truth.scene_from_model) < tolerance) {
      return i;
    }
  }
  return SIZE_MAX;
}

void assert_parts(const world* w, const spincue_find_result* result, pose motion) {
  for (size_t i = 0; i < PART_COUNT; ++i) {
    const body truth = {w->bodies[i].shape, compose(motion, w->bodies[i].scene_from_model)};
    if (match_of(result, truth, (size_t)(truth.shape - w->shapes)) == SIZE_MAX) {
      fail_msg("part %zu is not among the %zu instances", i, result->instance_count);
    }
  }
  assert_int_equal(result->instance_count, PART_COUNT);
}

pose no_motion() { return make_pose((vec3){0, 0, 1}, 0, (vec3){0, 0, 0}); }

/* FNV-1a. */
static void digest(uint64_t* hash, const void* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) *hash = (*hash ^ ((const uint8_t*)bytes)[i]) * 1099511628211U;
}

/* It asserts nothing, since cmocka's checks work on the main thread alone. */
uint64_t digest_results(const world* w, spincue_context* context, const spincue_cloud* scene) {
  uint32_t* labels = allocate(scene->count, sizeof *labels);
  float* scores = allocate(scene->count, sizeof *scores);
  spincue_find_result found = {};
  uint64_t hash = 0;
  if (spincue_cue(context, w->models, MODEL_COUNT, scene, nullptr, scores, nullptr, nullptr) ==
          SPINCUE_OK &&
      spincue_find(context, w->models, MODEL_COUNT, scene, nullptr, labels, &found) == SPINCUE_OK) {
    digest(&hash, scores, scene->count * sizeof *scores);
    digest(&hash, labels, scene->count * sizeof *labels);
    digest(&hash, found.best_scores, MODEL_COUNT * sizeof(float));
    for (size_t i = 0; i < found.instance_count; ++i) {
      digest(&hash, &found.instances[i].model, sizeof(size_t));
      digest(&hash, found.instances[i].scene_from_model, 16 * sizeof(double));
      digest(&hash, &found.instances[i].score, sizeof(float));
    }
  }
  free(labels);
  free(scores);
  return hash;
}
