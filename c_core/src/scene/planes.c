/* Region growing over cells, from the flattest seeds first. The tolerance follows each region's
 * own noise, so a thin part on a clean table is kept while a noisy wall still goes. */
#include "scene/planes.h"

#include "base/sort.h"
#include "scene/gaps.h"
#include "spatial/fit.h"

/* In cells. */
constexpr float LEAST_NOISE = 0.012F; /* a perfect plane still has rounding */
constexpr float MOST_NOISE = 0.4F;    /* beyond this a plane cannot be told from a heap */
constexpr float SPARSE_NOISE = 0.15F; /* allowed where cells hold too little to show their own */
constexpr float LEAST_BREADTH = 0.7F; /* a narrower region is a slice through something else */
/* In standard deviations of a region's noise. */
constexpr float CELL_TOLERANCE = 2.4F;
constexpr float VOXEL_TOLERANCE = 3.0F;
/* Noise is about as thick in one cell as over a region. Shape is many times thicker. */
constexpr float NOISE_RATIO = 1.8F;
/* How much thicker a cell may be along the region's normal than along its own: a tilt of 20
 * degrees. */
constexpr float MOST_TILT = 0.1F;
/* The highest step between neighbours: in deviations of a pixel's noise, and in cells. */
constexpr float STEP_DEVIATIONS = 4;
constexpr float STEP_SLOPE = 0.025F;

enum { SEED_STEP = 7, SEED_GRAIN = 64, CELL_GRAIN = 512, LEAST_SEED_CELLS = 6, LEAST_VOXELS = 6 };

typedef struct plane {
  sc_v3 point, normal;
  float noise;
} plane;

typedef struct sc_plane_search {
  const sc_pixels* pixels;
  sc_level* level;
  float* thickness2; /* per cell, along its own normal; negative if it has too few voxels to tell */
  sc_projected* seen_at; /* per cell, if there are pixels */
  plane* seeds;          /* of every SEED_STEP-th cell */
  float* flatness;       /* per seed: minus its noise, or -infinity */
  plane* planes;
  uint32_t* visit; /* per cell: the last region that looked at it */
  uint8_t* tried;  /* per cell: it has been in a region */
  uint32_t* region;
  const uint32_t* order; /* of the seeds, flattest first */
  float width;
  uint32_t plane_count;
  spincue_isa isa;
} plane_job;

static void measure_cells(void* data, size_t begin, size_t end, int) {
  const plane_job* job = data;
  const sc_moments* moments = job->level->voxels.moments;
  sc_fit fits[CELL_GRAIN];
  SC_PICK(job->isa, sc_fit_planes)(moments + begin, end - begin, fits);
  for (size_t cell = begin; cell < end; ++cell) {
    job->thickness2[cell] = moments[cell].count < LEAST_VOXELS ? -1 : fits[cell - begin].thickness2;
    if (job->seen_at)
      job->seen_at[cell] = sc_camera_project(&job->pixels->camera, moments[cell].mean);
  }
}

/* The thickness of a region's cells, each along its own normal. */
typedef struct texture {
  float sum, count;
} texture;

static void add_texture(texture* own, float thickness2) {
  own->sum += sc_max(thickness2, 0);
  own->count += thickness2 < 0 ? 0.0F : 1.0F;
}

static float most_noise(texture own, float size) {
  const float allowed = own.count < 2
                            ? SPARSE_NOISE * size
                            : NOISE_RATIO * sqrtf(own.sum / own.count) + LEAST_NOISE * size;
  return sc_min(allowed, MOST_NOISE * size);
}

static void rate_seeds(void* data, size_t begin, size_t end, int) {
  const plane_job* job = data;
  const sc_level* level = job->level;
  const float size = level->bins.grid.size;
  sc_moments blocks[SEED_GRAIN] = {};
  sc_fit fits[SEED_GRAIN];
  float limits[SEED_GRAIN];
  for (size_t i = 0; i < end - begin; ++i) {
    const size_t seed = (begin + i) * SEED_STEP;
    uint32_t cells[27];
    const size_t count = level->planar[seed] ? 0 : sc_around_cells(&level->around[seed], cells);
    texture own = {0, 0};
    for (size_t k = 0; k < count; ++k) {
      sc_moments_merge(&blocks[i], &level->voxels.moments[cells[k]]);
      add_texture(&own, job->thickness2[cells[k]]);
    }
    limits[i] = count < LEAST_SEED_CELLS ? 0 : most_noise(own, size);
  }
  SC_PICK(job->isa, sc_fit_planes)(blocks, end - begin, fits);
  for (size_t i = 0; i < end - begin; ++i) {
    const float noise = sqrtf(fits[i].thickness2);
    const bool flat = noise < limits[i] && fits[i].breadth2 > sc_square(0.5F * size);
    job->seeds[begin + i] = (plane){blocks[i].mean, fits[i].normal, noise + LEAST_NOISE * size};
    job->flatness[begin + i] = flat ? -noise : -INFINITY;
  }
}

