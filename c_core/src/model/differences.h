/* Where a mesh and a moved copy of it differ. */
#ifndef SC_MODEL_DIFFERENCES_H
#define SC_MODEL_DIFFERENCES_H

#include "model/overlap.h"

enum { SC_DIFFERENCES = 128 };

/* In sizes: a larger gap is stored as this. */
constexpr float SC_MOST_GAP = 0.05F;

/* Fine points of one copy that are off the other, spread over all the places where it is. */
typedef struct sc_differences {
  uint32_t count;
  /* A fine point's index, and in the high half its gap to the other copy, over SC_MOST_GAP. */
  uint32_t items[SC_DIFFERENCES];
} sc_differences;

/* The points that `move` takes off the mesh, chosen among the first `pool` of them. */
sc_differences sc_find_differences(const sc_overlap* overlap, const sc_pose* move, size_t pool);

#endif
