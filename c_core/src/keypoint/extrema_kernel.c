/* Lengths here are in the level's cells, so its kernel has a radius of 1. */
#include "keypoint/extrema.h"
#include "keypoint/wide_quadric.h"

/* The neighbours' mean lies 0.26 inwards at a straight border, and this far one sigma inside it. */
constexpr float BORDER_SHIFT = 0.1F;
/* A climb may start nearer to a border than it may end. */
constexpr float START_SHIFT = 0.2F;
/* A full disc of points spreads 0.32 each way. */
constexpr float LEAST_BREADTH = 0.2F;
/* The kernel's sum over about a dozen points, which is twice the quadric's terms. */
constexpr float LEAST_WEIGHT = 3;

/* The principal curvatures' product over their squared sum, when one is a twelfth of the other.
 * On a ridge the root would magnify the noise in the lesser one. */
constexpr float LEAST_ROUNDNESS = 0.07F;

/* Samples are half a cell apart, so this compares one with those next to it. */
constexpr float PEAK_RADIUS = 0.6F;
/* A sample beside a peak responds a little less than the peak does. */
constexpr float PEAK_SHARE = 0.8F;
constexpr float PROBE_STEP = 0.1F;
constexpr float LONGEST_STEP = 0.25F;
constexpr float SETTLED_STEP = 0.05F;
/* A peak further off has a nearer sample. */
constexpr float LONGEST_CLIMB = 0.6F;
/* A peak that falls off this many times faster one way than the other has no firm position. */
constexpr float RIDGE_RATIO = 30;

enum { MOST_STEPS = 5, MOST_NEIGHBOURS = 27 * 64, ROOM = MOST_NEIGHBOURS + SC_MAX_LANES };

/* Voxels, as offsets from some place. */
typedef struct neighbourhood {
  size_t count;
  float x[ROOM], y[ROOM], z[ROOM], mass[ROOM];
} neighbourhood;

/* Appends the voxels of a row of cells that lie within `radius` of `place`. */
SC_INLINE void gather_row(const sc_extrema_job* job, sc_range cells, sc_v3 place, float radius,
                          neighbourhood* near) {
  const sc_voxels* voxels = &job->level->voxels;
  const sc_wf per_cell = wf_all(1 / job->level->bins.grid.size);
  const size_t end = voxels->start[cells.end];
  size_t count = near->count;
  for (size_t i = voxels->start[cells.begin]; i < end; i += SC_LANES) {
    const sc_w3 offset = w3_scale(w3_sub(w3_get(voxels->at, i), w3_of(place)), per_cell);
    const unsigned bits = wi_bits((w3_dot(offset, offset) < radius * radius) & wi_before(i, end));
    wi_pack(near->mass + count, wi_load(job->mass + i), bits);
    count += w3_pack((sc_vectors){near->x, near->y, near->z}, count, offset, bits);
    count = sc_fewer(count, MOST_NEIGHBOURS);
  }
  near->count = count;
}

typedef struct lane_vectors {
  float x[SC_MAX_LANES], y[SC_MAX_LANES], z[SC_MAX_LANES];
} lane_vectors;

SC_INLINE sc_vectors as_vectors(lane_vectors* lanes) {
  return (sc_vectors){lanes->x, lanes->y, lanes->z};
}

/* Places to fit at, each with its axes and its kernel's radius. */
typedef struct probes {
  lane_vectors origin, x, y, z;
  float radius[SC_MAX_LANES];
} probes;

static void set_probe(probes* set, size_t index, sc_v3 origin, const sc_m3* axes, float radius) {
  sc_set(as_vectors(&set->origin), index, origin);
  sc_set(as_vectors(&set->x), index, axes->x);
  sc_set(as_vectors(&set->y), index, axes->y);
  sc_set(as_vectors(&set->z), index, axes->z);
  set->radius[index] = radius;
}

/* What the probes found. */
typedef struct patches {
  float response[SC_MAX_LANES];
  float height[SC_MAX_LANES], slope_x[SC_MAX_LANES], slope_y[SC_MAX_LANES];
  float shift[SC_MAX_LANES];   /* of the neighbours' mean, which is large at a border */
  int32_t sound[SC_MAX_LANES]; /* 0 on a line of points, on a ridge or in noise */
} patches;

