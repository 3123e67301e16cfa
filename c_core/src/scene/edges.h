/* Where the scanned surface ends: at a step, a sharp outward crease or a gap with no return. Edge
 * pixels are linked into contours once, and each size of model takes its own samples of those. */
#ifndef SC_SCENE_EDGES_H
#define SC_SCENE_EDGES_H

#include "scene/pixels.h"
#include "spatial/tiles.h"

/* A contour runs so that its tangent, crossed with the way to the sensor, leaves the surface. */
typedef struct sc_contours {
  size_t count;
  uint32_t* start; /* count + 1 */
  sc_v3* at;
} sc_contours;

typedef struct sc_edges {
  sc_pixels smooth; /* with less noise and with lone dropouts filled; only the depths are a copy */
  sc_contours contours;
  uint8_t* sides; /* until the contours are traced */
  struct sc_crack* cracks;
} sc_edges;

/* Smooths the pixels and marks their edges. Null on failure. Some scratch memory stays in use until
 * the contours are traced. */
sc_edges* sc_find_edges(spincue_context* context, sc_arena* arena, const sc_pixels* pixels);

/* A task may call this. */
void sc_trace_contours(sc_edges* edges);

/* Points about `spacing` apart, each with its tangent in the place of a normal. */
bool sc_sample_contours(spincue_context* context, const sc_contours* contours, float spacing,
                        float tile_size, sc_tiles* edges);

/* ---- Shared with the kernel ---- */

/* A pixel's sides, in turning order: right, down, left, up. */
enum { SC_SIDES = 4 };

typedef struct sc_edge_job {
  const sc_pixels* pixels;
  float* smooth;
  uint8_t* sides; /* per pixel, a bit for each side at which the surface ends */
  atomic_size_t side_count;
} sc_edge_job;

/* Both over blocks of pixels that are whole vectors. */
SC_DECLARE_KERNEL(void, sc_smooth_depths, (void* job, size_t begin, size_t end, int worker));
SC_DECLARE_KERNEL(void, sc_mark_edges, (void* job, size_t begin, size_t end, int worker));

#endif
