/* Resampling: the centroid of the points in each voxel. Sums are exact integers, so the result
 * does not depend on the order of the points. */
#ifndef SC_SPATIAL_VOXELS_H
#define SC_SPATIAL_VOXELS_H

#include "spatial/bins.h"
#include "spatial/moments.h"

typedef struct sc_voxels {
  size_t count;
  sc_vectors at;       /* by cell, then by the voxel's number */
  uint32_t* normals;   /* the mean of the source's, packed; null if it has none */
  uint32_t* start;     /* per cell, + 1 */
  uint64_t* occupied;  /* per cell, a bit per voxel */
  sc_moments* moments; /* per cell, of its voxels */
} sc_voxels;

/* `bins` holds places. Voxels are a quarter of its cell size. */
bool sc_voxels_build(spincue_context* context, sc_arena* arena, const sc_bins* bins,
                     sc_voxels* voxels);

/* Whether nearly all of them came with a normal. */
bool sc_voxels_have_normals(const sc_voxels* voxels);

/* How many bits are set below bit `number`. Spelt out, since without POPCNT the built-in is a call.
 */
static inline uint32_t sc_bits_below(uint64_t bits, uint32_t number) {
  bits &= ((uint64_t)1 << number) - 1;
  bits -= bits >> 1 & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
  return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

/* The voxel that a binned point fell in, or SC_NONE. */
static inline uint32_t sc_voxel_of(const sc_bins* bins, const sc_voxels* voxels, size_t point) {
  const uint32_t cell = bins->cell[point];
  if (cell == SC_NONE) return SC_NONE;
  return voxels->start[cell] + sc_bits_below(voxels->occupied[cell], bins->voxel[point]);
}

/* ---- Shared with the kernel ---- */

typedef struct sc_voxel_job {
  const sc_bins* bins;
  sc_voxels* voxels;
} sc_voxel_job;

SC_DECLARE_KERNEL(void, sc_voxels_count, (void* job, size_t begin, size_t end, int worker));
SC_DECLARE_KERNEL(void, sc_voxels_fill, (void* job, size_t begin, size_t end, int worker));

#endif
