/* Each row of a pinhole's image lies in a plane, and all of those planes hold one line: the
 * camera's x axis. The camera is the place on it from which a row's points are evenly spaced. A
 * profiler's planes are parallel instead. */
#include "scene/scan_order.h"

#include "base/least_squares.h"
#include "base/sort.h"

enum { RUN = 48, MOST_RUNS = 160, LEAST_RUNS = 12, TRIMS = 3 };
/* A run lies in a plane if its variance across that is this share of the least within it. */
constexpr double MOST_THICKNESS2 = 2e-3;
/* Planes are parallel if the variance of their normals is below this. */
constexpr double PARALLEL_SPREAD = 2e-5;
/* Two steps along a row are alike to within this share. */
constexpr float STEP_TOLERANCE = 0.1F;
/* The share of the steps that are. A voxel filter's points also come plane by plane, but unevenly.
 */
constexpr float LEAST_EVEN = 0.7F;

typedef struct run {
  sc_v3 points[RUN]; /* from the scan's middle, in extents */
  double plane[4];   /* normal . point = plane[3] */
  double weight;     /* its breadth, to which the normal's precision is proportional */
} run;

typedef struct row_job {
  run* runs;
  size_t count;
  float* values; /* room for a number a point */
  sc_eigen eigen;
} row_job;

static sc_v3 v3_of(const double* a) { return (sc_v3){(float)a[0], (float)a[1], (float)a[2]}; }

static bool read_run(const sc_source* source, const sc_scan_sample* sample, size_t first, run* to) {
  size_t count = 0;
  for (size_t i = first; i < sc_fewer(source->count, first + 4 * (size_t)RUN) && count < RUN; ++i) {
    double point[3];
    if (!sc_cloud_point(source->cloud, i, true, point)) continue;
    to->points[count++] =
        v3_scale(v3_sub(sc_frame_local(&source->frame, point), sample->middle), 1 / sample->extent);
  }
  return count == RUN;
}

static bool fit_plane(sc_eigen* eigen, run* row) {
  sc_v3 mean = {0, 0, 0};
  for (size_t i = 0; i < RUN; ++i) mean = v3_along(mean, row->points[i], 1.0F / RUN);
  sc_equations equations = {.unknowns = 3};
  for (size_t i = 0; i < RUN; ++i) {
    const sc_v3 p = v3_sub(row->points[i], mean);
    sc_equations_add(&equations, (double[]){p.x, p.y, p.z}, 0);
  }
  if (!sc_equations_decompose(&equations, eigen)) return false;
  memcpy(row->plane, eigen->vectors, 3 * sizeof(double));
  row->plane[3] = v3_dot(v3_of(eigen->vectors), mean);
  /* Capped, so that no single run decides. */
  row->weight = fmin(sqrt(fmax(eigen->values[1], 0) / RUN), 0.01);
  return eigen->values[0] < MOST_THICKNESS2 * eigen->values[1] && row->weight > 1e-5;
}

/* Leaves the axes of the planes' normals in the job's `eigen`. */
static bool decompose_normals(row_job* job) {
  sc_equations equations = {.unknowns = 3};
  for (const run* row = job->runs; row < job->runs + job->count; ++row) {
    const double* n = row->plane;
    sc_equations_add(&equations,
                     (double[]){n[0] * row->weight, n[1] * row->weight, n[2] * row->weight}, 0);
  }
  return sc_equations_decompose(&equations, &job->eigen);
}

/* Drops the runs whose planes are far from holding `direction`. Such a run spans two rows, and lies
 * in the plane of some surface. */
static void trim(row_job* job, sc_v3 direction) {
  for (size_t i = 0; i < job->count; ++i)
    job->values[i] = fabsf(v3_dot(v3_of(job->runs[i].plane), direction));
  const float limit = 3 * sc_quantile(job->values, job->count, 0.5F) + 1e-4F;
  size_t kept = 0;
  for (size_t i = 0; i < job->count; ++i) {
    if (fabsf(v3_dot(v3_of(job->runs[i].plane), direction)) <= limit)
      job->runs[kept++] = job->runs[i];
  }
  job->count = kept;
}

/* The point nearest the middle on the line that the planes share. Planes far from it are dropped.
 */
