/* Whether a find is the right shape but the wrong size, which a rough scan's pixels cannot tell. */
#ifndef SC_REFINE_RESIZE_H
#define SC_REFINE_RESIZE_H

#include "refine/hypothesis.h"

/* True if the scan fits far better to the model made larger or smaller than a sensor could. */
bool sc_is_other_size(const sc_query* query, const sc_hypothesis* hypothesis);

#endif
