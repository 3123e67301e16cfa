/* Looking up the scan at points of a posed model, from a kernel. */
#ifndef SC_DETAIL_WIDE_SIGHTING_H
#define SC_DETAIL_WIDE_SIGHTING_H

#include "detail/sighting.h"
#include "scene/wide_pixels.h"

/* A face at a steeper slant than this cosine is measured too badly to judge by. */
constexpr float SC_LEAST_FACING = 0.3F;

/* About half way to the table under a sheet that is five times the noise. */
constexpr float SC_RIM_DEVIATIONS = 2.7F;

/* Room on the stack for so many vectors. */
#define SC_STACK_VECTORS(name, most)                 \
  float name##_store[3][(most) + SC_MAX_LANES] = {}; \
  const sc_vectors name = {name##_store[0], name##_store[1], name##_store[2]}

SC_INLINE sc_w3 w3_along(sc_w3 from, sc_w3 direction, sc_wf distance) {
  return w3_add(from, w3_scale(direction, distance));
}

SC_INLINE sc_w3 towards_eye(const sc_sighting* sighting, sc_w3 point) {
  const sc_w3 way = w3_sub(w3_of(sighting->eye), point);
  return w3_scale(way, 1 / wf_sqrt(w3_dot(way, way)));
}

SC_INLINE sc_wide_projected project_model_point(const sc_sighting* sighting, sc_w3 point) {
  return camera_project(&sighting->pixels->camera, w3_move(&sighting->scene_from_model, point));
}

/* How far the scan lies above a point's tangent plane, on the ray through the point. NaN where
 * nothing was measured. */
SC_INLINE sc_wf scan_height(const sc_sighting* sighting, sc_w3 point, sc_w3 normal) {
  const sc_pixels* pixels = sighting->pixels;
  const sc_wide_projected at = project_model_point(sighting, point);
  const sc_wf depth = wf_gather(pixels->depth, pixel_at(pixels, at));
  const sc_wf range = pixels->camera.projection == SC_PARALLEL
                          ? wf_all(v3_length(sighting->eye) * sighting->scene_from_model.scale)
                          : at.depth;
  const sc_wf height =
      (at.depth - depth) / range * w3_dot(normal, w3_sub(w3_of(sighting->eye), point));
  return wf_select(depth < SC_NO_RETURN, height, wf_all(NAN));
}

/* For scan_height. A pixel's middle is off the ray, and so off the point on a slanted face. */
SC_INLINE sc_wf height_tolerance(const sc_sighting* sighting, sc_wf cosine) {
  const float off_ray = (sighting->pixels->resampled ? 1.0F : 0.6F) * sighting->pixel;
  return sc_on_tolerance(sighting) + off_ray * wf_sqrt(wf_max(1 - cosine * cosine, wf_all(0)));
}

/* Whether a training view sees each of these fine points. */
SC_INLINE sc_wi seen_from(const sc_surface* fine, sc_wi index, int view) {
  return (wi_gather(fine->views, 2 * index + view / 32) >> view % 32 & 1) != 0;
}

SC_INLINE sc_wi faces_eye(const sc_sighting* sighting, sc_w3 point, sc_w3 normal) {
  const sc_w3 way = w3_sub(w3_of(sighting->eye), point);
  const sc_wf along = w3_dot(way, normal);
  return along * wf_abs(along) > sc_square(SC_LEAST_FACING) * w3_dot(way, way);
}

enum { SC_ANY_VIEW = -1 };

/* Copies fine points from `next` on that face the sensor, until `to` has about `most` or `end` is
 * reached. With a training view, only those that it sees. Returns where it stopped. */
SC_INLINE size_t take_facing(const sc_sighting* sighting, int view, size_t next, size_t end,
                             size_t most, sc_points* to) {
  const sc_surface* fine = &sighting->model->fine;
  const sc_points* from = &fine->points;
  to->count = 0;
  for (; next < end && to->count + SC_LANES <= most; next += SC_LANES) {
    const sc_w3 point = w3_get(from->at, next);
    const sc_w3 normal = w3_get(from->normal, next);
    sc_wi live = wi_before(next, end);
    if (view != SC_ANY_VIEW) live &= seen_from(fine, (wi_lanes() + (int32_t)next) & live, view);
    const unsigned facing = wi_bits(live & faces_eye(sighting, point, normal));
    w3_pack(to->normal, to->count, normal, facing);
    to->count += w3_pack(to->at, to->count, point, facing);
  }
  return next;
}

enum { SC_RIMS_IN_VIEW = 512 };

typedef struct sc_rim_list {
  size_t count;
  float length; /* that each stands for */
  int32_t index[SC_RIMS_IN_VIEW + SC_MAX_LANES];
} sc_rim_list;

/* Up to about `most` rims whose faces are towards the sensor. */
SC_INLINE void list_facing_rims(const sc_sighting* sighting, size_t most, sc_rim_list* list) {
  const sc_points* all = &sighting->model->rims.points;
  size_t next = 0;
  for (list->count = 0; next < all->count && list->count + SC_LANES <= most; next += SC_LANES) {
    const sc_wi facing = faces_eye(sighting, w3_get(all->at, next), w3_get(all->normal, next));
    list->count += wi_pack(list->index + list->count, wi_lanes() + (int32_t)next,
                           wi_bits(wi_before(next, all->count) & facing));
  }
  wi_store(list->index + list->count, wi_all(0));
  list->length = sighting->model->rims.length / sc_max((float)sc_fewer(next, all->count), 1);
}

typedef struct sc_wide_rim {
  sc_w3 at, normal, outward;
  sc_w3 scene_at, scene_normal; /* the normal is scaled to give heights in sizes */
  sc_wf tolerance;
  sc_wf lag; /* a side wall that is in view leaves the face's plane only this far past the rim */
} sc_wide_rim;

SC_INLINE sc_wide_rim load_rim(const sc_sighting* sighting, sc_wi index) {
  const sc_rims* rims = &sighting->model->rims;
  sc_wide_rim rim = {.at = w3_gather(rims->points.at, index),
                     .normal = w3_gather(rims->points.normal, index),
                     .outward = w3_gather(rims->outward, index)};
  const sc_pose* pose = &sighting->scene_from_model;
  rim.scene_at = w3_move(pose, rim.at);
  rim.scene_normal = w3_scale(w3_turn(&pose->rotation, rim.normal), wf_all(1 / pose->scale));
  const sc_w3 eye = towards_eye(sighting, rim.at);
  const sc_wf cosine = wf_max(w3_dot(eye, rim.normal), wf_all(SC_LEAST_FACING));
  rim.tolerance = SC_RIM_DEVIATIONS * sighting->deviation + 0.0005F +
                  0.15F * sighting->pixel * wf_sqrt(wf_max(1 - cosine * cosine, wf_all(0)));
  rim.lag = rim.tolerance * wf_max(w3_dot(eye, rim.outward), wf_all(0)) / cosine;
  return rim;
}

/* Of the measured point itself, which a thin sheet's edge needs. NaN where there is none. */
SC_INLINE sc_wf height_past_rim(const sc_sighting* sighting, const sc_wide_rim* rim, sc_wf past) {
  const sc_pixels* pixels = sighting->pixels;
  const sc_wide_projected at = project_model_point(sighting, w3_along(rim->at, rim->outward, past));
  const sc_wi pixel = pixel_at(pixels, at);
  const sc_wf depth = wf_gather(pixels->depth, pixel);
  sc_w3 measured;
  if (pixels->resampled) {
    measured = w3_gather(pixels->at, pixel);
  } else {
    const sc_wide_ray ray =
        camera_ray(&pixels->camera, wf_from(wi_from(wf_clamp(at.u + 0.5F, 0, 1e6F))),
                   wf_from(wi_from(wf_clamp(at.v + 0.5F, 0, 1e6F))));
    measured = w3_along(ray.origin, ray.direction, depth);
  }
  const sc_wf height = w3_dot(w3_sub(measured, rim->scene_at), rim->scene_normal);
  return wf_select(depth < SC_NO_RETURN, height, wf_all(NAN));
}

SC_INLINE float wi_count(sc_wi mask) { return (float)__builtin_popcount(wi_bits(mask)); }

#endif