static bool shared_point(row_job* job, sc_v3 along, sc_v3* point) {
  const sc_m3 across = m3_about(along);
  for (int round = 0; round < TRIMS; ++round) {
    sc_equations equations = {.unknowns = 2};
    for (const run* row = job->runs; row < job->runs + job->count; ++row) {
      const sc_v3 n = v3_scale(m3_apply(across, v3_of(row->plane)), (float)row->weight);
      sc_equations_add(&equations, (double[]){n.x, n.y}, row->plane[3] * row->weight);
    }
    double place[3] = {0, 0, 0};
    if (!sc_equations_solve(&equations, &job->eigen, place)) return false;
    *point = m3_apply(m3_transpose(across), v3_of(place));
    float misses[MOST_RUNS];
    for (size_t i = 0; i < job->count; ++i) {
      misses[i] = job->values[i] =
          fabsf(v3_dot(v3_of(job->runs[i].plane), *point) - (float)job->runs[i].plane[3]);
    }
    const float limit = 3 * sc_quantile(job->values, job->count, 0.5F) + 1e-5F;
    size_t kept = 0;
    for (size_t i = 0; i < job->count; ++i) {
      if (misses[i] <= limit) job->runs[kept++] = job->runs[i];
    }
    job->count = kept;
  }
  return job->count >= LEAST_RUNS;
}

/* A point's place in its row is a - shift * b, for the right shift. */
typedef struct place {
  float a, b;
} place;

typedef struct row_axis {
  sc_v3 point, along;
  sc_v3 sideways; /* for parallel rows: across `along`, in their planes; else zero */
} row_axis;

static sc_v3 radial(const row_axis* axis, sc_v3 point) {
  const sc_v3 offset = v3_sub(point, axis->point);
  return v3_along(offset, axis->along, -v3_dot(offset, axis->along));
}

static place place_of(const row_axis* axis, sc_v3 point) {
  const float x = v3_dot(v3_sub(point, axis->point), axis->along);
  if (v3_dot(axis->sideways, axis->sideways) > 0) return (place){x, v3_dot(point, axis->sideways)};
  const float nearness = 1 / sc_max(v3_length(radial(axis, point)), 1e-6F);
  return (place){x * nearness, nearness};
}

/* The shift at which places are evenly spaced: the median over the triples where the row bends
 * most, since any shift serves a straight one. */
static float even_shift(const row_job* job, const row_axis* axis) {
  enum { TAKEN = 4 };
  size_t count = 0;
  for (const run* row = job->runs; row < job->runs + job->count; ++row) {
    place places[RUN];
    for (size_t i = 0; i < RUN; ++i) places[i] = place_of(axis, row->points[i]);
    for (size_t part = 0; part < TAKEN; ++part) {
      place sharpest = {0, 0};
      for (size_t i = part * (RUN - 2) / TAKEN; i < (part + 1) * (RUN - 2) / TAKEN; ++i) {
        const place bend = {places[i].a - 2 * places[i + 1].a + places[i + 2].a,
                            places[i].b - 2 * places[i + 1].b + places[i + 2].b};
        if (fabsf(bend.b) > fabsf(sharpest.b)) sharpest = bend;
      }
      if (fabsf(sharpest.b) > 1e-5F) job->values[count++] = sharpest.a / sharpest.b;
    }
  }
  return sc_quantile(job->values, count, 0.5F);
}

/* A row's step is the pitch times the cosine of its angle from the optical axis. */
static bool optical_axis(row_job* job, const row_axis* axis, sc_v3* ahead) {
  sc_equations equations = {.unknowns = 2};
  const sc_m3 across = m3_about(axis->along);
  float steps[MOST_RUNS];
  float even = 0;
  for (size_t k = 0; k < job->count; ++k) {
    const sc_v3* points = job->runs[k].points;
    float each[RUN - 1];
    for (size_t i = 0; i + 1 < RUN; ++i)
      each[i] = fabsf(place_of(axis, points[i + 1]).a - place_of(axis, points[i]).a);
    const float usual = sc_quantile(each, RUN - 1, 0.5F);
    float sum = 0;
    float count = 1e-9F;
    for (size_t i = 0; i + 1 < RUN; ++i) {
      if (fabsf(each[i] - usual) > STEP_TOLERANCE * usual) continue;
      sum += each[i];
      ++count;
    }
    steps[k] = job->values[k] = sum / count;
    even += count;
  }
  if (even < LEAST_EVEN * (float)job->count * (RUN - 1)) return false;
  const float usual = sc_quantile(job->values, job->count, 0.5F);
  for (size_t k = 0; k < job->count; ++k) {
    if (!(fabsf(steps[k] - usual) < 0.4F * usual)) continue;
    const sc_v3 out = m3_apply(across, v3_unit(radial(axis, job->runs[k].points[0])));
    sc_equations_add(&equations, (double[]){out.x, out.y}, steps[k] / usual);
  }
  double solution[3] = {0, 0, 0};
  if (!sc_equations_solve(&equations, &job->eigen, solution)) return false;
  *ahead = m3_apply(m3_transpose(across), v3_unit(v3_of(solution)));
  return true;
}

