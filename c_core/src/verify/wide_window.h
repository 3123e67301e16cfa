/* The small depth image in which the kernels compare a posed model with the scan. */
#ifndef SC_VERIFY_WIDE_WINDOW_H
#define SC_VERIFY_WIDE_WINDOW_H

#include "base/wide_vec.h"
#include "verify/inspect.h"

enum {
  SIZE = 64,
  PAD = 4,       /* empty rows above and below */
  LOOK_AHEAD = 3 /* pixels past the border, clear of mixed returns */
};

/* A pinhole camera at the viewpoint that looks at the model's centre, with the model's long axis
 * along its rows. Lengths are in sizes. */
typedef struct window {
  sc_pose from_scene, from_model;
  float slopes[2]; /* of a pixel: a slender model has long ones */
  float* depth;    /* SIZE x SIZE along the axis, with rows of padding; marked as in sc_pixels */
} window;

SC_INLINE float pixel_side(const window* view, int axis) {
  return view->slopes[axis] * view->from_model.shift.z;
}
SC_INLINE float pixel_size(const window* view) {
  return sqrtf(pixel_side(view, 0) * pixel_side(view, 1));
}

/* The rays of the pixels from `index` on, with a z of 1. */
SC_INLINE sc_w3 window_rays(const window* view, size_t index) {
  const float middle = (SIZE - 1) / 2.0F;
  const size_t row = index / SIZE;
  return (sc_w3){(wf_from(wi_lanes() + (int32_t)(index % SIZE)) - middle) * view->slopes[0],
                 wf_all(((float)row - middle) * view->slopes[1]), wf_all(1)};
}

SC_INLINE sc_wi window_pixel(const window* view, sc_w3 point, sc_wi* inside) {
  const sc_wf scale = 1 / wf_max(point.z, wf_all(1e-3F));
  const sc_wf u = point.x * scale * (1 / view->slopes[0]) + SIZE / 2.0F;
  const sc_wf v = point.y * scale * (1 / view->slopes[1]) + SIZE / 2.0F;
  *inside = (u > 0) & (u < SIZE) & (v > 0) & (v < SIZE);
  return wi_from(wf_clamp(v, 0, SIZE - 1)) * SIZE + wi_from(wf_clamp(u, 0, SIZE - 1));
}

SC_INLINE sc_wf bend_at(const float* depth, ptrdiff_t step) {
  return wf_load(depth - step) + wf_load(depth + step) - 2 * wf_load(depth);
}

/* The ground in the window's frame. */
typedef struct slab {
  sc_w3 point, up;
  float half_thickness;
} slab;

SC_INLINE slab slab_of(const window* view, const sc_ground* ground, float tolerance) {
  return (slab){w3_of(sc_pose_apply(&view->from_model, ground->point)),
                w3_of(m3_apply(view->from_model.rotation, ground->up)),
                ground->found ? tolerance : 0};
}

SC_INLINE sc_wi in_slab(const slab* floor, sc_w3 point) {
  return wf_abs(w3_dot(w3_sub(point, floor->point), floor->up)) < floor->half_thickness;
}

/* The model under each pixel of the window. Only the masks are set where the scan does not lie on
 * it. */
typedef struct overlay {
  const int32_t* on; /* -1 or 0, with rows of padding */
  sc_vectors normals;
  float* depth;
  const int32_t* cut; /* as `on`: the scan has an edge there, perhaps finer than a pixel */
} overlay;

SC_DECLARE_KERNEL(sc_border, sc_measure_border,
                  (const window* view, const overlay* model, const sc_ground* ground,
                   float tolerance));
SC_DECLARE_KERNEL(sc_spill, sc_measure_spill,
                  (const window* view, const overlay* model, const sc_ground* ground,
                   float tolerance));

SC_DECLARE_KERNEL(void, sc_trace_profiles,
                  (const window* view, const overlay* model, const sc_inspection* inspection,
                   sc_profiles* profiles));

#endif
