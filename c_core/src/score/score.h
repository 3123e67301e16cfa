/* How likely a pose is to be right, from what was measured about it. Lengths are in sizes. */
#ifndef SC_SCORE_SCORE_H
#define SC_SCORE_SCORE_H

#include "model/align.h"
#include "score/features.h"
#include "score/misfit.h"
#include "verify/inspect.h"
#include "verify/outline.h"

typedef struct sc_evidence {
  sc_pose scene_from_model;
  float roughness; /* of the scan where it is flatter */
  sc_alignment alignment;
  float inliers; /* the weighted share of the points that were aligned */
  float matched; /* the weighted area of the scan on the model, wide planes aside */
  sc_inspected seen;
  sc_outline outline; /* all 0 without edges */
  sc_ground ground;
  float silhouette[SC_SILHOUETTE_FEATURES];
} sc_evidence;

/* A screen, as in screen.h. It needs only the alignment and the coverage. */
float sc_fit_odds(const sc_query* query, const sc_target* target, const sc_evidence* evidence);

/* Of a refined pose, from 0 to 1. */
float sc_score(const sc_query* query, const sc_target* target, const sc_evidence* evidence,
               sc_misfit* misfit);

#endif
