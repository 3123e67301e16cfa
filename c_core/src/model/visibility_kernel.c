#include "base/wide_vec.h"
#include "model/surface.h"
#include "model/visibility.h"

/* Sensors return nothing beyond about 78 degrees from the normal. */
constexpr float LEAST_COSINE = 0.2F;
/* In pixels: what a surface at that slant rises across one. */
constexpr float MOST_RISE = 6;

SC_INLINE sc_wi pixel_of(const sc_visibility_job* job, sc_w3 in_view) {
  const float last = (float)(job->width - 1);
  const float scale = 1 / job->pixel;
  return wi_from(wf_clamp((in_view.y + job->radius) * scale, 0, last)) * job->width +
         wi_from(wf_clamp((in_view.x + job->radius) * scale, 0, last));
}

void SC_KERNEL(sc_visibility_draw)(void* data, size_t begin, size_t end, int) {
  const sc_visibility_job job = *(const sc_visibility_job*)data;
  const sc_points points = job.dense->points;
  const size_t pixels = (size_t)job.width * job.width;
  for (size_t view = begin; view < end; ++view) {
    const sc_m3 basis = m3_about(sc_view_direction((int)view));
    uint64_t* buffer = memset(job.buffers + view * pixels, 0xFF, pixels * sizeof *buffer);
    for (size_t i = 0; i < points.count; i += SC_LANES) {
      const sc_w3 in_view = w3_turn(&basis, w3_get(points.at, i));
      int32_t pixel[SC_LANES];
      uint32_t depth[SC_LANES];
      wi_store(pixel, pixel_of(&job, in_view));
      wi_store(depth, (sc_wi)(2 * job.radius - in_view.z));
      for (size_t lane = 0; lane < sc_fewer(SC_LANES, points.count - i); ++lane) {
        const uint64_t entry = (uint64_t)depth[lane] << 32 | (i + lane);
        buffer[pixel[lane]] = entry < buffer[pixel[lane]] ? entry : buffer[pixel[lane]];
      }
    }
  }
}

/* A point is seen if its pixel's nearest point lies in its own tangent plane. Unlike a test on
 * depth, that holds at any slant and still tells the two faces of a thin sheet apart. */
void SC_KERNEL(sc_visibility_test)(void* data, size_t begin, size_t end, int) {
  const sc_visibility_job job = *(const sc_visibility_job*)data;
  const sc_points points = job.dense->points;
  for (int view = 0; view < SC_VIEWS; ++view) {
    const sc_m3 basis = m3_about(sc_view_direction(view));
    const uint64_t* buffer = job.buffers + (size_t)view * job.width * job.width;
    for (size_t i = begin; i < end; i += SC_LANES) {
      const sc_w3 point = w3_get(points.at, i);
      const sc_w3 normal = w3_get(points.normal, i);
      const sc_wi nearest = wi_gather(buffer, 2 * pixel_of(&job, w3_turn(&basis, point)));
      const sc_wi valid = wi_before(i, end) & (nearest >= 0);
      const sc_w3 step = w3_sub(w3_gather(points.at, nearest & valid), point);
      const sc_wi seen = valid & (wf_abs(w3_dot(step, normal)) < job.dense->thickness) &
                         (w3_dot(step, w3_of(basis.z)) < MOST_RISE * job.pixel) &
                         (wf_abs(w3_dot(normal, w3_of(basis.z))) > LEAST_COSINE);
      for (unsigned left = wi_bits(seen); left; left &= left - 1) {
        job.views[i + (size_t)__builtin_ctz(left)] |= (uint64_t)1 << view;
      }
    }
  }
}
