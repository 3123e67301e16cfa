/* The screens that spare the search its unpromising steps. Each gives the log of how much more
 * often right cases look so than wrong ones. Lengths are in sizes. */
#ifndef SC_SCORE_SCREEN_H
#define SC_SCORE_SCREEN_H

#include "model/align.h"
#include "query/query.h"
#include "verify/coverage.h"

/* Of a cued coarse sample, from the region around it. `near` lists its partners. */
float sc_voter_odds(const sc_query* query, const sc_target* target, size_t voter,
                    const sc_near* near);

typedef struct sc_vote_evidence {
  sc_peak peak;
  sc_pose scene_from_model; /* nudged, and later aligned */
  float roughness;          /* at the voter */
  float area;               /* that each partner stands for */
  float partners;           /* edges included */
  float edges;              /* the length of those around the voter */
  float aligned_edges;      /* and of those that lie on creases, once it is aligned */
  sc_glance seen;           /* all 0 without pixels */
} sc_vote_evidence;

float sc_vote_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote);

/* Once the vote's pose and coverage are those of its alignment with `points` of the partners. */
float sc_rough_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote,
                    const sc_alignment* alignment, size_t points);

#endif
