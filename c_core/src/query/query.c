#include "query/query.h"

#include "cue/shape.h"
#include "scene/edges.h"

/* In square sizes: with less surface than this to search, screening the voters saves little. */
constexpr float LEAST_SCREENED_AREA = 15;
/* What the classifier gives a shape that is as common on the model as in the scene. */
constexpr float USUAL_ODDS = 1;

static bool sample_edges(sc_query* query) {
  spincue_context* context = query->context;
  const sc_contours* contours = &query->scene.edges->contours;
  query->smooth = &query->scene.edges->smooth;
  sc_tiles* edges = SC_ZEROS(&context->keep, sc_tiles, query->scene.layer_count);
  if (!sc_ok(context)) return false;
  for (sc_target* target = query->targets; target < query->targets + query->count; ++target) {
    if (target->model->creases.points.count == 0) continue;
    const sc_layer* layer = target->layer;
    sc_tiles* own = &edges[layer - query->scene.layers];
    if (!own->source &&
        !sc_sample_contours(context, contours, SC_EDGE_SPACING * layer->level.bins.grid.size,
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
                    (float)fmin(sizes[i].size / query->scene.frame.unit, 1e8), .odds = nullptr};
  }
  return query->scene.pixels.width == 0 || sample_edges(query);
}

static bool is_worth_screening(const sc_target* target) {
  return (float)sc_target_voters(target) * sc_coarse_area(target) > LEAST_SCREENED_AREA;
}

bool sc_cue_targets_evenly(const sc_query* query) {
  for (sc_target* target = query->targets; target < query->targets + query->count; ++target) {
    const size_t cells = target->layer->level.bins.grid.count;
    target->odds = SC_NEW(&query->context->keep, float, cells);
    for (size_t cell = 0; target->odds && cell < cells; ++cell) target->odds[cell] = USUAL_ODDS;
    target->screened = is_worth_screening(target);
  }
  return sc_ok(query->context);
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
    target->screened = classifier == SPINCUE_CLASSIFIER_BAYES && is_worth_screening(target);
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

static void run_block(void* data, size_t block, size_t, int) {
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

size_t sc_target_tiles(const sc_target* target) { return target->layer->coarse.grid.count; }
size_t sc_target_voters(const sc_target* target) { return target->layer->coarse.points.count; }
