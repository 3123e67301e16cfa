#include "descriptor/spin_image.h"

#include <float.h>

#include "base/sort.h"
#include "spatial/bins.h"

/* Queries within a cell of this many radii share one search for neighbours. */
constexpr float GROUP_SIZE = 0.5F;
enum { QUERY_GRAIN = 128, POINT_GRAIN = 8192, SAMPLED_RADII = 255 };

typedef struct spin_job {
  const spincue_cloud* surface;
  const spincue_spin_queries* queries;
  const spincue_spin_options* options;
  spincue_isa isa;
  sc_frame frame;
  sc_bins bins, groups;    /* of the surface and of the queries */
  sc_points points;        /* by cell */
  sc_spin_square* squares; /* a set per worker */
  float* images;
  size_t stride;
} spin_job;

spincue_spin_options spincue_spin_defaults() { return (spincue_spin_options){.width = 8}; }

size_t spincue_spin_bins(unsigned width) { return ((size_t)width + 1) * (2 * (size_t)width + 1); }

/* Zero if it has no direction. One that has unit length already keeps its bits, so that cosines
 * round as they do in PCL. */
static sc_v3 read_direction(const void* items, size_t stride, size_t index) {
  sc_v3 direction = {0, 0, 0};
  if (items) memcpy(&direction, (const char*)items + index * stride, sizeof direction);
  const float length2 = v3_dot(direction, direction);
  if (fabsf(length2 - 1) < 8 * FLT_EPSILON) return direction;
  return length2 > FLT_MIN && length2 < INFINITY ? v3_scale(direction, 1 / sqrtf(length2))
                                                 : (sc_v3){0, 0, 0};
}

static void sort_points(void* data, size_t begin, size_t end, int) {
  const spin_job* job = data;
  const spincue_cloud* surface = job->surface;
  for (size_t i = begin; i < end; ++i) {
    double point[3];
    sc_cloud_point(surface, job->bins.items[i], false, point);
    sc_set(job->points.at, i, sc_frame_local(&job->frame, point));
    if (job->points.normal.x) {
      sc_set(job->points.normal, i,
             read_direction(surface->normals, surface->normal_stride, job->bins.items[i]));
    }
  }
}

/* False if the centre, its radius or a direction that it needs is unusable. */
static bool read_query(const spin_job* job, size_t index, sc_spin_query* query) {
  const spincue_spin_queries* queries = job->queries;
  double centre[3];
  if (!sc_cloud_point(&queries->centres, index, false, centre)) return false;
  const double radius = queries->radii ? queries->radii[index] : job->options->radius;
  query->centre = sc_frame_local(&job->frame, centre);
  query->radius = (float)(radius / job->frame.unit);
  query->normal = read_direction(queries->centres.normals, queries->centres.normal_stride, index);
  query->axis = queries->axes ? read_direction(queries->axes, sizeof(sc_v3), index) : query->normal;
  const float reach = fabsf(query->centre.x) + fabsf(query->centre.y) + fabsf(query->centre.z);
  return reach < job->bins.grid.size * (SC_GRID_REACH - 2) && query->radius > 0 &&
         isnormal(sc_square(query->radius)) && v3_dot(query->axis, query->axis) > 0 &&
         (v3_dot(query->normal, query->normal) > 0 || !sc_spin_compares_normals(job->options));
}

static void write_no_image(const spin_job* job, size_t index) {
  float* image = job->images + index * job->stride;
  for (size_t bin = 0; bin < spincue_spin_bins(job->options->width); ++bin) image[bin] = NAN;
}

/* A ball that holds the spheres of all the queries, with room for rounding. */
static sc_ball enclose(const sc_spin_query* queries, size_t count) {
  sc_v3 shift = {0, 0, 0};
  for (size_t i = 0; i < count; ++i)
    shift = v3_along(shift, v3_sub(queries[i].centre, queries[0].centre), 1 / (float)count);
  sc_ball ball = {v3_add(queries[0].centre, shift), 0};
  for (size_t i = 0; i < count; ++i) {
    const float reach = sqrtf(v3_distance2(queries[i].centre, ball.centre)) + queries[i].radius;
    ball.radius = sc_max(ball.radius, 1.001F * reach);
  }
  return ball;
}

/* `members` lists at most QUERY_GRAIN queries that lie close together. */
static void spin_group(const spin_job* job, const uint32_t* members, size_t count,
                       sc_spin_square* squares) {
  sc_spin_query queries[QUERY_GRAIN];
  uint32_t indices[QUERY_GRAIN];
  size_t usable = 0;
  for (size_t i = 0; i < count; ++i) {
    if (read_query(job, members[i], &queries[usable])) {
      indices[usable++] = members[i];
    } else {
      write_no_image(job, members[i]);
    }
  }
  const sc_grid* grid = &job->bins.grid;
  SC_LOCAL_POINTS(near, SC_MOST_GATHERED);
  const bool shared = usable > 0 && SC_PICK(job->isa, sc_spin_gather)(
                                        &job->points, grid, enclose(queries, usable), &near);
  for (size_t i = 0; i < usable; ++i) {
    if (!SC_PICK(job->isa, sc_spin_image)(shared ? &near : &job->points, shared ? nullptr : grid,
                                          &queries[i], job->options, squares,
                                          job->images + indices[i] * job->stride)) {
      write_no_image(job, indices[i]);
    }
  }
}

