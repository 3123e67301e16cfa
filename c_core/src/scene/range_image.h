/* What the sensor saw in each direction. Directions are mapped by Lambert's equal-area
 * projection, which serves a camera's frustum and a lidar's full circle alike. */
#ifndef SC_SCENE_RANGE_IMAGE_H
#define SC_SCENE_RANGE_IMAGE_H

#include "spatial/level.h"

typedef struct sc_range_image {
  sc_v3 viewpoint;
  sc_m3 basis;       /* its last row is the middle of the view */
  float left, top;   /* of the projection */
  float per_pixel;   /* pixels to a radian */
  int width, height; /* with an empty border */
  float* range;      /* to the nearest point; infinity where there was no return */
} sc_range_image;

/* Needs the level's `bins.items`. */
bool sc_range_image_build(spincue_context* context, sc_arena* arena, const sc_level* level,
                          sc_v3 viewpoint, sc_range_image* image);

/* ---- Shared with the kernel ---- */

typedef struct sc_range_job {
  const sc_level* level;
  const sc_range_image* image;
  float* drawn; /* before holes are filled */
} sc_range_job;

SC_DECLARE_KERNEL(void, sc_range_draw, (void* job, size_t begin, size_t end, int worker));
SC_DECLARE_KERNEL(void, sc_range_fill, (void* job, size_t begin, size_t end, int worker));

#endif
