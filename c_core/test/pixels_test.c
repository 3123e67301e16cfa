/* The pixels of analytic sensors, whose rays are known, in any frame and with or without a grid. */
#include "scene/pixels.h"

#include <stdlib.h>

#include "scene/scene.h"
#include "support/world.h"

enum { WIDTH = 240, HEIGHT = 180, COUNT = WIDTH * HEIGHT };
constexpr double FOCAL = 300;
constexpr double NOISE = 0.2;

typedef struct ray {
  vec3 origin, direction;
} ray;

typedef ray (*sensor)(double u, double v);

static ray pinhole(double u, double v) {
  return (ray){{0, 0, 0}, {(u - 110) / FOCAL, (v - 95) / FOCAL, 1}};
}

/* Its corners are seven pixels from where a pinhole has them. */
static ray barrel(double u, double v) {
  const vec3 plain = pinhole(u, v).direction;
  const double stretch = 1 + 0.18 * (plain.x * plain.x + plain.y * plain.y);
  return (ray){{0, 0, 0}, {plain.x * stretch, plain.y * stretch, 1}};
}

static ray profiler(double u, double v) { return (ray){{2 * u - 240, 3 * v - 270, 0}, {0, 0, 1}}; }

/* Its rings are not evenly spaced. */
static ray spinning(double u, double v) {
  const double azimuth = 2 * PI * u / WIDTH;
  const double elevation = 0.3 * sin((v - HEIGHT / 2.0) / HEIGHT);
  return (ray){{0, 0, 0},
               {cos(azimuth) * cos(elevation), sin(azimuth) * cos(elevation), sin(elevation)}};
}

static double hit_ball(ray r, vec3 centre, double radius) {
  const vec3 offset = subtract(centre, r.origin);
  const double a = dot(r.direction, r.direction), b = dot(offset, r.direction);
  const double root = b * b - a * (dot(offset, offset) - radius * radius);
  if (root < 0) return INFINITY;
  /* From inside, the far wall. */
  const double near = (b - sqrt(root)) / a, far = (b + sqrt(root)) / a;
  return near > 0 ? near : far > 0 ? far : INFINITY;
}

/* Balls before a slanted wall, in a round room. */
static double depth_along(ray r) {
  const vec3 balls[] = {{-110, -60, 640}, {90, 70, 600}, {120, -120, 700},
                        {-60, 130, 680},  {500, 80, 0},  {-200, -450, 20}};
  const vec3 normal = {0.1, -0.15, 1};
  double depth = hit_ball(r, (vec3){50, 0, 0}, 1500);
  const double wall = (780 - dot(normal, r.origin)) / dot(normal, r.direction);
  if (wall > 0) depth = fmin(depth, wall);
  for (size_t i = 0; i < COUNT_OF(balls); ++i) depth = fmin(depth, hit_ball(r, balls[i], 70));
  return depth;
}

static scan take_scan(sensor rays) {
  scan taken = {allocate(COUNT, sizeof(vec3)), allocate(COUNT, sizeof(uint32_t)), COUNT, WIDTH,
                (vec3){0, 0, 0}};
  uint64_t random = 3;
  for (size_t i = 0; i < COUNT; ++i) {
    const size_t row = i / WIDTH;
    const ray r = rays((double)(i % WIDTH), (double)row);
    taken.points[i] =
        add(r.origin, times(r.direction, depth_along(r) + NOISE * next_normal(&random)));
  }
  return taken;
}

static spincue_scene* prepare(spincue_context* context, const scan* taken) {
  const spincue_cloud cloud = view_of(taken);
  spincue_scene* scene = nullptr;
  assert_ok(context, spincue_scene_create(context, &cloud, &scene));
  return scene;
}

static sc_v3 local_point(const sc_scene* scene, vec3 point) {
  return sc_frame_local(&scene->frame, (double[]){point.x, point.y, point.z});
}

/* Each point falls on a pixel of its own depth, and that pixel's ray leads back to the sensor. */
static void assert_view(const sc_scene* scene, const scan* taken, sc_projection projection,
                        vec3 viewpoint, vec3 rays) {
  const sc_pixels* pixels = &scene->pixels;
  const sc_camera* camera = &pixels->camera;
  assert_true(scene->has_viewpoint);
  assert_int_equal(camera->projection, projection);
  if (projection == SC_PARALLEL) {
    assert_between(dot((vec3){camera->basis.z.x, camera->basis.z.y, camera->basis.z.z}, rays),
                   0.9999, 1.0001);
  } else {
    const double* found = scene->report.viewpoint;
    assert_between(length(subtract((vec3){found[0], found[1], found[2]}, viewpoint)), 0, 15);
  }
  size_t agreeing = 0;
  for (size_t i = 0; i < taken->count; ++i) {
    const sc_v3 point = local_point(scene, taken->points[i]);
    const sc_projected at = sc_camera_project(camera, point);
    const size_t pixel = sc_pixel_at(pixels, at);
    const float footprint = sc_camera_footprint(camera, at.depth);
    agreeing += fabsf(pixels->depth[pixel] - at.depth) < footprint &&
                v3_distance2(sc_get(pixels->at, pixel), point) < sc_square(2 * footprint);
    const sc_ray back = sc_camera_ray(camera, at.u, at.v);
    assert_between(sqrtf(v3_distance2(v3_along(back.origin, back.direction, at.depth), point)), 0,
                   0.2 * footprint);
  }
  assert_between((double)agreeing / (double)taken->count, 0.92, 1);
}

