#include "model/overlap.h"

/* In tolerances: a cell's diagonal is about one. */
constexpr float CELL = 0.6F;
enum { HASH_BITS = 25 };

static uint32_t cell_bit(const sc_overlap* overlap, sc_v3 point) {
  /* The offset is no whole number, since a face often lies right at 0. */
  const sc_v3 at =
      v3_along((sc_v3){65536.37F, 65536.37F, 65536.37F}, point, 1 / (CELL * overlap->tolerance));
  const uint64_t key = (uint64_t)sc_clamp(at.x, 0, 1e6F) << 40 |
                       (uint64_t)sc_clamp(at.y, 0, 1e6F) << 20 | (uint64_t)sc_clamp(at.z, 0, 1e6F);
  return (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> (64 - HASH_BITS));
}

/* Walks rows parallel to the shortest edge. Returns how many steps that took. */
static size_t touch_triangle(const sc_overlap* overlap, sc_m3 corners) {
  for (int turns = 0; turns < 2; ++turns) {
    const float base = v3_distance2(corners.y, corners.z);
    if (base > sc_min(v3_distance2(corners.x, corners.y), v3_distance2(corners.x, corners.z)))
      corners = (sc_m3){corners.y, corners.z, corners.x};
  }
  const sc_v3 side = v3_sub(corners.y, corners.x);
  const sc_v3 base = v3_sub(corners.z, corners.y);
  const float step = CELL * overlap->tolerance;
  const float base_steps = v3_length(base) / step;
  const int rows = (int)(v3_length(side) / step) + 1;
  size_t steps = 0;
  for (int row = 0; row < rows; ++row) {
    const float along = ((float)row + 0.5F) / (float)rows;
    const int columns = (int)(along * base_steps) + 1;
    for (int column = 0; column < columns; ++column, ++steps) {
      const float across = along * ((float)column + 0.5F) / (float)columns;
      const uint32_t bit =
          cell_bit(overlap, v3_along(v3_along(corners.x, side, along), base, across));
      overlap->touched[bit / 64] |= (uint64_t)1 << bit % 64;
    }
  }
  return steps;
}

bool sc_overlap_begin(spincue_context* context, const sc_mesh_tree* tree, const sc_points* points,
                      float tolerance, sc_overlap* overlap) {
  *overlap = (sc_overlap){context->isa, tree, points, tolerance,
                          SC_ZEROS(&context->scratch, uint64_t, (1U << HASH_BITS) / 64)};
  if (!sc_ok(context)) return false;
  /* The bits only save time. Too many would hide real gaps by their collisions. */
  const size_t most_steps = (1U << HASH_BITS) / 12;
  for (size_t i = 0, steps = 0; i < tree->mesh->triangle_count && steps < most_steps; ++i)
    steps += touch_triangle(overlap, sc_mesh_triangle(tree->mesh, i));
  return true;
}

float sc_gap_at(const sc_overlap* overlap, sc_v3 point, float reach) {
  const uint32_t bit = cell_bit(overlap, point);
  if (overlap->touched[bit / 64] >> bit % 64 & 1) return 0;
  const float distance = sc_mesh_closest(overlap->tree, point, reach).distance;
  return distance < overlap->tolerance ? 0 : distance;
}

float sc_overlap_share(const sc_overlap* overlap, const sc_pose* pose, size_t count, float least) {
  count = sc_fewer(count, overlap->points->count);
  size_t off = 0;
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 point = sc_pose_apply(pose, sc_get(overlap->points->at, i));
    off += sc_gap_at(overlap, point, overlap->tolerance) > 0;
    if ((float)off > (1 - least) * (float)count) return 0;
  }
  return 1 - (float)off / (float)count;
}
