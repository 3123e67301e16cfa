#include "base/wide_vec.h"
#include "spatial/tiles.h"

void SC_KERNEL(sc_tiles_near)(const sc_tiles* tiles, sc_ball ball, const float* weights,
                              float least_weight, sc_near* near) {
  const sc_vectors at = tiles->points.at;
  const sc_w3 centre = w3_of(ball.centre);
  size_t count = 0;
  sc_row_walk walk = sc_grid_rows(&tiles->grid, ball.centre, ball.radius);
  for (sc_range row; sc_next_row(&walk, &row);) {
    const size_t end = tiles->grid.start[row.end];
    for (size_t i = tiles->grid.start[row.begin]; i < end && count < SC_MOST_NEAR; i += SC_LANES) {
      const sc_w3 offset = w3_sub(w3_get(at, i), centre);
      sc_wi inside = (w3_dot(offset, offset) < ball.radius * ball.radius) & wi_before(i, end);
      if (weights) inside &= wf_load(weights + i) > least_weight;
      count += wi_pack(near->index + count, wi_lanes() + (int32_t)i, wi_bits(inside));
    }
  }
  near->count = sc_fewer(count, SC_MOST_NEAR);
}

float SC_KERNEL(sc_tiles_copy)(const sc_tiles* tiles, const sc_near* near, size_t most,
                               sc_points* to) {
  to->count = sc_fewer(near->count, most);
  if (to->count == 0) return 1;
  const float stride = (float)near->count / (float)to->count;
  /* One by one, since a gather costs more than its lanes' loads and stores. */
  const sc_points from = tiles->points;
  const sc_points copy = *to;
  const uint64_t step = ((uint64_t)near->count << 32) / copy.count;
  for (size_t i = 0; i < copy.count; ++i) {
    const uint32_t index = near->index[i * step >> 32];
    sc_set(copy.at, i, sc_get(from.at, index));
    sc_set(copy.normal, i, sc_get(from.normal, index));
  }
  w3_set(copy.at, copy.count, w3_of(sc_get(copy.at, 0)));
  w3_set(copy.normal, copy.count, w3_of(sc_get(copy.normal, 0)));
  return stride;
}