static size_t farthest_cell(const plane_job* job, size_t count, sc_v3 from) {
  size_t farthest = 0;
  float most = -1;
  for (size_t i = 0; i < count; ++i) {
    const float distance2 = v3_distance2(job->level->voxels.moments[job->region[i]].mean, from);
    if (distance2 > most) farthest = job->region[i];
    most = sc_max(most, distance2);
  }
  return farthest;
}

static float region_width(const plane_job* job, size_t count, sc_v3 middle) {
  const sc_moments* cells = job->level->voxels.moments;
  const sc_v3 end = cells[farthest_cell(job, count, middle)].mean;
  return sqrtf(v3_distance2(end, cells[farthest_cell(job, count, end)].mean));
}

/* Whether the pixels show a gap between two cells of a plane, or a step too sharp for their noise,
 * as from one sheet to the next. The plane's own tolerance must allow for slow waves. */
static bool is_parted(const plane_job* job, uint32_t from, uint32_t to, const plane* surface) {
  if (!job->seen_at) return false;
  const sc_pixels* pixels = job->pixels;
  const sc_moments* cells = job->level->voxels.moments;
  const float noise = sc_pixels_noise(pixels, job->seen_at[to].depth);
  const float most = STEP_DEVIATIONS * noise + STEP_SLOPE * job->level->bins.grid.size;
  const float step = v3_dot(v3_sub(cells[to].mean, cells[from].mean), surface->normal);
  /* A step within a cell gives it a deviation of up to half of the height. */
  if (fabsf(step) > most || 4 * sc_spread_along(cells[to].spread, surface->normal) > most * most)
    return true;
  return sc_crosses_gap(pixels, (sc_seen_point){cells[from].mean, job->seen_at[from]},
                        (sc_seen_point){cells[to].mean, job->seen_at[to]}, surface->normal,
                        surface->noise);
}

/* Grows job->region from a seed's cell and refits the plane. Returns its cells, or 0 if it is
 * not wide. */
static size_t grow(const plane_job* job, uint32_t seed_cell, float width, plane* found) {
  const sc_level* level = job->level;
  const float size = level->bins.grid.size;
  texture own = {0, 0};
  const uint32_t stamp = seed_cell + 1;
  sc_moments all = level->voxels.moments[seed_cell];
  sc_fit fit = {};
  size_t count = 1;
  size_t refit_at = 16;
  job->region[0] = seed_cell;
  job->visit[seed_cell] = stamp;
  for (size_t head = 0; head < count; ++head) {
    uint32_t cells[28];
    const size_t around = sc_around_cells(&level->around[job->region[head]], cells);
    size_t fresh = 0;
    for (size_t k = 0; k < around; ++k) {
      const uint32_t cell = cells[k];
      cells[fresh] = cell;
      fresh += job->visit[cell] != stamp;
      job->visit[cell] = stamp;
    }
    for (size_t k = 0; k < fresh; ++k) {
      const sc_moments* cell = &level->voxels.moments[cells[k]];
      const float across2 = sc_spread_along(cell->spread, found->normal);
      const float off2 =
          sc_square(v3_dot(v3_sub(cell->mean, found->point), found->normal)) + across2;
      const float thickness2 = job->thickness2[cells[k]];
      const bool tilted = thickness2 >= 0 && across2 > 2 * thickness2 + sc_square(MOST_TILT * size);
      if (level->plane_of[cells[k]] || level->planar[cells[k]] || tilted ||
          off2 > sc_square(CELL_TOLERANCE * found->noise))
        continue;
      if (is_parted(job, job->region[head], cells[k], found)) {
        job->visit[cells[k]] = 0; /* another way may yet lead there */
        continue;
      }
      add_texture(&own, thickness2);
      job->region[count++] = cells[k];
      sc_moments_merge(&all, cell);
    }
    job->tried[job->region[head]] = 1;
    if (count >= refit_at || (head + 1 == count && count >= 16)) {
      refit_at = count + count / 4;
      SC_PICK(job->isa, sc_fit_planes)(&all, 1, &fit);
      const float noise = sqrtf(fit.thickness2) + LEAST_NOISE * size;
      *found = (plane){all.mean, fit.normal, sc_min(noise, most_noise(own, size))};
    }
  }
  const bool wide =
      fit.breadth2 > sc_square(LEAST_BREADTH * size) && region_width(job, count, all.mean) > width;
  return wide ? count : 0;
}

