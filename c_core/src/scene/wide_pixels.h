/* camera.h and pixels.h, across the lanes of a kernel. */
#ifndef SC_SCENE_WIDE_PIXELS_H
#define SC_SCENE_WIDE_PIXELS_H

#include "base/wide_vec.h"
#include "scene/pixels.h"

typedef struct sc_wide_projected {
  sc_wf u, v, depth;
} sc_wide_projected;

typedef struct sc_wide_ray {
  sc_w3 origin, direction;
} sc_wide_ray;

/* Good to 1e-5 (Abramowitz and Stegun, 4.4.47). */
SC_INLINE sc_wf wf_azimuth(sc_wf across, sc_wf ahead) {
  const sc_wf a = wf_abs(across);
  const sc_wf b = wf_abs(ahead);
  const sc_wf t = wf_min(a, b) / wf_max(wf_max(a, b), wf_all(1e-30F));
  const sc_wf s = t * t;
  sc_wf angle =
      t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  angle = wf_select(a > b, SC_PI / 2 - angle, angle);
  return wf_flip(wf_select(ahead < 0, SC_PI - angle, angle), across);
}

/* From -3 pi / 2 to 3 pi / 2, good to 4e-6. */
SC_INLINE sc_wf wf_sine(sc_wf angle) {
  const sc_wf t = wf_flip(wf_min(wf_abs(angle), SC_PI - wf_abs(angle)), angle);
  const sc_wf s = t * t;
  return t * (1 + s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880)))));
}

SC_INLINE sc_wide_projected lens_apply(const sc_lens* lens, bool distorted, sc_wide_projected at) {
  sc_wide_projected to = {SC_LENS_AFFINE(lens->u, at.u, at.v), SC_LENS_AFFINE(lens->v, at.u, at.v),
                          at.depth};
  if (distorted) {
    const sc_wf r2 = at.u * at.u + at.v * at.v;
    to.u += SC_LENS_BEND(lens->u, at.u, at.v, r2);
    to.v += SC_LENS_BEND(lens->v, at.u, at.v, r2);
  }
  return to;
}

/* Of a point in the camera's own frame. */
SC_INLINE sc_wide_projected view_of(const sc_camera* camera, sc_w3 p) {
  if (camera->projection == SC_PARALLEL) return (sc_wide_projected){p.x, p.y, p.z};
  if (camera->projection == SC_SPINNING) {
    return (sc_wide_projected){wf_azimuth(p.x, p.z),
                               wf_azimuth(p.y, wf_sqrt(p.x * p.x + p.z * p.z)),
                               wf_sqrt(w3_dot(p, p))};
  }
  const sc_wf scale = 1 / wf_max(p.z, wf_all(1e-12F));
  return (sc_wide_projected){p.x * scale, p.y * scale, p.z};
}

SC_INLINE sc_wide_projected project_own(const sc_camera* camera, sc_w3 point) {
  return lens_apply(&camera->to_pixel, camera->distorted, view_of(camera, point));
}

SC_INLINE sc_wide_projected camera_project(const sc_camera* camera, sc_w3 point) {
  return project_own(camera, w3_turn(&camera->basis, w3_sub(point, w3_of(camera->origin))));
}

/* Carries a pose on from the scene into the camera's own frame. */
SC_INLINE sc_pose camera_after(const sc_camera* camera, const sc_pose* pose) {
  return (sc_pose){m3_multiply(camera->basis, pose->rotation),
                   m3_apply(camera->basis, v3_sub(pose->shift, camera->origin)), pose->scale};
}

SC_INLINE sc_wide_ray camera_ray(const sc_camera* camera, sc_wf u, sc_wf v) {
  const sc_wide_projected at =
      lens_apply(&camera->to_view, camera->distorted,
                 (sc_wide_projected){u - camera->middle[0], v - camera->middle[1], u});
  const sc_m3 back = m3_transpose(camera->basis);
  const sc_w3 origin = w3_of(camera->origin);
  if (camera->projection == SC_PARALLEL) {
    return (sc_wide_ray){w3_add(origin, w3_turn(&back, (sc_w3){at.u, at.v, wf_all(0)})),
                         w3_of(camera->basis.z)};
  }
  sc_w3 direction = {at.u, at.v, wf_all(1)};
  if (camera->projection == SC_SPINNING) {
    const sc_wf level = wf_sine(SC_PI / 2 - wf_abs(at.v));
    direction =
        (sc_w3){wf_sine(at.u) * level, wf_sine(at.v), wf_sine(SC_PI / 2 - wf_abs(at.u)) * level};
  }
  return (sc_wide_ray){origin, w3_turn(&back, direction)};
}

SC_INLINE sc_wf camera_spread(const sc_camera* camera, sc_wf depth) {
  return camera->projection == SC_PARALLEL ? wf_all(1) : depth;
}

SC_INLINE sc_wf camera_footprint(const sc_camera* camera, sc_wf depth) {
  return sc_max(camera->pitch[0], camera->pitch[1]) * camera_spread(camera, depth);
}

SC_INLINE sc_wi pixel_at(const sc_pixels* pixels, sc_wide_projected at) {
  return (at.depth > 0) &
         (wi_from(wf_clamp(at.v + 0.5F, 0, (float)(pixels->height - 1))) * pixels->width +
          wi_from(wf_clamp(at.u + 0.5F, 0, (float)(pixels->width - 1))));
}

/* The pixel `step` pixels from a place, in one of four directions. */
SC_INLINE sc_wi pixel_beside(const sc_pixels* pixels, sc_wide_projected at, int way, sc_wf step) {
  *(way & 1 ? &at.v : &at.u) += way & 2 ? -step : step;
  return pixel_at(pixels, at);
}

SC_INLINE sc_wf pixels_noise(const sc_pixels* pixels, sc_wf depth) {
  const float growing = pixels->noise * pixels->noise_growth;
  return (pixels->noise - growing) + growing / sc_square(pixels->usual_depth) * depth * depth;
}

#endif
