#include "model/view.h"

#include "base/random.h"
#include "scene/orient.h"

/* In sizes: the views' noise runs from none to this standard deviation. */
constexpr float MOST_NOISE = 0.015F;
/* A layer serves models somewhat larger and smaller than its own size. */
constexpr float SIZE_SPREAD = 0.2F;

bool sc_view_scan(spincue_context* context, const sc_surface* surface, int view, sc_view* scan) {
  sc_arena* scratch = &context->scratch;
  const size_t most = surface->points.count;
  const sc_vectors points = sc_new_vectors(scratch, most);
  uint32_t* normals = SC_NEW(scratch, uint32_t, most);
  scan->scanned = SC_NEW(scratch, uint32_t, most);
  if (!sc_ok(context)) return false;

  const bool whole = view == SC_WHOLE_MODEL;
  uint64_t random = (uint64_t)view + 1;
  const sc_v3 direction = sc_view_direction(whole ? 0 : view);
  const float noise = whole ? 0 : MOST_NOISE * sc_random_unit(&random);
  const float size = whole ? 1 : 1 + SIZE_SPREAD * (2 * sc_random_unit(&random) - 1);
  const sc_v3 shift = v3_scale(direction, sc_random_unit(&random));
  scan->count = 0;
  for (uint32_t i = 0; i < most; ++i) {
    if (!whole && !(surface->views[i] >> view & 1)) continue;
    const float first = sc_random_unit(&random);
    const float error = 2.45F * noise * (first - sc_random_unit(&random));
    sc_set(points, scan->count,
           v3_along(v3_add(sc_get(surface->points.at, i), shift), direction, error));
    normals[scan->count] = sc_pack_unit(sc_get(surface->points.normal, i));
    scan->scanned[scan->count++] = i;
  }
  const sc_source source = {scan->count, .local = points,
                            .local_normals = whole ? normals : nullptr};
  sc_layer* layer = &scan->layer;
  return sc_level_resample(context, scratch, &source, size / SC_CELLS_PER_DIAMETER,
                           &layer->level) &&
         sc_layer_sample(context, scratch, true, layer) &&
         (whole || sc_orient_towards(context, &layer->tiles, v3_scale(direction, 100)));
}
