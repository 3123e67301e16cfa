#include "scene/merged.h"

#include "base/random.h"
#include "base/sort.h"
#include "scene/noise.h"
#include "scene/spacing.h"

/* A large scan is measured in a random few of its blocks, with about this many points in all. */
enum { WANTED_POINTS = 1 << 18, RUN = 1024, GRAIN = 64 * RUN };
/* In the spacings of a scan that is one flat sheet: the side of a block. */
constexpr float BLOCK_SIDE = 64;
/* In spacings: a cell in which each voxel has a point or two. */
constexpr float CELL_SIDE = 6;

typedef struct thinning {
  const sc_source* source;
  spincue_isa isa;
  float per_block;
  uint64_t one_in;
  uint32_t* start;  /* per GRAIN points: how many are taken, then where they go */
  sc_vectors taken; /* null while they are counted */
  atomic_size_t valid;
} thinning;

static uint64_t block_along(const thinning* job, float position) {
  enum { REACH = SC_GRID_REACH };
  return (uint64_t)(int64_t)(sc_clamp(position * job->per_block, -REACH, REACH) + REACH);
}

static void thin(void* data, size_t begin, size_t end, int) {
  thinning* job = data;
  float x[RUN], y[RUN], z[RUN];
  size_t valid = 0;
  uint32_t count = job->taken.x ? job->start[begin / GRAIN] : 0;
  for (size_t first = begin; first < end; first += RUN) {
    const size_t last = sc_fewer(first + RUN, end);
    SC_PICK(job->isa, sc_source_read)(job->source, first, last, (sc_vectors){x, y, z});
    for (size_t i = 0; i < last - first; ++i) {
      if (isnan(x[i])) continue;
      ++valid;
      uint64_t block = block_along(job, x[i]) | block_along(job, y[i]) << SC_GRID_BITS |
                       block_along(job, z[i]) << 2 * SC_GRID_BITS;
      if (sc_random(&block) > UINT64_MAX / job->one_in) continue;
      if (job->taken.x) sc_set(job->taken, count, (sc_v3){x[i], y[i], z[i]});
      ++count;
    }
  }
  if (job->taken.x) return;
  job->start[begin / GRAIN] = count;
  job->valid += valid;
}

bool sc_measure_merged(spincue_context* context, const sc_source* source,
                       spincue_scene_report* report) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  const double unit = source->frame.unit;
  const float guess =
      sc_max((float)(report->extent / unit / sqrt((double)source->count + 1)), 1e-3F);
  const size_t grains = sc_blocks(source->count, GRAIN);
  thinning job = {source, context->isa, 1 / (BLOCK_SIDE * guess), source->count / WANTED_POINTS + 1,
                  .start = SC_NEW(scratch, uint32_t, grains + 1)};
  if (!sc_parallel(context, source->count, GRAIN, thin, &job)) return false;
  report->valid_points = job.valid;
  const size_t count = sc_prefix_sum(job.start, grains);
  job.taken = sc_new_vectors(scratch, count);
  const sc_source few = {count, .local = job.taken};
  sc_bins bins;
  if (!sc_parallel(context, source->count, GRAIN, thin, &job) ||
      !sc_bin(context, scratch, scratch, &few, CELL_SIDE * guess, SC_BIN_PLACES, &bins)) {
    return false;
  }
  const float spacing = sc_scan_spacing(context, &few, bins);
  sc_level level;
  if (spacing > 0 && sc_level_resample(context, scratch, &few, CELL_SIDE * spacing, &level)) {
    const sc_source voxels = {level.voxels.count, .local = level.voxels.at};
    report->noise = unit * sc_scan_noise(&level);
    report->scan_spacing =
        unit * sc_max(spacing, sc_line_gap(context, &voxels, &level.bins.grid, level.around));
  }
  sc_arena_release(scratch, mark);
  return sc_ok(context);
}
