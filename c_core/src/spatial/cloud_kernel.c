#include "base/wide_vec.h"
#include "spatial/cloud.h"

/* Floats are moved into the frame as floats where that rounds no worse than doubles would. */
static bool is_narrow(const sc_source* source) {
  enum { WIDEST_STRIDE = 1 << 20 };
  const spincue_cloud* cloud = source->cloud;
  bool narrow = cloud->scalar == SPINCUE_FLOAT32 && cloud->stride < WIDEST_STRIDE &&
                (cloud->stride | (uintptr_t)cloud->points) % sizeof(float) == 0 &&
                isnormal((float)(1 / source->frame.unit));
  for (int axis = 0; axis < 3; ++axis)
    narrow &= (float)source->frame.origin[axis] == source->frame.origin[axis];
  return narrow;
}

SC_INLINE sc_w3 read_narrow(const sc_source* source, size_t first, sc_wi lanes) {
  const spincue_cloud* cloud = source->cloud;
  const float* base = (const float*)((const char*)cloud->points + first * cloud->stride);
  const sc_wi index = lanes * (int32_t)(cloud->stride / sizeof(float));
  sc_w3 point;
  /* Four floats are read at once, which the last point has no room for. */
  if (first + SC_LANES < cloud->count) {
    const sc_wide_row row = gather_quads(base, index);
    point = (sc_w3){row.items[0], row.items[1], row.items[2]};
  } else {
    point = (sc_w3){wf_gather(base, index), wf_gather(base + 1, index), wf_gather(base + 2, index)};
  }
  const sc_wf size = wf_abs(point.x) + wf_abs(point.y) + wf_abs(point.z);
  const sc_wi valid = (size < INFINITY) & (size > (source->zero_is_missing ? 0.0F : -1.0F));
  const double* origin = source->frame.origin;
  sc_w3 local =
      w3_scale(w3_sub(point, w3_all((float)origin[0], (float)origin[1], (float)origin[2])),
               wf_all((float)(1 / source->frame.unit)));
  local.x = wf_select(valid, local.x, wf_all(NAN));
  return local;
}

void SC_KERNEL(sc_source_read)(const sc_source* given, size_t begin, size_t end, sc_vectors to) {
  const sc_source source = *given;
  if (source.local.x) {
    memcpy(to.x, source.local.x + begin, (end - begin) * sizeof(float));
    memcpy(to.y, source.local.y + begin, (end - begin) * sizeof(float));
    memcpy(to.z, source.local.z + begin, (end - begin) * sizeof(float));
  } else if (is_narrow(&source)) {
    for (size_t i = begin; i < end; i += SC_LANES) {
      w3_set_before(to, i - begin, end - begin,
                    read_narrow(&source, i, wi_lanes() & wi_before(i, end)));
    }
  } else {
    const spincue_cloud cloud = *source.cloud;
    for (size_t i = begin; i < end; ++i) {
      double point[3];
      const bool valid = sc_cloud_point(&cloud, i, source.zero_is_missing, point);
      sc_set(to, i - begin, valid ? sc_frame_local(&source.frame, point) : (sc_v3){NAN, 0, 0});
    }
  }
}
