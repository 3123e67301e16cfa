#include "detail/wide_cover.h"

/* Where nothing was measured, nothing is known to hide the model or not to. */
void SC_KERNEL(sc_find_cover)(const sc_sighting* sighting, sc_cover* cover) {
  SC_STACK_VECTORS(at, SC_COVER_POINTS);
  SC_STACK_VECTORS(normals, SC_COVER_POINTS);
  sc_points points = {0, at, normals};
  take_facing(sighting, SC_KERNEL(sc_nearest_view)(sighting->eye), 0,
              sighting->model->fine.points.count, SC_COVER_POINTS, &points);
  const sc_vectors hiding = {cover->points[0], cover->points[1], cover->points[2]};
  sc_wf shown = {0};
  sc_wf hidden = {0};
  cover->count = 0;
  for (size_t i = 0; i < points.count; i += SC_LANES) {
    const sc_w3 point = w3_get(at, i);
    const sc_wf cosine = w3_dot(w3_get(normals, i), towards_eye(sighting, point));
    const sc_wide_cover found = cover_at(sighting, point, cosine, wi_before(i, points.count));
    shown += wf_where(found.measured & ~found.before, cosine);
    hidden += wf_where(found.hidden, cosine);
    cover->count +=
        w3_pack(hiding, cover->count, found.seen, wi_bits(found.hidden & found.measured));
  }
  cover->looked_at = points.count;
  cover->visible = wf_sum(shown) / sc_max(wf_sum(shown + hidden), 1e-3F);
}
