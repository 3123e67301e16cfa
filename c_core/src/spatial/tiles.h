/* Oriented points sorted into coarse tiles, for searches with a radius near a model's size. */
#ifndef SC_SPATIAL_TILES_H
#define SC_SPATIAL_TILES_H

#include "base/dispatch.h"
#include "spatial/grid.h"

typedef struct sc_tiles {
  sc_grid grid;
  sc_points points;        /* by tile */
  sc_packed_point* packed; /* the same, for gathering */
  uint32_t* source;        /* each point's index in the input */
} sc_tiles;

/* Takes the points that have a normal. */
bool sc_tiles_build(spincue_context* context, sc_arena* arena, const sc_points* points,
                    float tile_size, sc_tiles* tiles);

static inline void sc_tiles_set_normal(const sc_tiles* tiles, size_t index, sc_v3 normal) {
  sc_set(tiles->points.normal, index, normal);
  tiles->packed[index].direction = sc_pack_unit(normal);
}

typedef struct sc_ball {
  sc_v3 centre;
  float radius;
} sc_ball;

enum { SC_MOST_NEAR = 4096 };

typedef struct sc_near {
  size_t count;
  uint32_t index[SC_MOST_NEAR + SC_MAX_LANES];
} sc_near;

/* Lists the first SC_MOST_NEAR points in the ball. With `weights` (one per point), only those
 * whose weight is above `least_weight`. */
SC_DECLARE_KERNEL(void, sc_tiles_near,
                  (const sc_tiles* tiles, sc_ball ball, const float* weights, float least_weight,
                   sc_near* near));

/* Copies at most `most` of the listed points, evenly spread, to `to`, which has room for a vector
 * more. Returns how many listed points each copy stands for. */
SC_DECLARE_KERNEL(float, sc_tiles_copy,
                  (const sc_tiles* tiles, const sc_near* near, size_t most, sc_points* to));

/* Declares an empty sc_points on the stack with room for `most` points and a vector more. */
#define SC_LOCAL_POINTS(name, most)                                      \
  float name##_store[6][(most) + SC_MAX_LANES];                          \
  sc_points name = {0,                                                   \
                    {name##_store[0], name##_store[1], name##_store[2]}, \
                    {name##_store[3], name##_store[4], name##_store[5]}}

#endif
