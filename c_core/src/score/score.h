/* How likely a pose is to be right, from what was measured about it. Lengths are in sizes.
 * The first three give the log of how much more often right cases look so than wrong ones. */
#ifndef SC_SCORE_SCORE_H
#define SC_SCORE_SCORE_H

#include "model/align.h"
#include "score/misfit.h"
#include "verify/inspect.h"
#include "verify/outline.h"

/* Of a cued sample, from the region around it. `near` lists its partners. */
float sc_voter_odds(const sc_query* query, const sc_target* target, size_t sample,
                    const sc_near* near);

typedef struct sc_vote_evidence {
  sc_pose scene_from_model;
  float roughness; /* at the voter */
  float area;      /* that each partner stands for */
  float votes;
  float share;          /* of the partners that cast them */
  sc_coverage coverage; /* all 0 without a viewpoint */
  float edges;          /* the length of those around the voter */
  float aligned_edges;  /* and of those that lie on creases, once it is aligned */
} sc_vote_evidence;

float sc_vote_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote);

/* Once the vote's pose and coverage are those of its alignment with `points` of the partners. */
float sc_rough_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote,
                    const sc_alignment* alignment, size_t points);

typedef struct sc_evidence {
  sc_pose scene_from_model;
  float roughness; /* of the scan where it is flatter */
  sc_alignment alignment;
  float inliers; /* the weighted share of the points that were aligned */
  float matched; /* the weighted area of the scan on the model, wide planes aside */
  sc_inspected seen;
  sc_outline outline; /* all 0 without edges */
  sc_ground ground;
} sc_evidence;

/* Of a refined pose, from 0 to 1. */
float sc_score(const sc_query* query, const sc_target* target, const sc_evidence* evidence,
               sc_misfit* misfit);

#endif