static void fit_patches(float noise_margin, neighbourhood* near, probes* set, size_t count,
                        patches* found) {
  for (size_t i = 0; i < count; i += SC_LANES) {
    /* Spare lanes get a tiny radius, so that they draw in no neighbours. */
    const sc_wide_frames frames = {
        w3_get(as_vectors(&set->origin), i), w3_get(as_vectors(&set->x), i),
        w3_get(as_vectors(&set->y), i), w3_get(as_vectors(&set->z), i),
        wf_select(wi_before(i, count), wf_load(set->radius + i), wf_all(1e-3F))};
    sc_wide_equations equations = wide_quadric_sums((sc_vectors){near->x, near->y, near->z},
                                                    near->mass, near->count, &frames);
    const sc_wide_quadric fit = wide_quadric_solve(&equations);
    const sc_wf* terms = fit.terms;
    const sc_wf determinant = wf_max(4 * terms[3] * terms[5] - terms[4] * terms[4], wf_all(0));
    const sc_wf trace = 2 * (terms[3] + terms[5]);
    const sc_wf scale = frames.radius * SC_SCALE_PER_CELL;
    const sc_wf response = scale * wf_sqrt(determinant);
    const sc_wf radius2 = frames.radius * frames.radius;
    wf_store(found->response + i, response);
    wf_store(found->height + i, terms[0]);
    wf_store(found->slope_x + i, terms[1]);
    wf_store(found->slope_y + i, terms[2]);
    const sc_wf shift = wf_sqrt(fit.shift2);
    wf_store(found->shift + i, shift);
    /* Near a border the fit has fewer points, and so needs a wider margin. */
    wi_store(found->sound + i,
             (fit.breadth2 > sc_square(LEAST_BREADTH) * radius2) & (fit.weight > LEAST_WEIGHT) &
                 (determinant > LEAST_ROUNDNESS * trace * trace) &
                 (response * scale > noise_margin * (1 + 2 * shift) * wf_sqrt(fit.residual2)));
  }
}

void SC_KERNEL(sc_respond)(void* data, size_t begin, size_t end, int) {
  const sc_extrema_job* job = data;
  const sc_level* level = job->level;
  const float size = level->bins.grid.size;
  neighbourhood near;
  probes set = {};
  for (size_t cell = begin; cell < end; ++cell) {
    const size_t first = level->sample_start[cell];
    const size_t count = level->sample_start[cell + 1] - first;
    sc_v3 middle = {0, 0, 0};
    for (size_t i = 0; i < count; ++i) {
      middle = v3_along(middle, sc_get(level->samples.at, first + i), 1 / (float)count);
    }
    float farthest = 0;
    for (size_t i = 0; i < count; ++i) {
      const sc_v3 offset = v3_scale(v3_sub(sc_get(level->samples.at, first + i), middle), 1 / size);
      const sc_m3 axes = m3_about(v3_unit(sc_get(level->samples.normal, first + i)));
      set_probe(&set, i, offset, &axes, 1);
      farthest = sc_max(farthest, v3_length(offset));
    }
    near.count = 0;
    for (int row = 0; row < 9; ++row) {
      gather_row(job, sc_around_row(&level->around[cell], row), middle, 1 + farthest, &near);
    }
    patches found;
    fit_patches(job->noise_margin, &near, &set, count, &found);
    for (size_t i = 0; i < count; ++i) {
      job->response[first + i] =
          found.sound[i] && found.shift[i] < START_SHIFT ? found.response[i] : 0;
    }
  }
}

static bool is_peak(const sc_extrema_job* job, size_t cell, size_t sample) {
  const sc_level* level = job->level;
  const sc_w3 place = w3_of(sc_get(level->samples.at, sample));
  const float radius2 = sc_square(PEAK_RADIUS * level->bins.grid.size);
  for (int turn = 0; turn < 9; ++turn) {
    const sc_range cells = sc_around_row(&level->around[cell], (turn + 4) % 9); /* its own first */
    const size_t end = level->sample_start[cells.end];
    for (size_t i = level->sample_start[cells.begin]; i < end; i += SC_LANES) {
      const sc_w3 offset = w3_sub(w3_get(level->samples.at, i), place);
      if (wi_bits((w3_dot(offset, offset) < radius2) & wi_before(i, end) &
                  (wf_load(job->response + i) > job->response[sample]))) {
        return false;
      }
    }
  }
  return true;
}

/* A hexagon of probes, and one in its middle. */
enum { RING = 6, MIDDLE = RING };
static const float RING_X[RING] = {1, 0.5F, -0.5F, -1, -0.5F, 0.5F};
static const float RING_Y[RING] = {0, 0.866025F, 0.866025F, 0, -0.866025F, -0.866025F};

typedef struct ascent {
  float x, y;
  bool peaked; /* the response falls off in every direction, and not only across a ridge */
} ascent;

