#include "model/sides.h"

/* A cosine. A face that is edge-on to a training view may face a sensor near that view. */
constexpr float LEAST_FACING = 0.05F;
enum { MOST_POINTS = 1536 };

/* Counts a view's points and, given room, lists them. */
static uint32_t list_side(const sc_surface* surface, int view, uint16_t* listed) {
  const sc_v3 direction = sc_view_direction(view);
  uint32_t count = 0;
  for (size_t i = 0; i < sc_fewer(surface->points.count, MOST_POINTS); ++i) {
    if (listed) listed[count] = (uint16_t)i;
    count += (surface->views[i] >> view & 1) &
             (v3_dot(sc_get(surface->points.normal, i), direction) > LEAST_FACING);
  }
  return count;
}

void sc_list_sides(sc_arena* arena, const sc_surface* surface, sc_sides* sides) {
  sides->start[0] = 0;
  for (int view = 0; view < SC_VIEWS; ++view)
    sides->start[view + 1] = sides->start[view] + list_side(surface, view, nullptr);
  sides->points = SC_NEW(arena, uint16_t, sides->start[SC_VIEWS] + 1);
  for (int view = 0; view < SC_VIEWS && sides->points; ++view)
    list_side(surface, view, sides->points + sides->start[view]);
}
