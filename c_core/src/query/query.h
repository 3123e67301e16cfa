/* The models that one call seeks in one scene. Each is a target. */
#ifndef SC_QUERY_QUERY_H
#define SC_QUERY_QUERY_H

#include "model/model.h"
#include "scene/scene.h"

typedef struct sc_target {
  const spincue_model* model;
  const sc_layer* layer;
  float size;    /* in the scene's local unit */
  float* odds;   /* per cell of the layer: log-odds of lying on the model; null until cued */
  bool screened; /* the odds are the Bayes classifier's, so its voters can be judged first */
  const sc_tiles* edges; /* the scan's; null if it has no pixels, or the model no creases */
} sc_target;

/* In square sizes. A surface at a random slant has 1.4 samples to each square spacing. */
static inline float sc_sample_area(const sc_target* target) {
  return sc_square(target->layer->level.bins.grid.size / (2 * target->size)) / 1.4F;
}

/* The same of a coarse sample, which stands for a cell. */
static inline float sc_coarse_area(const sc_target* target) {
  return 3.5F * sc_sample_area(target);
}

/* In cells of a layer: how far apart its edges are sampled. */
constexpr float SC_EDGE_SPACING = 0.4F;

/* In sizes: the length that each of the target's edges stands for. */
static inline float sc_edge_length(const sc_target* target) {
  return SC_EDGE_SPACING * target->layer->level.bins.grid.size / target->size;
}

/* A tiled sample's deviation from its tangent plane, in sizes. */
static inline float sc_sample_roughness(const sc_target* target, size_t sample) {
  return target->layer->level.roughness[target->layer->tiles.source[sample]] / target->size;
}

typedef struct sc_query {
  spincue_context* context;
  sc_scene scene;
  const sc_pixels* smooth; /* the scan's pixels with less noise; null if it has none */
  size_t count;
  sc_target* targets;
} sc_query;

/* Checks the models and the cloud, and prepares the scene for them. */
bool sc_query_begin(spincue_context* context, const spincue_model* const* models, size_t count,
                    const spincue_cloud* cloud, sc_scene_plan plan, sc_query* query);

/* Sets each target's odds. The threshold is in log-odds. */
bool sc_cue_targets(const sc_query* query, spincue_classifier classifier, float threshold);

/* The same without the classifier: every cell gets the same odds. */
bool sc_cue_targets_evenly(const sc_query* query);

/* Handles items [begin, end) of one target. */
typedef void (*sc_target_task)(void* job, size_t target, size_t begin, size_t end);

/* One parallel loop over `items(target)` items of every target. */
bool sc_query_parallel(const sc_query* query, size_t (*items)(const sc_target*), size_t grain,
                       sc_target_task task, void* job);

size_t sc_target_tiles(const sc_target* target);
size_t sc_target_voters(const sc_target* target);

#endif
