/* Each scan point's signed distance from the model that it belongs to, for inspection. */
#ifndef SC_DETAIL_DEVIATION_H
#define SC_DETAIL_DEVIATION_H

#include "refine/hypothesis.h"

/* `deviations` has an item per point of the cloud: in its unit and positive outside the nearest of
 * the hypotheses, or NaN far from them all. */
bool sc_measure_deviations(const sc_query* query, const sc_hypothesis* hypotheses, size_t count,
                           const spincue_cloud* cloud, float* deviations);

#endif
