#include "query/query.h"

#include "cue/shape.h"
#include "scene/edges.h"

/* In square sizes: with less surface than this to search, screening the voters saves little. */
static const float LEAST_SCREENED_AREA = 15;

static bool find_edges(sc_query* query) {
  spincue_context* context = query->context;
  sc_pixels* smooth = SC_NEW(&context->keep, sc_pixels, 1);
  sc_tiles* edges = SC_ZEROS(&context->keep, sc_tiles, query->scene.layer_count);
  if (!sc_ok(context) || !sc_smooth_pixels(context, &query->scene.pixels, smooth)) return false;
  query->smooth = smooth;
  sc_contours contours = {0};
  for (sc_target* target = query->targets; target < query->targets + query->count; ++target) {
    if (target->model->creases.points.count == 0) continue;
    if (!contours.start && !sc_trace_contours(context, smooth, &contours)) return false;
    const sc_layer* layer = target->layer;
    sc_tiles* own = &edges[layer - query->scene.layers];
    if (!own->source &&
        !sc_sample_contours(context, &contours, SC_EDGE_SPACING * layer->level.bins.grid.size,
                            layer->tiles.grid.size, own))
      return false;
    target->edges = own;
  }
  sc_lap(context, SPINCUE_STAGE_GEOMETRY);
  return true;
}

bool sc_query_begin(spincue_context* context, const spincue_model* const* models, size_t count,
                    const spincue_cloud* cloud, sc_scene_plan plan, sc_query* query) {
  if (!sc_check_models(context, models, count) || !sc_cloud_check(context, cloud, "scene"))
    return false;
  *query = (sc_query){.context = context, .count = count};
  query->targets = SC_NEW(&context->keep, sc_target, count);
  sc_model_size* sizes = SC_NEW(&context->keep, sc_model_size, count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < count; ++i) {
    const double size = models[i]->frame.unit;
    sizes[i] = (sc_model_size){size, size * models[i]->surface.diameter};
  }
  if (!sc_scene_build(context, cloud, sizes, count, plan, &query->scene)) return false;
  for (size_t i = 0; i < count; ++i) {
    query->targets[i] =
        (sc_target){models[i], &query->scene.layers[query->scene.layer_of[i]],
                    (float)fmin(sizes[i].size / query->scene.frame.unit, 1e8), .odds = NULL};
  }
  return query->scene.pixels.width == 0 || find_edges(query);
}

bool sc_cue_targets(const sc_query* query, spincue_classifier classifier, float threshold) {
  spincue_context* context = query->context;
  sc_cue* cues = SC_NEW(&context->keep, sc_cue, query->count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < query->count; ++i) {
    const sc_target* target = &query->targets[i];
    cues[i] = (sc_cue){.classifier = &target->model->classifier, .layer = target->layer};
  }
  if (!sc_cue_by_shape(context, &query->scene, classifier, threshold, cues, query->count))
    return false;
  for (size_t i = 0; i < query->count; ++i) {
    sc_target* target = &query->targets[i];
    target->odds = cues[i].odds;
    target->screened =
        classifier == SPINCUE_CLASSIFIER_BAYES &&
        (float)sc_target_samples(target) * sc_sample_area(target) > LEAST_SCREENED_AREA;
  }
  return true;
}

typedef struct joint_loop {
  const sc_query* query;
  size_t (*items)(const sc_target*);
  size_t grain;
  sc_target_task task;
  void* job;
} joint_loop;

static void run_block(void* data, size_t block, size_t end, int worker) {
  (void)end;
  (void)worker;
  const joint_loop* loop = data;
  for (size_t target = 0;; ++target) {
    const size_t count = loop->items(&loop->query->targets[target]);
    if (block * loop->grain < count) {
      loop->task(loop->job, target, block * loop->grain,
                 sc_fewer((block + 1) * loop->grain, count));
      return;
    }
    block -= sc_blocks(count, loop->grain);
  }
}

bool sc_query_parallel(const sc_query* query, size_t (*items)(const sc_target*), size_t grain,
                       sc_target_task task, void* job) {
  joint_loop loop = {query, items, grain, task, job};
  size_t blocks = 0;
  for (size_t i = 0; i < query->count; ++i) blocks += sc_blocks(items(&query->targets[i]), grain);
  return sc_parallel(query->context, blocks, 1, run_block, &loop);
}

size_t sc_target_tiles(const sc_target* target) { return target->layer->tiles.grid.count; }
size_t sc_target_samples(const sc_target* target) { return target->layer->tiles.points.count; }
