/* Rounds of voting, refinement and verification. What one round explains, the next leaves out. */
#ifndef SC_SEARCH_SEARCH_H
#define SC_SEARCH_SEARCH_H

#include "refine/hypothesis.h"

typedef struct sc_findings {
  size_t count;
  sc_hypothesis* hypotheses; /* every one that scored enough */
  uint8_t* accepted;
  float* best_scores; /* per target */
} sc_findings;

/* `bar` is the cue's threshold, in log-odds. */
bool sc_search(const sc_hunt* hunt, float bar, float min_score, sc_findings* findings);

/* Called with a batch of the indices of points that lie on a hypothesis. */
typedef void (*sc_claim)(void* job, const uint32_t* points, size_t count);

/* Finds the points within `reach` diameters of a hypothesis. `start` has each cell's first point.
 */
void sc_claim_points(const sc_hunt* hunt, const sc_target* target, const sc_pose* scene_from_model,
                     float reach, const sc_grid* grid, const uint32_t* start, sc_vectors points,
                     sc_claim claim, void* job);

#endif
