/* Sorts points into the cells of a grid, in time linear in their number. */
#ifndef SC_SPATIAL_BINS_H
#define SC_SPATIAL_BINS_H

#include <stdatomic.h>

#include "base/dispatch.h"
#include "spatial/cloud.h"
#include "spatial/grid.h"

/* A cell has 2 x 2 x 2 octants of 2 x 2 x 2 voxels. A point's place in its cell is the voxel's
 * number (octant * 8 + voxel in the octant, each z y x by bits), then a byte each of z, y and x
 * within the voxel. */
static inline uint32_t sc_place_voxel(uint32_t place) { return place >> 24; }

/* 0 to 3. */
static inline uint32_t sc_voxel_axis(uint32_t voxel, int axis) {
  return (voxel >> (2 + axis) & 2) | (voxel >> axis & 1);
}

typedef enum sc_bin_content {
  SC_BIN_PLACES, /* each point's place, in no fixed order within a cell */
  SC_BIN_INDICES /* each point's index, rising within a cell */
} sc_bin_content;

typedef struct sc_bins {
  sc_grid grid;
  uint32_t* cell;    /* per point; SC_NONE if it is invalid or beyond the grid's reach */
  uint8_t* voxel;    /* per point: its voxel's number in the cell */
  uint32_t* items;   /* by cell, from grid.start */
  uint32_t* normals; /* beside the places, packed, if the source has normals; else null */
} sc_bins;

/* `items` and `normals` come from `item_arena`, the rest from `arena`. If that is the scratch
 * arena, it also holds the temporaries until the caller releases it. */
bool sc_bin(spincue_context* context, sc_arena* arena, sc_arena* item_arena,
            const sc_source* source, float cell_size, sc_bin_content content, sc_bins* bins);

/* ---- Shared with the kernel ---- */

enum { SC_BIN_BLOCK = 1024 };

typedef struct sc_slot {
  _Atomic uint64_t key; /* 0: free */
  _Atomic uint32_t fill;
  uint32_t cell;
} sc_slot;

typedef struct sc_bin_job {
  const sc_source* source;
  sc_bin_content content;
  sc_bins* bins;
  uint32_t* places; /* per point */
  sc_slot* slots;
  int slot_bits;
  atomic_bool full;
} sc_bin_job;

/* Counts points into the slots, and leaves each point's slot in bins->cell. */
SC_DECLARE_KERNEL(void, sc_bin_count, (void* job, size_t begin, size_t end, int worker));
/* With each slot's `fill` at its cell's start, deals the items out and sets bins->cell. */
SC_DECLARE_KERNEL(void, sc_bin_deal, (void* job, size_t begin, size_t end, int worker));

#endif
