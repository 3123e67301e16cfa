/* A scan made ready for a search. All but the layers comes from the scan alone. Models of like size
 * share a layer. */
#ifndef SC_SCENE_SCENE_H
#define SC_SCENE_SCENE_H

#include "scene/edges.h"
#include "spatial/layer.h"

typedef struct sc_scene {
  sc_frame frame;     /* the scan is about a hundred of its units across */
  sc_source points;   /* in the cloud's order; a stray or a fill value is invalid */
  sc_pixels pixels;   /* if it has a viewpoint */
  sc_edges* edges;    /* of those pixels; null until they are needed */
  bool has_viewpoint; /* one sensor saw it all */
  sc_v3 viewpoint;    /* for parallel rays, far back along them */
  spincue_scene_report report;

  size_t layer_count;
  sc_layer* layers;   /* the first is made from the scan, the others from the first one's voxels */
  uint32_t* layer_of; /* per size asked for; one that is skipped has an empty layer */
  bool oriented;      /* normals point out of the material; if not, they are a guess */
} sc_scene;

struct spincue_scene {
  sc_arena arena;
  spincue_cloud cloud;
  sc_scene scene; /* with no layers */
};

/* Sets all but the layers, from a cloud that has been checked and that outlasts the scene. */
bool sc_scene_prepare(spincue_context* context, sc_arena* arena, const spincue_cloud* cloud,
                      sc_scene* scene);

/* The same, from `keep`, unless the cloud comes prepared. */
bool sc_scene_take(spincue_context* context, const spincue_cloud* cloud, sc_scene* scene);

typedef struct sc_scene_plan {
  bool sample_planes; /* else wide planes get no samples */
} sc_scene_plan;

/* In the caller's unit. */
typedef struct sc_model_size {
  double size; /* which the search's lengths follow */
  double diameter;
} sc_model_size;

/* Prepares the scene, unless the cloud comes with that done, and makes its layers. Fails if no
 * model can be in the scan's unit. */
bool sc_scene_build(spincue_context* context, const spincue_cloud* cloud,
                    const sc_model_size* sizes, size_t count, sc_scene_plan plan, sc_scene* scene);

/* The scene's report with the call's times so far. */
spincue_scene_report sc_scene_report(const spincue_context* context, const sc_scene* scene);

#endif
