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
  const sc_points copy = *to;
  for (size_t i = 0; i < copy.count; i += SC_LANES) {
    const sc_wi place = wi_from((wf_from(wi_lanes() + (int32_t)i) + 0.25F) * stride);
    const sc_wi listed = stride == 1 ? wi_load(near->index + i)
                                     : wi_gather(near->index, place & wi_before(i, copy.count));
    const sc_wide_point point = gather_points(tiles->packed, listed & wi_before(i, copy.count));
    w3_set(copy.at, i, point.at);
    w3_set(copy.normal, i, point.normal);
  }
  return stride;
}
