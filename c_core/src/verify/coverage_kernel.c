#include "scene/wide_pixels.h"
#include "verify/coverage.h"

/* In sizes: less than this behind the scan is buried. */
static const float BURIED_DEPTH = 0.15F;
/* A sensor sees little at a cosine below the first, and the tolerance stops growing at the second.
 */
static const float LEAST_COSINE = 0.15F;
static const float STEEP_COSINE = 0.35F;

/* The nearest depth that is measured `step` pixels from a place, in any of four directions. */
SC_INLINE sc_wf nearest_beside(const sc_pixels* pixels, sc_wide_projected at, sc_wf step) {
  sc_wf nearest = wf_all(INFINITY);
  for (int side = 0; side < 4; ++side) {
    sc_wide_projected beside = at;
    *(side & 1 ? &beside.v : &beside.u) += side & 2 ? -step : step;
    nearest = wf_min(wf_gather(pixels->depth, pixel_at(pixels, beside)), nearest);
  }
  return nearest;
}

sc_coverage SC_KERNEL(sc_measure_coverage)(const sc_probe* probe, const sc_pose* scene_from_model) {
  const sc_surface* surface = probe->surface;
  const sc_pixels* pixels = probe->pixels;
  const float size = scene_from_model->scale;
  const sc_v3 towards = m3_apply(m3_transpose(scene_from_model->rotation),
                                 sc_camera_towards(&pixels->camera, scene_from_model->shift));
  const int view = SC_KERNEL(sc_nearest_view)(towards);
  const size_t count = sc_fewer(probe->points, surface->points.count);
  sc_wf total = {0}, fitting = {0}, pierced = {0}, grazed = {0}, buried = {0}, unseen = {0};
  sc_wf unknown = {0}, square = {0}, unseen_square = {0};
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wi live = wi_before(i, count);
    const sc_wi word = wi_gather(surface->views + i, (2 * wi_lanes() + view / 32) & live);
    const sc_w3 point = w3_move(scene_from_model, w3_get(surface->points.at, i));
    const sc_w3 aside = w3_sub(point, w3_of(probe->focus.centre));
    const sc_wf cosine = w3_dot(w3_of(towards), w3_get(surface->points.normal, i));
    const sc_wi facing = live & ((word >> view % 32 & 1) != 0) & (cosine > LEAST_COSINE) &
                         (w3_dot(aside, aside) < sc_square(probe->focus.radius));
    const sc_wf weight = wf_where(facing, cosine);
    const sc_wide_projected at = camera_project(&pixels->camera, point);
    const sc_wf behind = wf_gather(pixels->depth, pixel_at(pixels, at)) - at.depth;
    /* On a slant, depth changes across the pixel. */
    const sc_wf width = camera_footprint(&pixels->camera, at.depth);
    const sc_wf limit = (probe->tolerance * size + 0.8F * width * (1 - cosine * cosine)) /
                        wf_max(cosine, wf_all(STEEP_COSINE));
    sc_wi through = facing & (behind >= limit) & (behind < INFINITY);
    if (probe->leeway > 0 && wi_bits(through)) {
      const sc_wf step = wf_max(probe->leeway * size / width, wf_all(1));
      const sc_wi close = through & (nearest_beside(pixels, at, step) - at.depth < limit);
      grazed += wf_where(close, weight);
      through &= ~close;
    }
    total += weight;
    pierced += wf_where(through, weight);
    fitting += wf_where(wf_abs(behind) < limit, weight);
    buried += wf_where((behind <= -limit) & (behind > -limit - BURIED_DEPTH * size), weight);
    unseen += wf_where(behind == INFINITY, weight);
    unknown += wf_where(~(behind <= INFINITY), weight);
    const sc_wf squareness = (weight * weight) * (weight * weight) * (weight * weight);
    square += squareness;
    unseen_square += wf_where(behind == INFINITY, squareness);
  }
  const float share = 1 / sc_max(wf_sum(total), 1);
  return (sc_coverage){sc_surface_area(surface) * wf_sum(total) / (float)count,
                       wf_sum(fitting) * share,
                       wf_sum(pierced) * share,
                       wf_sum(grazed) * share,
                       wf_sum(buried) * share,
                       wf_sum(unseen) * share,
                       wf_sum(unknown) * share,
                       wf_sum(unseen_square) / sc_max(wf_sum(square), 1)};
}
