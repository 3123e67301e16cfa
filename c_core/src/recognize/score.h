/* How likely a pose is to be right, from what was measured about it. The weights are logistic
 * regressions; docs/method.md says on what. */
#ifndef SC_RECOGNIZE_SCORE_H
#define SC_RECOGNIZE_SCORE_H

#include "model/align.h"
#include "recognize/inspect.h"

/* Lengths are in diameters. */
typedef struct sc_evidence {
  bool has_viewpoint;
  float noise;
  sc_alignment alignment;
  float matched; /* the weighted area of the scan on the model, wide planes aside */
  sc_coverage coverage;
  sc_border border;
  sc_ground ground;
} sc_evidence;

/* Log-odds that a vote leads to a right pose. `voted` is the area of the partners that cast it. */
float sc_vote_odds(const sc_coverage* glance, float voted);

/* Log-odds that a roughly aligned pose is right. `matched` is the area of its support. */
float sc_rough_odds(const sc_coverage* glance, const sc_alignment* alignment, float matched);

/* Of a refined pose, from 0 to 1. */
float sc_score(const sc_evidence* evidence);

#endif
