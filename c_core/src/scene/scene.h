/* A scan made ready for the models sought in it. Models of like size share a level. */
#ifndef SC_SCENE_SCENE_H
#define SC_SCENE_SCENE_H

#include "scene/range_image.h"
#include "spatial/layer.h"

typedef struct sc_scene {
  sc_frame frame; /* its unit is a cell of the first layer */
  size_t layer_count;
  sc_layer* layers;   /* the first is made from the scan, the others from the first one's voxels */
  uint32_t* layer_of; /* per diameter asked for */
  bool has_viewpoint;
  bool oriented;       /* normals point out of the material; if not, they are a guess */
  sc_range_image seen; /* if it has a viewpoint */
  spincue_scene_report report;
} sc_scene;

typedef struct sc_scene_plan {
  bool sample_planes; /* else wide planes get no samples */
  bool coarse;        /* cells as large as a layer's smallest model allows, for rough poses only */
} sc_scene_plan;

/* Fails if a diameter cannot be in the scan's unit. */
bool sc_scene_build(spincue_context* context, const spincue_cloud* cloud, const double* diameters,
                    size_t count, sc_scene_plan plan, sc_scene* scene);

/* The scene's report with the call's times so far. */
spincue_scene_report sc_scene_report(const spincue_context* context, const sc_scene* scene);

#endif