typedef enum layout { GRID, ROWS, SHUFFLED } layout;

static void check_sensor(spincue_context* context, sensor rays, sc_projection projection,
                         layout kept, uint64_t seed) {
  pose motion = no_motion();
  if (seed > 0) {
    double draws[7];
    for (int i = 0; i < 7; ++i) draws[i] = next_normal(&seed);
    motion = make_pose((vec3){draws[0], draws[1], draws[2]}, 120 * draws[3],
                       times((vec3){draws[4], draws[5], draws[6]}, 900));
  }
  scan taken = take_scan(rays);
  move_scan(&taken, motion);
  const vec3 viewpoint = taken.viewpoint;
  if (projection != SC_SPINNING) taken.viewpoint = (vec3){0, 0, 0};
  if (kept == SHUFFLED) shuffle_scan(&taken);
  if (kept == ROWS) taken.width = 0;
  spincue_scene* prepared = prepare(context, &taken);
  const sc_scene* scene = &prepared->scene;
  assert_view(scene, &taken, projection, viewpoint, rotate(motion, (vec3){0, 0, 1}));
  for (size_t i = 0; i < COUNT && kept == GRID && projection != SC_SPINNING; ++i) {
    const sc_projected at =
        sc_camera_project(&scene->pixels.camera, local_point(scene, taken.points[i]));
    const size_t row = i / WIDTH;
    assert_near(at.u, (double)(i % WIDTH), 0.1);
    assert_near(at.v, (double)row, 0.1);
  }
  if (kept == GRID && projection != SC_SPINNING)
    assert_near(scene->report.noise, NOISE, 0.25 * NOISE);
  spincue_scene_destroy(prepared);
  free_scan(&taken);
}

enum { SEEDS = 5 };

static void a_pinhole_in_any_frame(void** state) {
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    check_sensor(*state, pinhole, SC_PINHOLE, GRID, seed);
    check_sensor(*state, pinhole, SC_PINHOLE, ROWS, seed);
  }
}

static void a_distorting_lens_in_any_frame(void** state) {
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    check_sensor(*state, barrel, SC_PINHOLE, GRID, seed);
    check_sensor(*state, barrel, SC_PINHOLE, ROWS, seed);
  }
}

static void a_profiler_in_any_frame(void** state) {
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    check_sensor(*state, profiler, SC_PARALLEL, GRID, seed);
    check_sensor(*state, profiler, SC_PARALLEL, ROWS, seed);
  }
  check_sensor(*state, profiler, SC_PARALLEL, SHUFFLED, 0);
}

static void a_spinning_scanner_in_any_frame(void** state) {
  for (uint64_t seed = 0; seed < SEEDS; ++seed)
    check_sensor(*state, spinning, SC_SPINNING, seed % 2 ? SHUFFLED : GRID, seed);
}

static void a_shuffled_scan_gets_its_own_pixels_back(void** state) {
  scan taken = take_scan(pinhole);
  shuffle_scan(&taken);
  spincue_scene* prepared = prepare(*state, &taken);
  const sc_pixels* pixels = &prepared->scene.pixels;
  assert_false(pixels->resampled);
  assert_near(pixels->camera.pitch[0], 1 / FOCAL, 1e-6);
  assert_near(pixels->camera.pitch[1], 1 / FOCAL, 1e-6);
  spincue_scene_destroy(prepared);
  free_scan(&taken);
}

static void marks_strays_mixed_pixels_and_fill_values(void** state) {
  enum { STRAY = 20 * WIDTH + 20, HOLE = 20 * WIDTH + 40, WIRE = 30, FILLED_ROWS = 9 };
  scan taken = take_scan(pinhole);
  taken.points[STRAY] = times(taken.points[STRAY], 0.9);
  taken.points[HOLE].x = NAN;
  /* A wire one pixel wide, and a board whose last column lies between it and the wall. */
  for (size_t row = 10; row < 25; ++row) {
    taken.points[row * WIDTH + WIRE] = times(pinhole(WIRE, (double)row).direction, 500);
    for (size_t u = 60; u <= 70; ++u)
      taken.points[row * WIDTH + u] =
          times(pinhole((double)u, (double)row).direction, u < 70 ? 500 : 620);
  }
  for (size_t i = COUNT - FILLED_ROWS * WIDTH; i < COUNT; ++i)
    taken.points[i] = times(taken.points[i], 65535 / taken.points[i].z);
  spincue_scene* prepared = prepare(*state, &taken);
  const sc_scene* scene = &prepared->scene;
  const float* depth = scene->pixels.depth;
  assert_true(isnan(depth[STRAY]) && isnan(scene->points.local.x[STRAY]));
  assert_true(isnan(depth[17 * WIDTH + 70]));
  assert_true(depth[HOLE] == SC_NO_RETURN && depth[COUNT - 4 * WIDTH + 50] == SC_NO_RETURN);
  assert_near(scene->frame.unit * depth[17 * WIDTH + WIRE], 500, 0.01);
  assert_near(scene->frame.unit * depth[17 * WIDTH + 69], 500, 0.01);
  assert_true(sc_is_measured(depth[STRAY + 1]) && sc_is_measured(depth[17 * WIDTH + 71]));
  assert_between(scene->report.extent, 600, 900);
  spincue_scene_destroy(prepared);
  free_scan(&taken);
}

