#include "detail/wide_sighting.h"
#include "model/wide_nearest.h"

/* A measured point this close to the coarse surface may be the model's own, hiding another. */
static const float OWN_SURFACE = 0.006F;

SC_INLINE sc_wi in_view(const sc_pixels* pixels, sc_wide_projected at) {
  return (at.depth > 0) & (at.u >= 0) & (at.v >= 0) & (at.u <= (float)(pixels->width - 1)) &
         (at.v <= (float)(pixels->height - 1));
}

/* Where nothing was measured, nothing is known to hide the model or not to. */
void SC_KERNEL(sc_find_cover)(const sc_sighting* sighting, sc_cover* cover) {
  const sc_pixels* pixels = sighting->pixels;
  const sc_surface* fine = &sighting->model->fine;
  const sc_nearest* nearest = &sighting->model->nearest;
  const sc_pose back = sc_pose_inverse(&sighting->scene_from_model);
  const sc_vectors hiding = {cover->points[0], cover->points[1], cover->points[2]};
  const int view = SC_KERNEL(sc_nearest_view)(sighting->eye);
  const float tolerance = sc_on_tolerance(sighting) + OWN_SURFACE;
  const size_t count = sc_fewer(fine->points.count, (size_t)2 * SC_COVER_POINTS);
  sc_wf shown = {0};
  sc_wf hidden = {0};
  cover->count = cover->looked_at = 0;
  for (size_t i = 0; i < count && cover->count + SC_LANES <= SC_COVER_POINTS; i += SC_LANES) {
    const sc_wi live = wi_before(i, count);
    const sc_w3 point = w3_select(live, w3_get(fine->points.at, i), w3_all(0, 0, 0));
    const sc_w3 eye = towards_eye(sighting, point);
    const sc_wf cosine = w3_dot(w3_get(fine->points.normal, i), eye);
    const sc_wi exposed =
        live & (cosine > SC_LEAST_FACING) & seen_from(fine, (wi_lanes() + (int32_t)i) & live, view);
    const sc_wide_projected at = project_model_point(sighting, point);
    const sc_wi pixel = pixel_at(pixels, at);
    const sc_wi measured = exposed & (wf_gather(pixels->depth, pixel) < SC_NO_RETURN);
    const sc_w3 seen = w3_gather(pixels->at, pixel);
    const sc_w3 local = w3_select(measured, w3_move(&back, seen), point);
    const sc_wi before = measured & (w3_dot(w3_sub(local, point), eye) * cosine > tolerance);
    const sc_match match = nearest_match(nearest, local, nearest_entry(nearest, local), &eye);
    const sc_wi other = before & ~(match.found & (match.distance2 < sc_square(tolerance)));
    shown += wf_where(measured & ~before, cosine);
    hidden += wf_where(other | (exposed & ~in_view(pixels, at)), cosine);
    cover->looked_at += (size_t)wi_count(exposed);
    cover->count += w3_pack(hiding, cover->count, seen, wi_bits(other));
  }
  cover->visible = wf_sum(shown) / sc_max(wf_sum(shown + hidden), 1e-3F);
}
