/* A scan resampled for models of one size: cells, their voxels, and a sample with a normal for
 * each octant of a cell. */
#ifndef SC_SPATIAL_LEVEL_H
#define SC_SPATIAL_LEVEL_H

#include "spatial/voxels.h"

/* A model's diameter is about this many cells of its level: 20 samples, or 40 voxels. */
constexpr float SC_CELLS_PER_DIAMETER = 10.0F;

typedef struct sc_level {
  sc_bins bins;
  sc_around* around;
  sc_voxels voxels;
  uint32_t* plane_of; /* per cell: the number of the wide plane that all of it lies on, or 0 */
  uint64_t* planar;   /* per cell, a bit per voxel that lies on a plane wider than the models, or is
                         too noisy to show one */

  sc_points samples;      /* by cell, then by octant; a normal is zero where none can be had */
  float* roughness;       /* per sample: deviation from its tangent plane */
  uint32_t* sample_start; /* per cell, + 1 */
  uint8_t* sampled;       /* per cell, a bit per octant that has a sample */
} sc_level;

/* Bins the source and makes the voxels. `bins.items` is taken from the scratch arena. */
bool sc_level_resample(spincue_context* context, sc_arena* arena, const sc_source* source,
                       float cell_size, sc_level* level);

/* Makes the samples, on the wide planes too if asked. A normal points to the side of the source's
 * own where that agrees with the points, and otherwise to either side. */
bool sc_level_sample(spincue_context* context, sc_arena* arena, bool on_planes, sc_level* level);

/* The sample for a voxel's number in a cell, or SC_NONE. */
static inline uint32_t sc_level_sample_at(const sc_level* level, size_t cell, uint32_t number) {
  const uint32_t octant = number >> 3;
  if (!(level->sampled[cell] >> octant & 1)) return SC_NONE;
  return level->sample_start[cell] + sc_bits_below(level->sampled[cell], octant);
}

/* The sample that a point of the source belongs to, or SC_NONE. */
static inline uint32_t sc_level_sample_of(const sc_level* level, size_t point) {
  const uint32_t cell = level->bins.cell[point];
  if (cell == SC_NONE) return SC_NONE;
  return sc_level_sample_at(level, cell, level->bins.voxel[point]);
}

static inline bool sc_has_normal(sc_v3 normal) { return v3_dot(normal, normal) > 0; }

/* ---- Shared with the kernel ---- */

typedef struct sc_sample_job {
  sc_level* level;
  bool on_planes;
} sc_sample_job;

/* The voxels of a cell that samples are made from. */
static inline uint64_t sc_sampled_voxels(const sc_sample_job* job, size_t cell) {
  return job->level->voxels.occupied[cell] &
         (job->on_planes ? UINT64_MAX : ~job->level->planar[cell]);
}

SC_DECLARE_KERNEL(void, sc_sample_cells, (void* job, size_t begin, size_t end, int worker));

#endif
