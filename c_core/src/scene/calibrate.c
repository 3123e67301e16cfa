/* The direct linear transform (Hartley and Zisserman, Multiple View Geometry, 7.1), then a
 * polynomial for the lens. */
#include "scene/calibrate.h"

#include "base/least_squares.h"
#include "base/sort.h"

enum { MOST_SIGHTINGS = 256, LEAST_SIGHTINGS = 24, CENTRE_STEPS = 3 };
/* Errors, in pixels: that of float coordinates, one not worth a lens, and the most that serves. */
constexpr float ROUNDING_ERROR = 0.01F;
constexpr float HARMLESS_ERROR = 0.1F;
constexpr float MOST_ERROR = 0.6F;
/* The best projection must fit this many times better than the next, or the scene is a plane,
 * which leaves the camera's place open. */
constexpr double LEAST_MARGIN = 10;
/* In extents: the rays of a camera further off than this are parallel. */
constexpr double MOST_DISTANCE = 300;
/* A sighting with this many times the median error is not on its pixel's ray. */
constexpr float OUTLIER_RATIO = 5;

typedef struct sighting {
  sc_v3 point;
  float u, v; /* from the image's middle, in image sizes */
} sighting;

typedef struct calibration {
  sighting sightings[MOST_SIGHTINGS];
  size_t count;
  sc_v3 middle;
  float extent;
  float image_middle[2], image_size;
  sc_eigen eigen;
} calibration;

typedef struct candidate {
  sc_camera camera;
  float error; /* root mean square, in pixels, each counted up to 1 */
} candidate;

static const candidate NO_CANDIDATE = {.error = INFINITY};

static float error_of(const calibration* job, const sc_camera* camera, const sighting* seen) {
  const sc_projected at = sc_camera_project(camera, seen->point);
  return sqrtf(sc_square(at.u - job->image_middle[0] - seen->u * job->image_size) +
               sc_square(at.v - job->image_middle[1] - seen->v * job->image_size));
}

static candidate rated(const calibration* job, const sc_camera* camera) {
  float sum = 0;
  for (size_t i = 0; i < job->count; ++i)
    sum += sc_square(sc_min(error_of(job, camera, &job->sightings[i]), 1));
  return (candidate){*camera, sqrtf(sum / (float)job->count)};
}

/* As SC_LENS_AFFINE and SC_LENS_BEND have them. */
static void lens_terms(double x, double y, double terms[SC_LENS_TERMS]) {
  const double r2 = x * x + y * y;
  const double all[SC_LENS_TERMS] = {1,     x,      y,      x * x,       x * y,
                                     y * y, x * r2, y * r2, x * r2 * r2, y * r2 * r2};
  memcpy(terms, all, sizeof all);
}

/* Fits the map from each row's first two numbers to its last two. */
static bool fit_lens(calibration* job, float (*rows)[4], size_t terms, sc_lens* lens) {
  static const int DEGREE[SC_LENS_TERMS] = {0, 1, 1, 2, 2, 2, 3, 3, 5, 5};
  float largest = 1e-6F;
  for (size_t i = 0; i < job->count; ++i)
    largest = sc_max(largest, sc_max(fabsf(rows[i][0]), fabsf(rows[i][1])));
  const double size = largest;
  *lens = (sc_lens){};
  for (int axis = 0; axis < 2; ++axis) {
    sc_equations equations = {.unknowns = terms};
    double values[SC_LENS_TERMS];
    for (size_t i = 0; i < job->count; ++i) {
      lens_terms(rows[i][0] / size, rows[i][1] / size, values);
      sc_equations_add(&equations, values, rows[i][2 + axis]);
    }
    if (!sc_equations_solve(&equations, &job->eigen, values)) return false;
    for (size_t k = 0; k < terms; ++k)
      (axis ? lens->v : lens->u)[k] = (float)(values[k] / pow(size, DEGREE[k]));
  }
  return true;
}

