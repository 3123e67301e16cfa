/* A model's outer surface: the one thing that everything else in a model is derived from. */
#ifndef SC_MODEL_SURFACE_H
#define SC_MODEL_SURFACE_H

#include "base/dispatch.h"
#include "model/dense.h"

enum { SC_VIEWS = 64, SC_LEAST_SURFACE_POINTS = 16, SC_MOST_SURFACE_POINTS = 32768 };

/* The longest that a model is, in its own size. */
constexpr float SC_MOST_DIAMETER = 5.0F;

/* Lengths are about the surface's centroid, and in the model's size. That is its diameter, unless
 * it is slender: then it is the diameter of a compact part with as much surface, so that the
 * search's lengths follow its thickness. */
typedef struct sc_surface {
  sc_points points; /* outward normals; any leading part is spread evenly over the whole */
  uint64_t* views;  /* per point, a bit for each training view that sees it */
  float spacing;
  float diameter; /* 1 or more */
  bool closed;
} sc_surface;

/* From the model towards the camera of a training view. */
static inline sc_v3 sc_view_direction(int view) { return v3_on_sphere(view, SC_VIEWS); }

/* The training view that is nearest to a direction of any length. */
SC_DECLARE_KERNEL(int, sc_nearest_view, (sc_v3 direction));

/* Of the whole surface, in square sizes. */
static inline float sc_surface_area(const sc_surface* surface) {
  return (float)surface->points.count * sc_square(surface->spacing) / 1.3F;
}

/* How many leading points cover the surface at about this spacing, at most `most`. */
static inline size_t sc_surface_prefix(const sc_surface* surface, float spacing, size_t most) {
  const float wanted = sc_clamp(sc_surface_area(surface) / sc_square(spacing), 32, (float)most);
  return sc_fewer((size_t)wanted, surface->points.count);
}

/* Extracts the surface of a mesh, or of a cloud if there are no triangles. Its arrays come from
 * `arena`. `frame` gets the centroid and the size. `fine` may be null; it gets exact points of a
 * mesh, or else the same surface. */
bool sc_surface_extract(spincue_context* context, sc_arena* arena, const spincue_cloud* vertices,
                        const uint32_t* triangles, size_t triangle_count, sc_surface* surface,
                        sc_surface* fine, sc_frame* frame);
/* The same from dense points. `viewpoint` may tell which side of a partial scan is real. */
bool sc_surface_of(spincue_context* context, sc_arena* arena, const sc_dense* dense,
                   const double viewpoint[3], sc_surface* surface, sc_surface* fine,
                   sc_frame* frame);

#endif
