#include "scene/sample.h"

/* In extents: a point further than this from the middle is a stray. */
constexpr float MOST_REACH = 10;

bool sc_scan_sample_take(spincue_context* context, const sc_source* source, const sc_survey* survey,
                         size_t most, sc_scan_sample* sample) {
  *sample = (sc_scan_sample){.at = SC_NEW(&context->scratch, sc_v3, most),
                             .index = SC_NEW(&context->scratch, uint32_t, most),
                             .middle = sc_frame_local(&source->frame, survey->median),
                             .extent = (float)(survey->extent / source->frame.unit)};
  if (!sc_ok(context)) return false;
  for (size_t part = 0; part < most; ++part) {
    double point[3];
    const size_t index = sc_cloud_point_in_part(source->cloud, part, most, true, point);
    if (index == source->count) continue;
    const sc_v3 local = sc_frame_local(&source->frame, point);
    if (!(v3_distance2(local, sample->middle) < sc_square(MOST_REACH * sample->extent))) continue;
    sample->at[sample->count] = local;
    sample->index[sample->count++] = (uint32_t)index;
  }
  return true;
}
