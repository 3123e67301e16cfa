#include "model/nearest.h"

/* Every point claims the cells this close; further out, a coarse subset is exact enough. */
constexpr float FINE_REACH = 0.04F;
constexpr float COARSE_SPACING = 0.04F;
/* Below this cosine two normals face opposite ways. */
constexpr float OPPOSED = -0.2F;

void sc_nearest_lay_out(sc_arena* arena, const sc_surface* surface, sc_nearest* nearest) {
  const sc_points points = surface->points;
  sc_v3 low = {0, 0, 0};
  sc_v3 high = {0, 0, 0};
  float radius2 = 0.01F;
  for (size_t i = 0; i < points.count; ++i) {
    const sc_v3 p = sc_get(points.at, i);
    low = (sc_v3){sc_min(low.x, p.x), sc_min(low.y, p.y), sc_min(low.z, p.z)};
    high = (sc_v3){sc_max(high.x, p.x), sc_max(high.y, p.y), sc_max(high.z, p.z)};
    radius2 = sc_max(radius2, v3_dot(p, p));
  }
  const sc_v3 margin = {SC_NEAREST_REACH, SC_NEAREST_REACH, SC_NEAREST_REACH};
  nearest->radius = sqrtf(radius2);
  nearest->corner = v3_sub(low, margin);
  const sc_v3 size = v3_scale(v3_sub(v3_add(high, margin), nearest->corner), 1 / SC_NEAREST_CELL);
  nearest->size[0] = (int32_t)size.x + 1;
  nearest->size[1] = (int32_t)size.y + 1;
  nearest->size[2] = (int32_t)size.z + 1;
  nearest->cells = SC_NEW(arena, uint32_t, sc_nearest_cell_count(nearest));
  nearest->packed = SC_NEW(arena, sc_packed_point, points.count);
  for (size_t i = 0; i < points.count && nearest->packed; ++i) {
    nearest->packed[i] =
        (sc_packed_point){sc_get(points.at, i), sc_pack_unit(sc_get(points.normal, i))};
  }
}

typedef struct fill_job {
  const sc_surface* surface;
  const sc_nearest* nearest;
  float* best; /* per cell: squared distance, in cells */
} fill_job;

/* Offers a point to the cells of one slice within `reach`, all in cells. */
static void offer(const fill_job* job, size_t slice, uint32_t point, float reach, bool opposed) {
  const sc_nearest* nearest = job->nearest;
  const sc_points* points = &job->surface->points;
  const float dz =
      (points->at.z[point] - nearest->corner.z) / SC_NEAREST_CELL - 0.5F - (float)slice;
  if (fabsf(dz) >= reach) return;
  const float x = (points->at.x[point] - nearest->corner.x) / SC_NEAREST_CELL - 0.5F;
  const float y = (points->at.y[point] - nearest->corner.y) / SC_NEAREST_CELL - 0.5F;
  const float span = sqrtf(reach * reach - dz * dz);
  const int first = (int)sc_max(x - span + 1, 0);
  const int last = (int)sc_min(x + span, (float)(nearest->size[0] - 1));
  const int last_row = (int)sc_min(y + span, (float)(nearest->size[1] - 1));
  for (int row = (int)sc_max(y - span + 1, 0); row <= last_row; ++row) {
    const size_t start =
        (slice * (size_t)nearest->size[1] + (size_t)row) * (size_t)nearest->size[0];
    const float off2 = dz * dz + sc_square((float)row - y);
    for (int column = first; column <= last; ++column) {
      const float distance2 = off2 + sc_square((float)column - x);
      if (distance2 >= job->best[start + column]) continue;
      uint32_t* cell = &nearest->cells[start + column];
      const uint32_t front = *cell & 0xFFFF;
      if (opposed && (front == SC_NO_POINT || v3_dot(sc_get(points->normal, front),
                                                     sc_get(points->normal, point)) > OPPOSED)) {
        continue;
      }
      *cell = opposed ? point << 16 | front : (uint32_t)SC_NO_POINT << 16 | point;
      job->best[start + column] = distance2;
    }
  }
}

static void fill_slices(void* data, size_t begin, size_t end, int) {
  const fill_job* job = data;
  const size_t area = (size_t)job->nearest->size[0] * (size_t)job->nearest->size[1];
  const size_t coarse = sc_surface_prefix(job->surface, COARSE_SPACING, 2048);
  for (size_t slice = begin; slice < end; ++slice) {
    memset(job->nearest->cells + slice * area, 0xFF, area * sizeof(uint32_t));
    for (int opposed = 0; opposed < 2; ++opposed) {
      for (size_t i = 0; i < area; ++i) job->best[slice * area + i] = INFINITY;
      for (uint32_t point = 0; point < job->surface->points.count; ++point) {
        const float reach = point < coarse && !opposed ? SC_NEAREST_REACH : FINE_REACH;
        offer(job, slice, point, reach / SC_NEAREST_CELL, opposed);
      }
    }
  }
}

bool sc_nearest_fill(spincue_context* context, const sc_surface* surface,
                     const sc_nearest* nearest) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  fill_job job = {surface, nearest,
                  SC_NEW(&context->scratch, float, sc_nearest_cell_count(nearest))};
  sc_parallel(context, (size_t)nearest->size[2], 1, fill_slices, &job);
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}
