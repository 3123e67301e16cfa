/* Measures a scan that has no pixels. */
#ifndef SC_SCENE_MERGED_H
#define SC_SCENE_MERGED_H

#include "spatial/cloud.h"

/* Sets the report's valid points, spacing and noise. Its extent is given. */
bool sc_measure_merged(spincue_context* context, const sc_source* source,
                       spincue_scene_report* report);

#endif
