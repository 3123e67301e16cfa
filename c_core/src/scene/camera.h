/* How a sensor maps points of the scene's local frame to pixels, and back. Pixel centres have
 * whole coordinates. */
#ifndef SC_SCENE_CAMERA_H
#define SC_SCENE_CAMERA_H

#include "base/vec.h"

typedef enum sc_projection {
  SC_PINHOLE,  /* depth is along the optical axis */
  SC_PARALLEL, /* a line profiler; depth is along the rays, from a plane before the scan */
  SC_SPINNING  /* u follows azimuth and v elevation; depth is range */
} sc_projection;

/* A map of the plane: affine in its first three terms, and a lens's distortion in the others. */
enum { SC_AFFINE_TERMS = 3, SC_LENS_TERMS = 10 };
typedef struct sc_lens {
  float u[SC_LENS_TERMS], v[SC_LENS_TERMS];
} sc_lens;

/* Of floats or of wide floats. */
#define SC_LENS_AFFINE(c, x, y) ((c)[0] + (c)[1] * (x) + (c)[2] * (y))
#define SC_LENS_BEND(c, x, y, r2)                             \
  ((x) * ((c)[3] * (x) + (c)[4] * (y)) + (c)[5] * (y) * (y) + \
   (r2) * ((c)[6] * (x) + (c)[7] * (y) + (r2) * ((c)[8] * (x) + (c)[9] * (y))))

/* A point goes first to view coordinates (x, y): its tangents for a pinhole, its offsets for
 * parallel rays, its azimuth and elevation for a spinning scanner. */
typedef struct sc_camera {
  sc_projection projection;
  sc_v3 origin;
  sc_m3 basis;      /* its last row is the middle of the view; a scanner spins about the second */
  sc_lens to_pixel; /* from view coordinates */
  sc_lens to_view;  /* from pixel coordinates less `middle` */
  float middle[2];
  float pitch[2]; /* of a column and of a row, in view coordinates */
  bool distorted;
} sc_camera;

typedef struct sc_projected {
  float u, v, depth; /* depth is not positive behind the sensor */
} sc_projected;

/* The point at a depth is origin + depth * direction, so a pinhole's direction is longer than 1. */
typedef struct sc_ray {
  sc_v3 origin, direction;
} sc_ray;

/* The rotation whose last row is the unit vector `ahead`, and whose first is nearest `right`. */
static inline sc_m3 sc_view_basis(sc_v3 ahead, sc_v3 right) {
  const sc_v3 down = v3_cross(ahead, v3_unit(right));
  if (!(v3_length(down) > 1e-3F)) return m3_about(ahead);
  return (sc_m3){v3_cross(v3_unit(down), ahead), v3_unit(down), ahead};
}

/* In extents: how far before a scan the depths of parallel rays start. */
constexpr float SC_PARALLEL_STANDOFF = 4.0F;

/* Its lens is left to be filled in. */
static inline sc_camera sc_parallel_camera(sc_m3 basis, sc_v3 middle, float extent) {
  return (sc_camera){.projection = SC_PARALLEL,
                     .origin = v3_along(middle, basis.z, -SC_PARALLEL_STANDOFF * extent),
                     .basis = basis};
}

/* Sets the lens for pixels that are `pitch` apart, with the first at view coordinates (x, y). */
static inline void sc_camera_set_lattice(sc_camera* camera, float x, float y) {
  const float* pitch = camera->pitch;
  camera->to_pixel = (sc_lens){{-x / pitch[0], 1 / pitch[0], 0}, {-y / pitch[1], 0, 1 / pitch[1]}};
  camera->to_view = (sc_lens){{x, pitch[0], 0}, {y, 0, pitch[1]}};
  camera->middle[0] = camera->middle[1] = 0;
  camera->distorted = false;
}

static inline sc_projected sc_lens_apply(const sc_lens* lens, bool distorted, sc_projected at) {
  sc_projected to = {SC_LENS_AFFINE(lens->u, at.u, at.v), SC_LENS_AFFINE(lens->v, at.u, at.v),
                     at.depth};
  if (distorted) {
    const float r2 = at.u * at.u + at.v * at.v;
    to.u += SC_LENS_BEND(lens->u, at.u, at.v, r2);
    to.v += SC_LENS_BEND(lens->v, at.u, at.v, r2);
  }
  return to;
}

/* In view coordinates. */
static inline sc_projected sc_camera_view(const sc_camera* camera, sc_v3 point) {
  const sc_v3 p = m3_apply(camera->basis, v3_sub(point, camera->origin));
  if (camera->projection == SC_PARALLEL) return (sc_projected){p.x, p.y, p.z};
  if (camera->projection == SC_SPINNING) {
    return (sc_projected){atan2f(p.x, p.z), atan2f(p.y, hypotf(p.x, p.z)), v3_length(p)};
  }
  const float scale = 1 / sc_max(p.z, 1e-12F);
  return (sc_projected){p.x * scale, p.y * scale, p.z};
}

static inline sc_projected sc_camera_project(const sc_camera* camera, sc_v3 point) {
  return sc_lens_apply(&camera->to_pixel, camera->distorted, sc_camera_view(camera, point));
}

static inline sc_ray sc_camera_ray(const sc_camera* camera, float u, float v) {
  const sc_projected at =
      sc_lens_apply(&camera->to_view, camera->distorted,
                    (sc_projected){u - camera->middle[0], v - camera->middle[1], 0});
  const sc_m3 back = m3_transpose(camera->basis);
  if (camera->projection == SC_PARALLEL) {
    return (sc_ray){v3_add(camera->origin, m3_apply(back, (sc_v3){at.u, at.v, 0})),
                    camera->basis.z};
  }
  sc_v3 direction = {at.u, at.v, 1};
  if (camera->projection == SC_SPINNING) {
    direction = (sc_v3){sinf(at.u) * cosf(at.v), sinf(at.v), cosf(at.u) * cosf(at.v)};
  }
  return (sc_ray){camera->origin, m3_apply(back, direction)};
}

/* The unit vector from a point towards the sensor. */
static inline sc_v3 sc_camera_towards(const sc_camera* camera, sc_v3 point) {
  return camera->projection == SC_PARALLEL ? v3_scale(camera->basis.z, -1)
                                           : v3_unit(v3_sub(camera->origin, point));
}

/* The length of a step of 1 in view coordinates at a depth. */
static inline float sc_camera_spread(const sc_camera* camera, float depth) {
  return camera->projection == SC_PARALLEL ? 1 : depth;
}

/* The longer side of a pixel at a depth. */
static inline float sc_camera_footprint(const sc_camera* camera, float depth) {
  return sc_max(camera->pitch[0], camera->pitch[1]) * sc_camera_spread(camera, depth);
}

#endif