static uint64_t voxels_on(const sc_voxels* voxels, size_t cell, const plane* surface) {
  uint64_t on = 0;
  size_t voxel = voxels->start[cell];
  for (uint64_t left = voxels->occupied[cell]; left; left &= left - 1, ++voxel) {
    const float off = v3_dot(v3_sub(sc_get(voxels->at, voxel), surface->point), surface->normal);
    on |= fabsf(off) < VOXEL_TOLERANCE * surface->noise ? left & -left : 0;
  }
  return on;
}

/* A cell beside a plane, such as one where an object stands, is split voxel by voxel. */
static void mark_voxels(void* data, size_t begin, size_t end, int) {
  const plane_job* job = data;
  const sc_level* level = job->level;
  for (size_t cell = begin; cell < end; ++cell) {
    if (level->plane_of[cell] || level->planar[cell]) {
      level->planar[cell] = level->voxels.occupied[cell];
      continue;
    }
    uint32_t cells[27];
    const size_t around = sc_around_cells(&level->around[cell], cells);
    uint32_t last = 0;
    for (size_t k = 0; k < around; ++k) {
      const uint32_t number = level->plane_of[cells[k]];
      if (number == 0 || number == last) continue;
      last = number;
      level->planar[cell] |= voxels_on(&level->voxels, cell, &job->planes[number - 1]);
    }
  }
}

sc_plane_search* sc_seed_planes(spincue_context* context, const sc_pixels* pixels, sc_level* level,
                                float width) {
  sc_arena* scratch = &context->scratch;
  const size_t cells = level->bins.grid.count;
  const size_t seeds = sc_blocks(cells, SEED_STEP);
  plane_job* job = SC_NEW(scratch, plane_job, 1);
  if (!sc_ok(context)) return nullptr;
  *job = (plane_job){.pixels = pixels, .level = level, .width = width, .isa = context->isa};
  job->seeds = SC_NEW(scratch, plane, seeds);
  job->flatness = SC_NEW(scratch, float, seeds);
  job->planes = SC_NEW(scratch, plane, seeds);
  job->visit = SC_ZEROS(scratch, uint32_t, cells);
  job->tried = SC_ZEROS(scratch, uint8_t, cells);
  job->region = SC_NEW(scratch, uint32_t, cells);
  job->thickness2 = SC_NEW(scratch, float, cells);
  if (pixels->width > 0) job->seen_at = SC_NEW(scratch, sc_projected, cells);
  sc_parallel(context, cells, CELL_GRAIN, measure_cells, job);
  if (!sc_parallel(context, seeds, SEED_GRAIN, rate_seeds, job)) return nullptr;
  job->order = sc_rank(context, scratch, job->flatness, seeds);
  return job->order ? job : nullptr;
}

void sc_grow_planes(sc_plane_search* job) {
  const size_t seeds = sc_blocks(job->level->bins.grid.count, SEED_STEP);
  for (size_t i = 0; i < seeds && job->flatness[job->order[i]] > -INFINITY; ++i) {
    const uint32_t cell = job->order[i] * SEED_STEP;
    if (job->tried[cell]) continue;
    job->planes[job->plane_count] = job->seeds[job->order[i]];
    const size_t members = grow(job, cell, job->width, &job->planes[job->plane_count]);
    job->plane_count += members > 0;
    for (size_t k = 0; k < members; ++k) job->level->plane_of[job->region[k]] = job->plane_count;
  }
}

bool sc_mark_planes(spincue_context* context, sc_plane_search* job) {
  return job->plane_count == 0 ||
         sc_parallel(context, job->level->bins.grid.count, CELL_GRAIN, mark_voxels, job);
}