static bool pinhole_from_rows(row_job* job, const sc_scan_sample* sample, sc_camera* camera) {
  row_axis axis = {.along = v3_of(job->eigen.vectors)};
  if (!shared_point(job, axis.along, &axis.point) || !decompose_normals(job)) return false;
  axis.along = v3_of(job->eigen.vectors);
  if (!shared_point(job, axis.along, &axis.point)) return false;
  axis.point = v3_along(axis.point, axis.along, even_shift(job, &axis));
  const sc_v3 origin = v3_along(sample->middle, axis.point, sample->extent);
  sc_v3 ahead;
  if (!optical_axis(job, &axis, &ahead)) return false;
  /* A lens bends the rows, and then any axis through the view will do. */
  const sc_v3 inwards = v3_unit(radial(&axis, (sc_v3){0, 0, 0}));
  if (!(v3_dot(ahead, inwards) > 0.8F)) ahead = inwards;
  *camera = (sc_camera){
      .projection = SC_PINHOLE, .origin = origin, .basis = sc_view_basis(ahead, axis.along)};
  return true;
}

static void profiler_from_rows(const row_job* job, const sc_scan_sample* sample,
                               sc_camera* camera) {
  const sc_v3 normal = v3_of(sc_eigen_top_vector(&job->eigen));
  sc_v3 travel = {0, 0, 0};
  for (const run* row = job->runs; row < job->runs + job->count; ++row)
    travel = v3_add(travel, v3_unit(v3_sub(row->points[RUN - 1], row->points[0])));
  const sc_m3 plane = sc_view_basis(normal, travel);
  const row_axis axis = {.along = plane.x, .sideways = plane.y};
  const sc_v3 right = v3_unit(v3_along(plane.x, plane.y, -even_shift(job, &axis)));
  *camera = sc_parallel_camera(sc_view_basis(v3_unit(v3_cross(right, normal)), right),
                               sample->middle, sample->extent);
}

static bool camera_from_rows(row_job* job, const sc_scan_sample* sample, sc_camera* camera) {
  for (int round = 0; round <= TRIMS; ++round) {
    if (job->count < LEAST_RUNS || !decompose_normals(job)) return false;
    if (round < TRIMS) trim(job, v3_of(job->eigen.vectors));
  }
  const double* spread = job->eigen.values;
  if (spread[1] < PARALLEL_SPREAD * spread[2]) {
    profiler_from_rows(job, sample, camera);
    return true;
  }
  return spread[0] < 0.05 * spread[1] && pinhole_from_rows(job, sample, camera);
}

bool sc_camera_from_order(spincue_context* context, const sc_source* source,
                          const sc_scan_sample* sample, sc_camera* camera) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  row_job job = {.runs = SC_NEW(scratch, run, MOST_RUNS),
                 .values = SC_NEW(scratch, float, (size_t)MOST_RUNS* RUN)};
  if (!sc_eigen_create(context, 3, &job.eigen) || !sc_ok(context)) return false;
  const size_t tries = sc_fewer(sample->count, MOST_RUNS);
  for (size_t i = 0; i < tries; ++i) {
    run* row = &job.runs[job.count];
    job.count += read_run(source, sample, sample->index[sample->count * i / tries], row) &&
                 fit_plane(&job.eigen, row);
  }
  const bool found = camera_from_rows(&job, sample, camera);
  sc_arena_release(scratch, mark);
  return found;
}
