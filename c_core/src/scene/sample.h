/* A few of a scan's points, from which its sensor is worked out. */
#ifndef SC_SCENE_SAMPLE_H
#define SC_SCENE_SAMPLE_H

#include "spatial/cloud.h"

typedef struct sc_scan_sample {
  size_t count;
  sc_v3* at;
  uint32_t* index; /* in the cloud */
  sc_v3 middle;
  float extent;
} sc_scan_sample;

/* At most `most` valid points, spread over the cloud's order. It takes scratch memory. */
bool sc_scan_sample_take(spincue_context* context, const sc_source* source, const sc_survey* survey,
                         size_t most, sc_scan_sample* sample);

#endif
