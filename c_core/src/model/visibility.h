/* Which dense points each training view sees, by a depth buffer of points. */
#ifndef SC_MODEL_VISIBILITY_H
#define SC_MODEL_VISIBILITY_H

#include "base/dispatch.h"
#include "model/dense.h"

/* Per point, a bit for each view that sees either side of it. From the scratch arena; null on
 * failure. */
uint64_t* sc_visible_views(spincue_context* context, const sc_dense* dense);

/* ---- Shared with the kernel ---- */

typedef struct sc_visibility_job {
  const sc_dense* dense;
  float radius, pixel;
  int width;
  uint64_t* buffers; /* per view, width * width of depth << 32 | point */
  uint64_t* views;
} sc_visibility_job;

/* Over views. */
SC_DECLARE_KERNEL(void, sc_visibility_draw, (void* job, size_t begin, size_t end, int worker));
/* Over points. */
SC_DECLARE_KERNEL(void, sc_visibility_test, (void* job, size_t begin, size_t end, int worker));

#endif
