/* One level of ASDK's scale space. The response is the root of the surface's Gaussian curvature at
 * the level's scale, times that scale: it has no unit, and is 0 on planes, ridges and saddles. */
#ifndef SC_KEYPOINT_EXTREMA_H
#define SC_KEYPOINT_EXTREMA_H

#include "spatial/level.h"

/* A level's kernel reaches as far as a cell is wide, and has the spread of a Gaussian of this
 * sigma. */
constexpr float SC_SCALE_PER_CELL = 0.316228F;
/* The ratio of scales from one level to the next. */
constexpr float SC_LEVEL_STEP = 1.414214F;

typedef struct sc_extremum {
  sc_v3 at;
  float scale, response; /* a scale of 0 stands for no extremum */
} sc_extremum;

typedef struct sc_extrema_job {
  const sc_level* level;
  float min_response, noise_margin;
  float* mass;        /* per voxel, how many points it has */
  float* response;    /* per sample */
  sc_extremum* found; /* per sample */
} sc_extrema_job;

/* Both run over cells: the first sets the responses, the second climbs from their peaks. */
SC_DECLARE_KERNEL(void, sc_respond, (void* job, size_t begin, size_t end, int worker));
SC_DECLARE_KERNEL(void, sc_find_extrema, (void* job, size_t begin, size_t end, int worker));

#endif
