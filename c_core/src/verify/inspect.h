/* A posed model against what the sensor saw. */
#ifndef SC_VERIFY_INSPECT_H
#define SC_VERIFY_INSPECT_H

#include "score/features.h"
#include "verify/coverage.h"
#include "verify/ground.h"

/* What the scan does where it leaves the model, in shares of that border's length. */
typedef struct sc_border {
  float length;  /* in sizes */
  float falls;   /* away from the sensor: the model's outline is a depth edge */
  float ends;    /* no return */
  float rises;   /* towards the sensor: something is in front */
  float stands;  /* onto the ground */
  float bends;   /* a crease against something else */
  float runs_on; /* in the same plane: the model is a piece of some larger surface */
} sc_border;

/* Scan that is reached from the matched pixels but is off the model, in shares of their area. */
typedef struct sc_overflow {
  float fringe; /* within two pixels, where a sensor's mixed returns are too */
  float beyond;
} sc_overflow;

/* How much of the same body the model leaves unexplained. The ground does not count. */
typedef struct sc_spill {
  float matched;      /* as the sensor sees it, in square sizes */
  sc_overflow joined; /* with no step in depth on the way */
  sc_overflow convex; /* nor an inward crease, such as touching objects make */
} sc_spill;

/* A blob fits many things, so a match says more if the scan's bumps and dents are the model's. This
 * compares their second differences in depth, which a sensor's smooth errors hardly change. */
typedef struct sc_likeness {
  float correlation;
  float shared; /* the covariance, in square sizes; not below 0 */
} sc_likeness;

enum { SC_LIKENESS_SCALES = 3 };

typedef struct sc_inspected {
  sc_coverage coverage;
  sc_border border;
  sc_spill spill;
  sc_likeness likeness[SC_LIKENESS_SCALES]; /* finest first */
} sc_inspected;

typedef struct sc_inspection {
  const sc_pixels* pixels; /* null for a scan without any */
  const sc_target* target;
  sc_pose scene_from_model;
  sc_v3 viewpoint; /* the sensor's or, for a scan without one, a place that faces the match */
  float tolerance; /* in sizes */
  sc_ground ground;
  sc_coverage coverage;   /* in those pixels */
  const sc_points* edges; /* of the scan, near the model; may be null */
} sc_inspection;

SC_DECLARE_KERNEL(sc_inspected, sc_inspect,
                  (const sc_inspection* inspection, sc_profiles* profiles));

#endif
