/* How likely a hypothesis is to be right, from what was measured about it. */
#ifndef SC_RECOGNIZE_SCORE_H
#define SC_RECOGNIZE_SCORE_H

#include "model/align.h"
#include "recognize/inspect.h"

/* Lengths are in diameters. */
typedef struct sc_evidence {
  bool has_viewpoint;
  float noise, tolerance;
  sc_alignment alignment;
  float closeness; /* the mean weight of the scan's points near the model */
  float matched;   /* the area of those, weighted, wide planes aside */
  float voxels;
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
