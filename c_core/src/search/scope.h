/* Where a search votes from, and which of its finds are wanted. The rest of the scan is still
 * there to pair with, and to hide and support parts. */
#ifndef SC_SEARCH_SCOPE_H
#define SC_SEARCH_SCOPE_H

#include "base/motion.h"
#include "refine/hypothesis.h"
#include "spatial/cell_set.h"

/* What an earlier search has covered. */
typedef struct sc_searched {
  const sc_cell_set* layers; /* per layer, its samples; null if there was no such search */
  sc_pose earlier_from_scene;
  size_t turn; /* picks the few samples that vote all the same */
} sc_searched;

typedef struct sc_scope {
  const sc_query* query;
  sc_motion base_from_scene, scene_from_base;
  const double* box; /* in the base's frame; null for none */
  sc_cell_set mask;  /* without keys for none */

  sc_searched searched;
  /* Poses whose part may be a little way off. Their surroundings vote even if searched before. */
  const sc_hypothesis* doubts;
  size_t doubt_count;
  bool only_doubts;
} sc_scope;

/* A scope of the whole scan. Fails the call if the matrix or the box, which may be null, is bad.
 * The query need not have begun. */
bool sc_scope_begin(spincue_context* context, const sc_query* query,
                    const double base_from_scene[16], const double* box, sc_scope* scope);
/* Limits it to the scene's points with a nonzero item. */
bool sc_scope_mask(sc_scope* scope, const uint8_t* mask, size_t points);

/* Whether a part within `reach` of this point could be wanted. */
bool sc_scope_reaches(const sc_scope* scope, sc_v3 point, float reach);
/* Whether a target should vote from this point, which is the `index`th of its kind. */
bool sc_scope_votes_from(const sc_scope* scope, size_t target, sc_v3 point, size_t index);
bool sc_scope_wants(const sc_scope* scope, const sc_hypothesis* found);

static inline bool sc_scope_is_whole(const sc_scope* scope) {
  return !scope->box && !scope->mask.keys && !scope->searched.layers && !scope->only_doubts;
}

/* An instance's pose, which is in the base's frame, in the search's own. */
sc_pose sc_scope_local_pose(const sc_scope* scope, spincue_instance instance);
/* The other way: the model, the pose, the score and the id. */
spincue_instance sc_scope_instance(const sc_scope* scope, const sc_hypothesis* found);

#endif
