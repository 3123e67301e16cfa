#include "scene/change.h"

#include <string.h>

/* In deviations of the noise. A pixel has nine chances to agree, so this can be low. */
constexpr float NOISE_TOLERANCE = 2.5F;
enum { UNCHANGED = SC_UNSEEN + 1, ROW_GRAIN = 16 };

bool sc_keep_depths(spincue_context* context, sc_arena* arena, const sc_pixels* pixels,
                    sc_pixels* kept) {
  const size_t count = (size_t)pixels->width * (size_t)pixels->height;
  *kept = *pixels;
  kept->at = (sc_vectors){};
  kept->depth = SC_NEW(arena, float, count);
  if (!sc_arena_ok(context, arena)) return false;
  if (count > 0) memcpy(kept->depth, pixels->depth, count * sizeof *kept->depth);
  return true;
}

typedef struct change_job {
  const sc_pixels *now, *earlier;
  const sc_pose* earlier_from_now;
  size_t step, columns;
  float least; /* in the earlier scan's unit */
  uint8_t* kinds;
} change_job;

/* The pixels around count too, since an edge may fall on either side of one. */
static int kind_of(const change_job* job, sc_v3 point) {
  const sc_pixels* earlier = job->earlier;
  const sc_projected at =
      sc_camera_project(&earlier->camera, sc_pose_apply(job->earlier_from_now, point));
  if (!(at.depth > 0 && at.u >= 0.5F && at.v >= 0.5F && at.u < (float)earlier->width - 1.5F &&
        at.v < (float)earlier->height - 1.5F))
    return SC_UNSEEN;
  const float tolerance = job->least + NOISE_TOLERANCE * sc_pixels_noise(earlier, at.depth);
  const float* middle = earlier->depth + sc_pixel_at(earlier, at);
  if (fabsf(*middle - at.depth) < tolerance) return UNCHANGED;
  float nearest = INFINITY;
  float furthest = -INFINITY;
  for (int k = 0; k < 9; ++k) {
    const float depth = middle[(ptrdiff_t)(k / 3 - 1) * earlier->width + k % 3 - 1];
    if (!sc_is_measured(depth)) continue;
    nearest = sc_min(nearest, depth);
    furthest = sc_max(furthest, depth);
  }
  if (nearest == INFINITY) return SC_UNSEEN;
  if (at.depth < nearest - tolerance) return SC_NEARER;
  return at.depth > furthest + tolerance ? SC_FURTHER : UNCHANGED;
}

static size_t pixel_of(const change_job* job, size_t row, size_t column) {
  return (row * (size_t)job->now->width + column) * job->step;
}

static void compare_rows(void* data, size_t begin, size_t end, int) {
  const change_job job = *(const change_job*)data;
  for (size_t row = begin; row < end; ++row) {
    for (size_t column = 0; column < job.columns; ++column) {
      const size_t pixel = pixel_of(&job, row, column);
      job.kinds[row * job.columns + column] = sc_is_measured(job.now->depth[pixel])
                                                  ? kind_of(&job, sc_get(job.now->at, pixel))
                                                  : UNCHANGED;
    }
  }
}

bool sc_list_changes(spincue_context* context, const sc_pixels* now, const sc_pixels* earlier,
                     const sc_pose* earlier_from_now, int step, float least, sc_changes* changes) {
  sc_arena* scratch = &context->scratch;
  const size_t rows = sc_blocks((size_t)now->height, (size_t)step);
  const size_t columns = sc_blocks((size_t)now->width, (size_t)step);
  change_job job = {now,
                    earlier,
                    earlier_from_now,
                    (size_t)step,
                    columns,
                    least * earlier_from_now->scale,
                    SC_NEW(scratch, uint8_t, rows* columns)};
  *changes = (sc_changes){.at = sc_new_vectors(scratch, rows * columns), .kind = job.kinds};
  changes->pixel = SC_NEW(scratch, uint32_t, rows* columns);
  if (!sc_parallel(context, rows, ROW_GRAIN, compare_rows, &job)) return false;
  for (size_t i = 0; i < rows * columns; ++i) {
    if (job.kinds[i] == UNCHANGED) continue;
    const size_t pixel = pixel_of(&job, i / columns, i % columns);
    sc_set(changes->at, changes->count, sc_get(now->at, pixel));
    changes->pixel[changes->count] = (uint32_t)pixel;
    changes->kind[changes->count++] = job.kinds[i];
  }
  return true;
}