/* Completes a camera that has its projection, origin and basis. */
static candidate with_lens(calibration* job, sc_camera camera, bool distorted) {
  float forth[MOST_SIGHTINGS][4] = {}, back[MOST_SIGHTINGS][4] = {};
  for (size_t i = 0; i < job->count; ++i) {
    const sighting* seen = &job->sightings[i];
    const sc_projected view = sc_camera_view(&camera, seen->point);
    forth[i][0] = back[i][2] = view.u;
    forth[i][1] = back[i][3] = view.v;
    forth[i][2] = back[i][0] = seen->u * job->image_size;
    forth[i][3] = back[i][1] = seen->v * job->image_size;
  }
  const size_t terms = distorted ? SC_LENS_TERMS : SC_AFFINE_TERMS;
  if (!fit_lens(job, forth, terms, &camera.to_pixel) ||
      !fit_lens(job, back, terms, &camera.to_view)) {
    return NO_CANDIDATE;
  }
  camera.distorted = distorted;
  camera.to_pixel.u[0] += job->image_middle[0];
  camera.to_pixel.v[0] += job->image_middle[1];
  for (int axis = 0; axis < 2; ++axis) {
    camera.middle[axis] = job->image_middle[axis];
    camera.pitch[axis] = hypotf(camera.to_view.u[1 + axis], camera.to_view.v[1 + axis]);
  }
  return rated(job, &camera);
}

static sc_v3 v3_of(const double* a) { return (sc_v3){(float)a[0], (float)a[1], (float)a[2]}; }

/* Solves for the 3 x `columns` projection of (point - origin) / extent, and 1 if there are four. It
 * is left as the first eigenvector. */
static bool solve_projection(calibration* job, sc_v3 origin, size_t columns) {
  sc_equations equations = {.unknowns = 3 * columns};
  for (size_t i = 0; i < job->count; ++i) {
    const sighting* seen = &job->sightings[i];
    const sc_v3 offset = v3_sub(seen->point, origin);
    const sc_v3 p = columns == 3 ? v3_unit(offset) : v3_scale(offset, 1 / job->extent);
    const double point[4] = {p.x, p.y, p.z, 1};
    for (size_t axis = 0; axis < 2; ++axis) {
      double terms[12] = {};
      for (size_t k = 0; k < columns; ++k) {
        terms[columns * axis + k] = point[k];
        terms[2 * columns + k] = -(axis ? seen->v : seen->u) * point[k];
      }
      sc_equations_add(&equations, terms, 0);
    }
  }
  return sc_equations_decompose(&equations, &job->eigen);
}

static candidate pinhole_at(calibration* job, sc_v3 origin) {
  if (!solve_projection(job, origin, 3)) return NO_CANDIDATE;
  const sc_v3 along_rows = v3_of(job->eigen.vectors);
  const sc_v3 along_axis = v3_of(job->eigen.vectors + 6);
  const sc_v3 ahead = v3_facing(v3_unit(along_axis), v3_sub(job->middle, origin));
  const sc_v3 right = v3_scale(along_rows, v3_dot(along_axis, ahead));
  const sc_camera camera = {SC_PINHOLE, origin, sc_view_basis(ahead, right), .distorted = false};
  const candidate plain = with_lens(job, camera, false);
  if (plain.error < HARMLESS_ERROR) return plain;
  const candidate bent = with_lens(job, camera, true);
  return bent.error < plain.error / 2 ? bent : plain;
}

static double determinant(const double* projection, int a, int b, int c) {
  const double* x = projection;
  const double* y = projection + 4;
  const double* z = projection + 8;
  return x[a] * (y[b] * z[c] - y[c] * z[b]) - x[b] * (y[a] * z[c] - y[c] * z[a]) +
         x[c] * (y[a] * z[b] - y[b] * z[a]);
}

/* A Gauss-Newton step on the camera's place and its lens together, since a fit with no lens
 * explains distortion by moving the camera. */
static void step_centre(calibration* job, sc_camera* camera) {
  sc_equations equations = {.unknowns = 3 + 2 * SC_LENS_TERMS};
  for (size_t i = 0; i < job->count; ++i) {
    const sighting* seen = &job->sightings[i];
    const sc_projected view = sc_camera_view(camera, seen->point);
    const double nearness = job->extent / sc_max(view.depth, 1e-3F * job->extent);
    for (size_t axis = 0; axis < 2; ++axis) {
      double terms[SC_MOST_UNKNOWNS] = {};
      const double tangent = axis ? view.v : view.u;
      terms[axis] = nearness;
      terms[2] = -tangent * nearness;
      lens_terms(2 * seen->u, 2 * seen->v, terms + 3 + axis * SC_LENS_TERMS);
      sc_equations_add(&equations, terms, tangent);
    }
  }
  double step[SC_MOST_UNKNOWNS];
  if (!sc_equations_solve(&equations, &job->eigen, step)) return;
  camera->origin =
      v3_along(camera->origin, m3_apply(m3_transpose(camera->basis), v3_of(step)), job->extent);
}

