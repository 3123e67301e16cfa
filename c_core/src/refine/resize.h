/* Whether a find is the right shape but the wrong size, which a rough scan's pixels cannot tell. */
#ifndef SC_REFINE_RESIZE_H
#define SC_REFINE_RESIZE_H

#include "refine/hypothesis.h"

sc_resizing sc_try_other_sizes(const sc_query* query, const sc_hypothesis* hypothesis);

/* The mean over a target's measured hypotheses. All zero if they are too few to speak for it. */
sc_resizing sc_shared_resizing(const sc_hypothesis* hypotheses, size_t count, size_t target);

/* True if another size fits far better, or fits most of the model's instances better and this one
 * too. */
bool sc_is_other_size(const sc_detail* detail, sc_resizing shared);

#endif
