/* A table of the nearest surface point for every place close to a model. */
#ifndef SC_MODEL_NEAREST_H
#define SC_MODEL_NEAREST_H

#include "model/surface.h"

/* In sizes: how far from the surface the table reaches, and its cell size. */
constexpr float SC_NEAREST_REACH = 0.12F;
constexpr float SC_NEAREST_CELL = 1.0F / 52;
enum { SC_NO_POINT = 0xFFFF };

typedef struct sc_nearest {
  float radius; /* of the surface about its centroid */
  sc_v3 corner;
  int32_t size[3];
  sc_packed_point* packed; /* per surface point */
  /* The nearest point, and in the high half the nearest that faces the other way: on a thin wall,
   * the face that a scan point belongs to need not be the nearer one. */
  uint32_t* cells;
} sc_nearest;

static inline size_t sc_nearest_cell_count(const sc_nearest* nearest) {
  return (size_t)nearest->size[0] * (size_t)nearest->size[1] * (size_t)nearest->size[2];
}

/* Sets everything but the cells' contents. */
void sc_nearest_lay_out(sc_arena* arena, const sc_surface* surface, sc_nearest* nearest);
bool sc_nearest_fill(spincue_context* context, const sc_surface* surface,
                     const sc_nearest* nearest);

#endif