static candidate pinhole_anywhere(calibration* job) {
  if (!solve_projection(job, job->middle, 4)) return NO_CANDIDATE;
  const double* values = job->eigen.values;
  if (!(values[1] > LEAST_MARGIN * fabs(values[0]) && values[1] > 1e-8 * (double)job->count))
    return NO_CANDIDATE;
  /* The centre is the null vector of the projection. */
  const double* projection = job->eigen.vectors;
  double centre[3] = {determinant(projection, 1, 2, 3), -determinant(projection, 0, 2, 3),
                      determinant(projection, 0, 1, 3)};
  const double weight = -determinant(projection, 0, 1, 2);
  if (!(sqrt(sc_inner(centre, centre, 3)) < MOST_DISTANCE * fabs(weight))) return NO_CANDIDATE;
  for (int axis = 0; axis < 3; ++axis) centre[axis] /= weight;
  candidate first = pinhole_at(job, v3_along(job->middle, v3_of(centre), job->extent));
  if (first.error < ROUNDING_ERROR || first.error == INFINITY) return first;
  sc_camera moved = first.camera;
  for (int step = 0; step < CENTRE_STEPS; ++step) step_centre(job, &moved);
  const candidate second = pinhole_at(job, moved.origin);
  return second.error < first.error ? second : first;
}

static candidate parallel_rays(calibration* job) {
  sc_v3 gradients[2];
  for (int axis = 0; axis < 2; ++axis) {
    sc_equations equations = {.unknowns = 4};
    for (size_t i = 0; i < job->count; ++i) {
      const sighting* seen = &job->sightings[i];
      const sc_v3 p = v3_scale(v3_sub(seen->point, job->middle), 1 / job->extent);
      sc_equations_add(&equations, (double[]){p.x, p.y, p.z, 1}, axis ? seen->v : seen->u);
    }
    double solution[4];
    if (!sc_equations_solve(&equations, &job->eigen, solution)) return NO_CANDIDATE;
    gradients[axis] = v3_of(solution);
  }
  const sc_m3 basis = sc_view_basis(v3_unit(v3_cross(gradients[0], gradients[1])), gradients[0]);
  return with_lens(job, sc_parallel_camera(basis, job->middle, job->extent), false);
}

/* The stated viewpoint stands unless another camera has under half of its error. */
static candidate best_candidate(calibration* job, sc_v3 stated) {
  const candidate given = pinhole_at(job, stated);
  if (given.error < ROUNDING_ERROR) return given;
  candidate best = parallel_rays(job);
  if (best.error >= ROUNDING_ERROR) {
    const candidate pinhole = pinhole_anywhere(job);
    if (pinhole.error < best.error) best = pinhole;
  }
  return best.error < given.error / 2 ? best : given;
}

/* Returns whether there were any. */
static bool drop_outliers(calibration* job, const sc_camera* camera) {
  float errors[MOST_SIGHTINGS];
  for (size_t i = 0; i < job->count; ++i)
    errors[i] = sc_min(error_of(job, camera, &job->sightings[i]), job->image_size);
  const float limit = MOST_ERROR + OUTLIER_RATIO * sc_quantile(errors, job->count, 0.5F);
  size_t kept = 0;
  for (size_t i = 0; i < job->count; ++i) {
    if (error_of(job, camera, &job->sightings[i]) < limit)
      job->sightings[kept++] = job->sightings[i];
  }
  const bool few = kept < job->count && 20 * kept >= 19 * job->count;
  job->count = kept;
  return few;
}

bool sc_calibrate(spincue_context* context, const sc_scan_sample* sample, size_t width,
                  size_t height, sc_v3 stated, sc_camera* camera) {
  calibration job = {.count = sc_fewer(sample->count, MOST_SIGHTINGS),
                     .middle = sample->middle,
                     .extent = sample->extent,
                     .image_middle = {(float)(width - 1) / 2, (float)(height - 1) / 2},
                     .image_size = sc_max((float)width, (float)height)};
  if (job.count < LEAST_SIGHTINGS || !sc_eigen_create(context, SC_MOST_UNKNOWNS, &job.eigen))
    return false;
  for (size_t i = 0; i < job.count; ++i) {
    const size_t k = sample->count * i / job.count;
    const size_t row = sample->index[k] / width;
    job.sightings[i] = (sighting){
        sample->at[k], ((float)(sample->index[k] % width) - job.image_middle[0]) / job.image_size,
        ((float)row - job.image_middle[1]) / job.image_size};
  }
  candidate best = best_candidate(&job, stated);
  if (best.error > HARMLESS_ERROR && best.error < INFINITY && drop_outliers(&job, &best.camera))
    best = best_candidate(&job, stated);
  *camera = best.camera;
  return best.error < MOST_ERROR;
}
