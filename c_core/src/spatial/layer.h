/* A level whose samples are ready to be searched. From here on a sample is known by its index in
 * the tiles. */
#ifndef SC_SPATIAL_LAYER_H
#define SC_SPATIAL_LAYER_H

#include "spatial/level.h"
#include "spatial/tiles.h"

typedef struct sc_layer {
  sc_level level;
  sc_tiles tiles;
  uint32_t* tiled;       /* per sample of the level: its index in the tiles, or SC_NONE */
  uint32_t* cell_of;     /* per tiled sample */
  uint32_t* cell_sample; /* per cell: the tiled sample nearest its middle, or SC_NONE */
  uint32_t* active;      /* the cells that have one */
  size_t active_count;
  /* The search's own: each active cell's sample, with the cell as its `source`. */
  sc_tiles coarse;
  float* coarse_roughness;
  float noise; /* deviation of the voxels along the surface's normal */
} sc_layer;

/* Samples and tiles a layer whose level has been resampled. */
bool sc_layer_sample(spincue_context* context, sc_arena* arena, bool on_planes, sc_layer* layer);

/* Sets `coarse` and its roughness, once the samples' normals have their sides. */
bool sc_layer_thin(spincue_context* context, sc_arena* arena, sc_layer* layer);

#endif
