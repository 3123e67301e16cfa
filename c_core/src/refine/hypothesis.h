/* A posed model, refined and scored on its own. */
#ifndef SC_REFINE_HYPOTHESIS_H
#define SC_REFINE_HYPOTHESIS_H

#include "detail/detail.h"
#include "query/query.h"
#include "score/misfit.h"

enum { SC_KEPT_INLIERS = 96 };

typedef struct sc_hypothesis {
  size_t target;
  int round; /* of the search that it came from */
  sc_pose scene_from_model;
  float score; /* 0 to 1 */
  sc_misfit misfit;
  float visible;       /* the share of its side towards the sensor that nothing hides */
  uint64_t id;         /* a tracker's, or 0 */
  float tolerance;     /* in sizes: scan points this close lie on it */
  float explained;     /* the area of the scan that lies on it, in the scene's local unit */
  size_t inlier_count; /* a spread of the points of that area */
  float inliers[3][SC_KEPT_INLIERS + SC_MAX_LANES];
  sc_detail detail;
} sc_hypothesis;

/* The share of one's inliers that lie on the other. */
float sc_share_on(const sc_query* query, const sc_hypothesis* own, const sc_hypothesis* other);

typedef enum sc_assessment {
  SC_AS_GIVEN,
  SC_REFINED,
  SC_SCREENED /* refined, and given no score if it then plainly does not fit */
} sc_assessment;

/* Sets everything from the target and the pose. */
void sc_assess(const sc_query* query, sc_assessment how, sc_hypothesis* hypothesis);
/* The same, and gives what the score was worked out from, unless that is 0. */
struct sc_evidence;
void sc_assess_with_evidence(const sc_query* query, sc_assessment how, sc_hypothesis* hypothesis,
                             struct sc_evidence* kept);

#endif
