/* What lies between the sensor and points of a posed model, from a kernel. */
#ifndef SC_DETAIL_WIDE_COVER_H
#define SC_DETAIL_WIDE_COVER_H

#include "detail/wide_sighting.h"
#include "model/wide_nearest.h"

/* A measured point this close to the coarse surface may be the model's own. */
constexpr float SC_OWN_SURFACE = 0.006F;

typedef struct sc_wide_cover {
  sc_wi measured;
  sc_wi before; /* the scan is in front of the point */
  sc_wi hidden; /* by something other than the model, or by the edge of the view */
  sc_w3 seen;   /* in the scene's frame */
} sc_wide_cover;

SC_INLINE sc_wi in_view(const sc_pixels* pixels, sc_wide_projected at) {
  return (at.depth > 0) & (at.u >= 0) & (at.v >= 0) & (at.u <= (float)(pixels->width - 1)) &
         (at.v <= (float)(pixels->height - 1));
}

SC_INLINE sc_wide_cover cover_at(const sc_sighting* sighting, sc_w3 point, sc_w3 normal,
                                 sc_wi live) {
  const sc_pixels* pixels = sighting->pixels;
  const sc_nearest* nearest = &sighting->model->nearest;
  const sc_pose back = sc_pose_inverse(&sighting->scene_from_model);
  const float tolerance = sc_on_tolerance(sighting) + SC_OWN_SURFACE;
  const sc_wide_projected at = project_model_point(sighting, point);
  const sc_wi pixel = pixel_at(pixels, at);
  sc_wide_cover cover = {.measured = live & (wf_gather(pixels->depth, pixel) < SC_NO_RETURN),
                         .seen = w3_gather(pixels->at, pixel)};
  const sc_w3 eye = towards_eye(sighting, point);
  const sc_w3 local = w3_select(cover.measured, w3_move(&back, cover.seen), point);
  const sc_match match = nearest_match(nearest, local, nearest_entry(nearest, local), &eye);
  const sc_wf height = w3_dot(w3_sub(local, point), normal);
  /* A sheet that lies flat on the model is as near to it as its own surface is. */
  const sc_wi own =
      match.found & (match.distance2 < sc_square(tolerance)) & (height > 2 * tolerance);
  cover.before = cover.measured & (height > sc_on_tolerance(sighting));
  cover.hidden = (cover.before & ~own) | (live & ~in_view(pixels, at));
  return cover;
}

#endif
