/* How the points of a posed model that face the sensor lie against the scan. */
#ifndef SC_VERIFY_COVERAGE_H
#define SC_VERIFY_COVERAGE_H

#include "model/model.h"
#include "scene/pixels.h"
#include "spatial/tiles.h"

/* In shares of that surface's projected area. */
typedef struct sc_coverage {
  float area;          /* projected, in square sizes */
  float fitting;       /* the scan is there */
  float pierced;       /* the sensor saw through it */
  float grazed;        /* likewise, but only right beside something that it did not see through */
  float buried;        /* just behind the scan, as if inside some other object */
  float unseen;        /* no return */
  float unknown;       /* out of view, or on pixels that cannot be trusted */
  float unseen_square; /* no return, of the part that is square to the sensor: even shiny metal
                          gives one there */
} sc_coverage;

typedef struct sc_probe {
  const sc_pixels* pixels;
  const spincue_model* model;
  size_t points;   /* how many of those that face the sensor to try */
  float tolerance; /* in sizes */
  float leeway;    /* in sizes: how far aside a grazed point may find the scan; 0 for none */
  sc_ball focus;   /* of the scene: points outside it do not count */
} sc_probe;

#define SC_EVERYWHERE ((sc_ball){{0, 0, 0}, INFINITY})
/* Enough to tell a promising pose from a hopeless one, and to score a refined one. */
enum { SC_FEW_PROBES = 64, SC_MANY_PROBES = 640 };

/* For a refined pose. The leeway is about what a sensor fattens or erodes an outline by. */
static inline sc_probe sc_full_probe(const sc_pixels* pixels, const spincue_model* model,
                                     float tolerance) {
  return (sc_probe){pixels, model, SC_MANY_PROBES, tolerance, 0.02F, SC_EVERYWHERE};
}

SC_DECLARE_KERNEL(sc_coverage, sc_measure_coverage,
                  (const sc_probe* probe, const sc_pose* scene_from_model));

typedef struct sc_glance {
  float support; /* the probes' mean weight in the first step, from 0 to 1 */
  sc_coverage coverage;
} sc_glance;

/* Nudges a raw vote by two steps of projective ICP (Blais and Levine 1995), and then measures its
 * coverage. That needs none of the model's tables, and so costs far less than sc_align. */
SC_DECLARE_KERNEL(sc_glance, sc_glance_at, (const sc_probe* probe, sc_pose* scene_from_model));

#endif