static ray from_the_side(double u, double v) {
  return (ray){{-350, 0, 100},
               rotate(make_pose((vec3){0, 1, 0}, 30, (vec3){0, 0, 0}), pinhole(u, v).direction)};
}

static void two_stations_have_no_single_view(void** state) {
  scan first = take_scan(pinhole), second = take_scan(from_the_side);
  scan both = {.points = allocate(2 * (size_t)COUNT, sizeof(vec3)), .count = 2 * (size_t)COUNT};
  for (size_t i = 0; i < COUNT; ++i) {
    both.points[i] = first.points[i];
    both.points[COUNT + i] = second.points[i];
  }
  spincue_scene* prepared = prepare(*state, &both);
  assert_false(prepared->scene.has_viewpoint);
  assert_int_equal(prepared->scene.report.valid_points, both.count);
  assert_between(prepared->scene.report.scan_spacing, 1.2, 3.5);
  spincue_scene_destroy(prepared);
  free_scan(&first);
  free_scan(&second);
  free_scan(&both);
}

/* Squashes, stretches and spoils a scan's coordinates. */
static void deform(scan* taken, uint64_t* random) {
  const double factors[] = {1, 1, 1, 1, -1, 0, 1e-7, 1e-3, 1e4, 1e20};
  const double spoilers[] = {NAN, INFINITY, 0, 1e-40, 3e38, -1e300, 1e9};
  const size_t choices = COUNT_OF(factors);
  double scales[3];
  for (int axis = 0; axis < 3; ++axis)
    scales[axis] = factors[(size_t)(next_uniform(random) * (double)choices)];
  const double spoilt = pow(next_uniform(random), 4);
  const size_t kinds = COUNT_OF(spoilers);
  const double spoiler = spoilers[(size_t)(next_uniform(random) * (double)kinds)];
  const bool along_ray = next_uniform(random) < 0.5;
  for (size_t i = 0; i < taken->count; ++i) {
    vec3* point = &taken->points[i];
    *point = (vec3){point->x * scales[0], point->y * scales[1], point->z * scales[2]};
    if (next_uniform(random) < spoilt)
      *point = along_ray ? times(*point, spoiler) : (vec3){point->x, point->y, spoiler};
  }
}

static void any_numbers_give_sound_pixels_or_none(void** state) {
  const sensor sensors[] = {pinhole, barrel, profiler, spinning};
  const size_t widths[] = {WIDTH, 0, 4, COUNT / 4, HEIGHT};
  for (uint64_t seed = 0; seed < 120; ++seed) {
    uint64_t random = seed;
    scan taken = take_scan(sensors[seed % COUNT_OF(sensors)]);
    deform(&taken, &random);
    taken.width = widths[seed % COUNT_OF(widths)];
    if (seed % 3 == 0) taken.count = (size_t)(next_uniform(&random) * 8) * WIDTH;
    spincue_scene* prepared = prepare(*state, &taken);
    const sc_pixels* pixels = &prepared->scene.pixels;
    assert_between(prepared->scene.report.noise, 0, INFINITY);
    assert_between(prepared->scene.report.scan_spacing, 0, INFINITY);
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; ++i) {
      assert_false(pixels->depth[i] <= 0);
      assert_false(sc_is_measured(pixels->depth[i]) && isnan(pixels->at.x[i]));
    }
    spincue_scene_destroy(prepared);
    free_scan(&taken);
  }
}

static int set_up(void** state) {
  *state = make_context(spincue_context_defaults());
  return 0;
}

static int tear_down(void** state) {
  spincue_context_destroy(*state);
  return 0;
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_pinhole_in_any_frame),
      cmocka_unit_test(a_distorting_lens_in_any_frame),
      cmocka_unit_test(a_profiler_in_any_frame),
      cmocka_unit_test(a_spinning_scanner_in_any_frame),
      cmocka_unit_test(a_shuffled_scan_gets_its_own_pixels_back),
      cmocka_unit_test(marks_strays_mixed_pixels_and_fill_values),
      cmocka_unit_test(two_stations_have_no_single_view),
      cmocka_unit_test(any_numbers_give_sound_pixels_or_none),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
