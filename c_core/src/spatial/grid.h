/* A sparse grid of cubic cells in z, y, x order, so that a row of cells is one range. */
#ifndef SC_SPATIAL_GRID_H
#define SC_SPATIAL_GRID_H

#include "base/context.h"
#include "base/vec.h"

/* Cells run from -SC_GRID_REACH to SC_GRID_REACH on each axis; a key has 21 bits for each. */
enum { SC_GRID_BITS = 21, SC_GRID_BIAS = 1 << 20, SC_GRID_REACH = SC_GRID_BIAS - 4 };
#define SC_NONE UINT32_MAX

/* For each place in a grid's box, the first cell from there on. */
typedef struct sc_grid_index {
  uint32_t low[3], size[3];
  uint32_t* cells; /* null if there is none */
} sc_grid_index;

typedef struct sc_grid {
  float size; /* of a cell */
  size_t count;
  uint64_t* keys;  /* rising, then three sentinels of UINT64_MAX */
  uint32_t* start; /* count + 1: where each cell's items begin */
  sc_grid_index index;
} sc_grid;

/* Coordinates include the bias. */
static inline uint64_t sc_grid_key(uint32_t x, uint32_t y, uint32_t z) {
  return x | (uint64_t)y << SC_GRID_BITS | (uint64_t)z << 2 * SC_GRID_BITS;
}

static inline uint32_t sc_key_axis(uint64_t key, int axis) {
  return (uint32_t)(key >> axis * SC_GRID_BITS) & ((1U << SC_GRID_BITS) - 1);
}

static inline sc_v3 sc_grid_corner(const sc_grid* grid, size_t cell) {
  const uint64_t key = grid->keys[cell];
  const sc_v3 whole = {(float)((int32_t)sc_key_axis(key, 0) - SC_GRID_BIAS),
                       (float)((int32_t)sc_key_axis(key, 1) - SC_GRID_BIAS),
                       (float)((int32_t)sc_key_axis(key, 2) - SC_GRID_BIAS)};
  return v3_scale(whole, grid->size);
}

typedef struct sc_range {
  uint32_t begin, end;
} sc_range;

/* Walks the rows of cells that a ball's box touches. */
typedef struct sc_row_walk {
  const sc_grid* grid;
  uint32_t low[3], high[3], y, z;
  size_t cell;
} sc_row_walk;

sc_row_walk sc_grid_rows(const sc_grid* grid, sc_v3 centre, float radius);
/* Spares a grid's walks their searching, unless its box is too empty for that to pay. */
bool sc_grid_add_index(spincue_context* context, sc_arena* arena, sc_grid* grid);

bool sc_search_next_row(sc_row_walk* walk, sc_range* cells);

/* The next row that has cells; false when there is none. */
static inline bool sc_next_row(sc_row_walk* walk, sc_range* cells) {
  const sc_grid_index* index = &walk->grid->index;
  if (!index->cells) return sc_search_next_row(walk, cells);
  for (; walk->z <= walk->high[2]; ++walk->z, walk->y = walk->low[1]) {
    while (walk->y <= walk->high[1]) {
      const size_t row =
          (size_t)(walk->z - index->low[2]) * index->size[1] + (walk->y++ - index->low[1]);
      const uint32_t* firsts = index->cells + row * index->size[0];
      *cells = (sc_range){firsts[walk->low[0] - index->low[0]],
                          firsts[walk->high[0] + 1 - index->low[0]]};
      if (cells->begin < cells->end) return true;
    }
  }
  return false;
}

/* A cell's 3 x 3 x 3 block as nine rows: each is its first cell * 4 + how many it has. */
typedef struct sc_around {
  uint32_t rows[9];
} sc_around;

static inline sc_range sc_around_row(const sc_around* around, int row) {
  const uint32_t first = around->rows[row] >> 2;
  return (sc_range){first, first + (around->rows[row] & 3)};
}

/* Lists the block's cells, the middle one too, and returns how many. */
static inline size_t sc_around_cells(const sc_around* around, uint32_t cells[27]) {
  size_t count = 0;
  for (int row = 0; row < 9; ++row) {
    for (uint32_t i = 0; i < 3; ++i) cells[count + i] = (around->rows[row] >> 2) + i;
    count += around->rows[row] & 3;
  }
  return count;
}

/* One per cell; null on failure. */
sc_around* sc_grid_around(spincue_context* context, sc_arena* arena, const sc_grid* grid);

#endif
