/* Makes a scan's pixels, and marks those that cannot be trusted. */
#ifndef SC_SCENE_IMAGE_H
#define SC_SCENE_IMAGE_H

#include <stdatomic.h>

#include "scene/pixels.h"
#include "spatial/cloud.h"

/* Makes the pixels, and gives the source local points, without the strays and fill values. Returns
 * how many points are valid: 0 for a scan that no single view explains, and on failure. */
size_t sc_image_build(spincue_context* context, sc_arena* arena, const sc_survey* survey,
                      sc_source* source, sc_pixels* pixels);

/* Depths with their guard rows. Null on failure. */
float* sc_new_depths(sc_arena* arena, const sc_pixels* pixels);

static inline size_t sc_pixel_count(const sc_pixels* pixels) {
  return (size_t)pixels->width * (size_t)pixels->height;
}

/* ---- Shared with the kernel ---- */

/* A multiple of every vector's length, so that no two threads write to one. */
enum { SC_PIXEL_GRAIN = 16384 };

typedef struct sc_image_job {
  const sc_source* source;
  const sc_pixels* pixels;
  float* raw;       /* depths before any is marked */
  float fill_depth; /* from which on a depth stands for no return */
  sc_vectors points;
  atomic_size_t valid;
} sc_image_job;

/* Sets `at` and `raw` from an organized source. */
SC_DECLARE_KERNEL(void, sc_image_read, (void* job, size_t begin, size_t end, int worker));
/* Sets `depth` from `raw`, and takes strays out of `at`. */
SC_DECLARE_KERNEL(void, sc_image_mark, (void* job, size_t begin, size_t end, int worker));
/* Sets `points` from an unorganized source, but for those that `raw` shows to be strays. */
SC_DECLARE_KERNEL(void, sc_image_sift, (void* job, size_t begin, size_t end, int worker));

#endif
