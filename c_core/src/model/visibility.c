#include "model/visibility.h"

#include "model/surface.h"

/* A pixel is this many spacings wide, so that the nearest layer nearly always has a point in it. */
constexpr float PIXEL_SPACINGS = 2.3F;
enum { MOST_WIDTH = 256 };

uint64_t* sc_visible_views(spincue_context* context, const sc_dense* dense) {
  const size_t count = dense->points.count;
  sc_visibility_job job = {.dense = dense, .radius = 1e-3F};
  for (size_t i = 0; i < count; ++i) {
    job.radius = sc_max(job.radius, v3_length(sc_get(dense->points.at, i)));
  }
  job.pixel = sc_max(PIXEL_SPACINGS * dense->spacing, 2 * job.radius / (MOST_WIDTH - 1));
  job.width = (int)(2 * job.radius / job.pixel) + 1;
  job.views = SC_ZEROS(&context->scratch, uint64_t, count);
  const sc_mark mark = sc_arena_mark(&context->scratch);
  job.buffers = SC_NEW(&context->scratch, uint64_t, (size_t)SC_VIEWS* job.width* job.width);
  sc_parallel(context, SC_VIEWS, 1, SC_PICK(context->isa, sc_visibility_draw), &job);
  sc_parallel(context, count, 8192, SC_PICK(context->isa, sc_visibility_test), &job);
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context) ? job.views : nullptr;
}
