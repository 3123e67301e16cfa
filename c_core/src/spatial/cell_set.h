/* The cubic cells that some points fell in, as a hash set. */
#ifndef SC_SPATIAL_CELL_SET_H
#define SC_SPATIAL_CELL_SET_H

#include "spatial/grid.h"

typedef struct sc_cell_set {
  float cells_per_unit;
  int bits;       /* of a slot's index */
  uint64_t* keys; /* 0: a free slot */
} sc_cell_set;

/* An empty set with room for `most` cells. */
bool sc_cell_set_create(spincue_context* context, sc_arena* arena, float cell_size, size_t most,
                        sc_cell_set* set);
void sc_cell_set_add(sc_cell_set* set, sc_v3 point);
/* True if a point was added within half a cell on each axis; false if none was within 1.5. */
bool sc_cell_set_is_near(const sc_cell_set* set, sc_v3 point);

#endif
