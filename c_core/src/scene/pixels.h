/* A single scan as its sensor saw it: a depth and a measured point for each pixel, in the scene's
 * local frame. */
#ifndef SC_SCENE_PIXELS_H
#define SC_SCENE_PIXELS_H

#include "scene/camera.h"

/* The sensor looked there and got nothing back. */
#define SC_NO_RETURN INFINITY
/* A stray, a mixed pixel or a place outside the view. Every comparison with it is false. */
#define SC_UNTRUSTED NAN

/* The image's outermost pixels are untrusted, and so are this many rows that may be read before
 * the first and after the last. A step past a row's end lands in the next row. */
enum { SC_GUARD_ROWS = 4 };

typedef struct sc_pixels {
  int width, height; /* 0 for a merged scan, which has no single view */
  sc_camera camera;
  float* depth;   /* row by row: positive, SC_NO_RETURN or SC_UNTRUSTED */
  sc_vectors at;  /* the measured point; x is NaN for a stray and for no return */
  bool resampled; /* from an unorganized scan: a point lies anywhere in its pixel */
  bool has_fill;  /* empty pixels came as one far depth */

  float usual_depth, near_depth; /* the median, and one that few pixels are nearer than */
  float noise;                   /* deviation of depth from pixel to pixel, at the usual depth */
  float noise_growth; /* 0: the same at any depth; 1: as its square, as in triangulation */
} sc_pixels;

static inline bool sc_is_measured(float depth) { return depth < SC_NO_RETURN; }

/* The nearest pixel; an untrusted one for a point outside the view. */
static inline size_t sc_pixel_at(const sc_pixels* pixels, sc_projected at) {
  if (!(at.depth > 0)) return 0;
  return (size_t)sc_clamp(at.v + 0.5F, 0, (float)(pixels->height - 1)) * (size_t)pixels->width +
         (size_t)sc_clamp(at.u + 0.5F, 0, (float)(pixels->width - 1));
}

/* The deviation of a measured depth. */
static inline float sc_pixels_noise(const sc_pixels* pixels, float depth) {
  return pixels->noise * (1 + pixels->noise_growth * (sc_square(depth / pixels->usual_depth) - 1));
}

#endif