/* Newton's step on the hexagon's responses, damped where they have no peak. */
static ascent step_uphill(const float* responses) {
  float gradient_x = 0, gradient_y = 0, fall = 0, stretch = 0, shear = 0;
  for (int i = 0; i < RING; ++i) {
    const float rise = (responses[i] - responses[MIDDLE]) / 3;
    gradient_x += rise * RING_X[i];
    gradient_y += rise * RING_Y[i];
    fall -= rise;
    stretch -= 2 * rise * (RING_X[i] * RING_X[i] - RING_Y[i] * RING_Y[i]);
    shear -= 4 * rise * RING_X[i] * RING_Y[i];
  }
  /* The negated Hessian is [fall + stretch, shear; shear, fall - stretch]: fall +- split. */
  const float split = sqrtf(stretch * stretch + shear * shear);
  const float least_fall = split * (RIDGE_RATIO + 1) / (RIDGE_RATIO - 1) + 1e-9F;
  const bool peaked = fall > least_fall;
  fall = sc_max(fall, least_fall);
  const float factor = PROBE_STEP / (fall * fall - split * split);
  return (ascent){factor * ((fall - stretch) * gradient_x - shear * gradient_y),
                  factor * ((fall + stretch) * gradient_y - shear * gradient_x), peaked};
}

/* Moves a place to the response's peak, turning its axes with the surface. */
static bool climb(neighbourhood* near, probes* set, sc_v3* at, sc_m3* axes) {
  for (int step = 0; step < MOST_STEPS; ++step) {
    for (size_t i = 0; i < RING; ++i) {
      const sc_v3 across = v3_along(*at, axes->x, PROBE_STEP * RING_X[i]);
      set_probe(set, i, v3_along(across, axes->y, PROBE_STEP * RING_Y[i]), axes, 1);
    }
    set_probe(set, MIDDLE, *at, axes, 1);
    patches found;
    fit_patches(0, near, set, RING + 1, &found);
    const ascent uphill = step_uphill(found.response);
    const float length = sqrtf(uphill.x * uphill.x + uphill.y * uphill.y);
    const float share = LONGEST_STEP / sc_max(length, LONGEST_STEP);
    const sc_m3 outwards = m3_transpose(*axes);
    *at = v3_add(*at, m3_apply(outwards, (sc_v3){uphill.x * share, uphill.y * share, 0}));
    const sc_v3 normal = {-found.slope_x[MIDDLE], -found.slope_y[MIDDLE], 1};
    *axes = m3_about(v3_unit(m3_apply(outwards, normal)));
    if (!(v3_length(*at) < LONGEST_CLIMB)) return false;
    if (length < SETTLED_STEP && step > 0) return uphill.peaked;
  }
  return false;
}

static void gather_ball(const sc_extrema_job* job, sc_v3 place, float radius, neighbourhood* near) {
  const sc_grid* grid = &job->level->bins.grid;
  sc_row_walk walk = sc_grid_rows(grid, place, radius * grid->size);
  near->count = 0;
  for (sc_range cells; sc_next_row(&walk, &cells);) gather_row(job, cells, place, radius, near);
}

/* The extremum in position and scale near a sample, if there is one. */
static sc_extremum refine(const sc_extrema_job* job, size_t sample, neighbourhood* near,
                          probes* set) {
  const sc_extremum none = {};
  const float size = job->level->bins.grid.size;
  const sc_v3 start = sc_get(job->level->samples.at, sample);
  sc_m3 axes = m3_about(v3_unit(sc_get(job->level->samples.normal, sample)));
  sc_v3 at = {0, 0, 0};
  gather_ball(job, start, 1 + PROBE_STEP + LONGEST_CLIMB, near);
  if (!climb(near, set, &at, &axes)) return none;

  const sc_v3 peak = v3_along(start, at, size);
  gather_ball(job, peak, SC_LEVEL_STEP, near);
  at = (sc_v3){0, 0, 0};
  set_probe(set, 0, at, &axes, 1 / SC_LEVEL_STEP);
  set_probe(set, 1, at, &axes, 1);
  set_probe(set, 2, at, &axes, SC_LEVEL_STEP);
  patches found;
  fit_patches(job->noise_margin, near, set, 3, &found);
  const float* responses = found.response;
  const float slope = (responses[2] - responses[0]) / 2;
  const float bend = 2 * responses[1] - responses[0] - responses[2];
  if (!found.sound[1] || found.shift[1] > BORDER_SHIFT) return none;
  if (responses[1] < job->min_response || !(fabsf(slope) < bend)) return none;
  const float levels = slope / bend; /* to the top of the parabola */
  return (sc_extremum){v3_along(peak, axes.z, found.height[1] * size),
                       size * SC_SCALE_PER_CELL * powf(SC_LEVEL_STEP, levels),
                       responses[1] + slope * levels / 2};
}

void SC_KERNEL(sc_find_extrema)(void* data, size_t begin, size_t end, int) {
  const sc_extrema_job* job = data;
  const uint32_t* start = job->level->sample_start;
  neighbourhood near;
  probes set = {};
  for (size_t cell = begin; cell < end; ++cell) {
    for (size_t sample = start[cell]; sample < start[cell + 1]; ++sample) {
      const bool promising =
          job->response[sample] > PEAK_SHARE * job->min_response && is_peak(job, cell, sample);
      job->found[sample] = promising ? refine(job, sample, &near, &set) : (sc_extremum){};
    }
  }
}
