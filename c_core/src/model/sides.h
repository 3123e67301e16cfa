/* The points of the surface that each training view sees, so that a probe wastes no lanes. */
#ifndef SC_MODEL_SIDES_H
#define SC_MODEL_SIDES_H

#include "model/surface.h"

typedef struct sc_sides {
  uint32_t start[SC_VIEWS + 1];
  uint16_t* points; /* rising, so any leading part of a view's is spread evenly over its side */
} sc_sides;

void sc_list_sides(sc_arena* arena, const sc_surface* surface, sc_sides* sides);

#endif
