#include "detail/wide_cover.h"

/* In sizes, beyond the model's own ball: what is further off only stands in the line of sight. */
constexpr float NEAR = 0.3F;

/* Where nothing was measured, nothing is known to hide the model or not to. */
void SC_KERNEL(sc_find_cover)(const sc_sighting* sighting, sc_cover* cover) {
  SC_STACK_VECTORS(at, SC_COVER_POINTS);
  SC_STACK_VECTORS(normals, SC_COVER_POINTS);
  sc_points points = {0, at, normals};
  take_facing(sighting, SC_KERNEL(sc_nearest_view)(sighting->eye), 0,
              sighting->model->fine.points.count, SC_COVER_POINTS, &points);
  const sc_vectors hiding = {cover->points[0], cover->points[1], cover->points[2]};
  const float near2 =
      sc_square((sighting->model->nearest.radius + NEAR) * sighting->scene_from_model.scale);
  sc_wf shown = {};
  sc_wf hidden = {};
  cover->count = 0;
  for (size_t i = 0; i < points.count; i += SC_LANES) {
    const sc_w3 point = w3_get(at, i);
    const sc_wf cosine = w3_dot(w3_get(normals, i), towards_eye(sighting, point));
    const sc_wide_cover found =
        cover_at(sighting, point, w3_get(normals, i), wi_before(i, points.count));
    const sc_w3 away = w3_sub(found.seen, w3_of(sighting->scene_from_model.shift));
    shown += wf_where(found.measured & ~found.before, cosine);
    hidden += wf_where(found.hidden, cosine);
    cover->count += w3_pack(hiding, cover->count, found.seen,
                            wi_bits(found.hidden & found.measured & (w3_dot(away, away) < near2)));
  }
  cover->looked_at = points.count;
  cover->visible = wf_sum(shown) / sc_max(wf_sum(shown + hidden), 1e-3F);
}
