/* Finds the view from which an unorganized scan was taken, and draws the scan in it. */
#ifndef SC_SCENE_RESAMPLE_H
#define SC_SCENE_RESAMPLE_H

#include <stdatomic.h>

#include "scene/pixels.h"
#include "scene/sample.h"

/* Sets the pixels' size, camera and points, and `raw` to their depths in scratch memory. False if
 * the scan hides parts of itself from every view that is tried. */
bool sc_resample(spincue_context* context, sc_arena* arena, const sc_source* source,
                 const sc_scan_sample* sample, sc_v3 stated, sc_pixels* pixels, float** raw);

/* ---- Shared with the kernel ---- */

/* A pixel's nearest point: its depth's bits, then 16 each for its place down and across the pixel.
 * The least is the same in whatever order the points come. */
typedef _Atomic uint64_t sc_nearest_point;

typedef struct sc_drawing {
  const sc_source* source;
  const sc_pixels* pixels;
  sc_nearest_point* nearest;
  _Atomic uint32_t* farthest; /* a depth's bits; 0 for none */
  _Atomic uint8_t* extras;    /* points other than the nearest, up to 255 */
  float* drawn;               /* the nearest depths */
  float* raw;                 /* the same with gaps closed */
  int widest_gap;             /* in pixels: how far from an empty one a gap's sides may be */
} sc_drawing;

/* Over the source's points: sets `nearest`, `farthest` and `extras`. */
SC_DECLARE_KERNEL(void, sc_draw_points, (void* drawing, size_t begin, size_t end, int worker));
/* Over the pixels: sets `raw` and `at`. */
SC_DECLARE_KERNEL(void, sc_draw_pixels, (void* drawing, size_t begin, size_t end, int worker));

#endif
