/* A surface's principal axes, and its box along them. */
#ifndef SC_MODEL_AXES_H
#define SC_MODEL_AXES_H

#include "model/surface.h"
#include "spatial/moments.h"

/* The turns of a cube, which lay one frame of axes on another in every way. */
enum { SC_AXIS_MATCHES = 24 };

typedef struct sc_axes {
  sc_m3 rows;           /* a rotation; the longest axis is first */
  sc_v3 middle, extent; /* of the box, along the rows */
} sc_axes;

/* A rotation whose rows are the eigenvectors, the largest first. */
sc_m3 sc_spread_axes(spincue_isa isa, sc_spread spread);

sc_axes sc_principal_axes(spincue_isa isa, const sc_surface* surface);

/* Lays the axes of `from` on those of `to`, about the origin. */
sc_m3 sc_match_axes(const sc_axes* to, const sc_axes* from, int match);

static inline sc_v3 sc_box_middle(const sc_axes* axes) {
  return m3_apply(m3_transpose(axes->rows), axes->middle);
}

#endif