static void spin_queries(void* data, size_t begin, size_t end, int worker) {
  const spin_job* job = data;
  const sc_bins* groups = &job->groups;
  sc_spin_square* squares = job->squares + (size_t)worker * sc_spin_squares(job->options);
  for (size_t i = begin; i < end; ++i) {
    if (groups->cell[i] == SC_NONE) write_no_image(job, i);
  }
  end = sc_fewer(end, groups->grid.start[groups->grid.count]);
  while (begin < end) {
    const size_t stop = sc_fewer(end, groups->grid.start[groups->cell[groups->items[begin]] + 1]);
    spin_group(job, groups->items + begin, stop - begin, squares);
    begin = stop;
  }
}

/* The grid's cell size, which only affects speed. */
static double typical_radius(const spin_job* job) {
  if (!job->queries->radii) return job->options->radius;
  const size_t total = job->queries->centres.count;
  float radii[SAMPLED_RADII];
  size_t count = 0;
  for (size_t i = 0; i < total; ++i) {
    const float radius = job->queries->radii[i];
    if (radius > 0 && radius < INFINITY && i * SAMPLED_RADII >= count * total)
      radii[count++] = radius;
  }
  return count > 0 ? sc_quantile(radii, count, 0.5F) : 1;
}

/* Floats are only scaled, by a power of two, so their differences stay exact. Doubles, and floats
 * that lie far out, are moved to their middle. */
static sc_frame choose_frame(const spincue_cloud* surface, double radius) {
  const sc_survey survey = sc_cloud_survey(surface, false);
  sc_frame frame = sc_frame_near(&survey, ldexp(1, ilogb(radius)));
  if (surface->scalar == SPINCUE_FLOAT64) {
    for (int axis = 0; axis < 3; ++axis) {
      if (fabs(survey.median[axis]) > 2 * survey.extent) frame.origin[axis] = survey.median[axis];
    }
  }
  return frame;
}

static bool spin_all(spincue_context* context, spin_job* job) {
  sc_arena* scratch = &context->scratch;
  const double radius = typical_radius(job);
  job->frame = choose_frame(job->surface, radius);
  const sc_source source = {
      .count = job->surface->count, .cloud = job->surface, .frame = job->frame};
  const spincue_cloud* centres = &job->queries->centres;
  const sc_source queries = {.count = centres->count, .cloud = centres, .frame = job->frame};
  const float size = (float)(radius / job->frame.unit);
  sc_arena* keep = &context->keep;
  if (!sc_bin(context, keep, keep, &source, size, SC_BIN_INDICES, &job->bins) ||
      !sc_bin(context, keep, keep, &queries, GROUP_SIZE * size, SC_BIN_INDICES, &job->groups)) {
    return false;
  }
  job->points.count = job->bins.grid.start[job->bins.grid.count];
  job->points.at = sc_new_vectors(scratch, job->points.count);
  if (sc_spin_compares_normals(job->options)) {
    job->points.normal = sc_new_vectors(scratch, job->points.count);
  }
  job->squares =
      SC_NEW(scratch, sc_spin_square, (size_t)context->threads * sc_spin_squares(job->options));
  return sc_parallel(context, job->points.count, POINT_GRAIN, sort_points, job) &&
         sc_parallel(context, job->queries->centres.count, QUERY_GRAIN, spin_queries, job);
}

static const char* fault_of(const spin_job* job) {
  const spincue_spin_options* options = job->options;
  const spincue_spin_queries* queries = job->queries;
  if (options->width < 1 || options->width > SPINCUE_MAX_SPIN_WIDTH) {
    return "the image width must be from 1 to 256";
  }
  if (!(options->support_angle_cos >= 0 && options->support_angle_cos <= 1)) {
    return "the support angle's cosine must be from 0 to 1";
  }
  if (!queries->radii && !(options->radius > 0 && isnormal(options->radius))) {
    return "spin images need a positive radius";
  }
  if (queries->centres.count == 0) return nullptr;
  if (!job->images) return "the images are null";
  if (job->stride < spincue_spin_bins(options->width) ||
      job->stride > PTRDIFF_MAX / sizeof(float) / queries->centres.count) {
    return "the stride does not suit images of this width";
  }
  const bool compares = sc_spin_compares_normals(options);
  if (!queries->centres.normals && (compares || !queries->axes)) {
    return "the centres need normals";
  }
  if (compares && !job->surface->normals && job->surface->count > 0) {
    return "a support angle or an angular image needs the surface's normals";
  }
  return nullptr;
}

spincue_status spincue_spin_images(spincue_context* context, const spincue_cloud* surface,
                                   const spincue_spin_queries* queries,
                                   const spincue_spin_options* options, float* images,
                                   size_t stride) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  const spincue_spin_options chosen = options ? *options : spincue_spin_defaults();
  spin_job job = {.surface = surface,
                  .queries = queries,
                  .options = &chosen,
                  .isa = context->isa,
                  .images = images,
                  .stride = stride};
  if (!queries) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the queries are null");
  } else if (sc_cloud_check(context, surface, "surface") &&
             sc_cloud_check(context, &queries->centres, "cloud of centres")) {
    const char* fault = fault_of(&job);
    if (fault) sc_fail(context, SPINCUE_INVALID_ARGUMENT, "%s", fault);
    if (sc_progress(context, "spin images", 0) && queries->centres.count > 0)
      spin_all(context, &job);
  }
  return sc_end(context);
}
