#include "support/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In image widths. */
constexpr double FOCAL_LENGTH = 1.4;

static pose scene_from_table() { return make_pose((vec3){1, 0, 0}, 145, (vec3){0, 0, 700}); }

body on_table(const mesh* shape, double x, double y, double tilt_degrees, double turn_degrees) {
  const pose tilt = make_pose((vec3){1, 0, 0}, tilt_degrees, (vec3){0, 0, 0});
  double lowest = INFINITY;
  for (size_t i = 0; i < shape->vertex_count; ++i) {
    lowest = fmin(lowest, transform(tilt, shape->vertices[i]).z);
  }
  const pose place = make_pose((vec3){0, 0, 1}, turn_degrees, (vec3){x, y, -lowest});
  return (body){shape, compose(scene_from_table(), compose(place, tilt))};
}

pose table_turn(double degrees) {
  const vec3 origin = {0, 0, 0}, middle = transform(scene_from_table(), origin);
  const vec3 normal = rotate(scene_from_table(), (vec3){0, 0, 1});
  const vec3 turned_middle = transform(make_pose(normal, degrees, origin), middle);
  return make_pose(normal, degrees, subtract(middle, turned_middle));
}

/* Keeps the hit of a pixel's ray on a triangle, if it is the nearest so far. */
static void cast_ray(scan* scene, size_t pixel, vec3 ray, const vec3* corners, uint32_t label) {
  double shares[3];
  for (int i = 0; i < 3; ++i) shares[i] = dot(ray, cross(corners[i], corners[(i + 1) % 3]));
  const double sum = shares[0] + shares[1] + shares[2];
  if (fabs(sum) < 1e-9 || shares[0] / sum < 0 || shares[1] / sum < 0 || shares[2] / sum < 0) return;
  const double depth = dot(corners[0], cross(corners[1], corners[2])) / sum;
  if (depth >= scene->points[pixel].z) return;
  scene->points[pixel] = times(ray, depth);
  scene->labels[pixel] = label;
}

static void draw_triangle(scan* scene, const vec3* corners, uint32_t label) {
  const long width = (long)scene->width, height = (long)scene->count / width;
  const double focal = FOCAL_LENGTH * (double)width;
  const double centre_u = (double)width / 2, centre_v = (double)height / 2;
  double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
  for (int i = 0; i < 3; ++i) {
    const double u = centre_u + focal * corners[i].x / corners[i].z;
    const double v = centre_v + focal * corners[i].y / corners[i].z;
    left = fmin(left, u);
    right = fmax(right, u);
    top = fmin(top, v);
    bottom = fmax(bottom, v);
  }
  for (long v = (long)fmax(top, 0); v <= (long)bottom && v < height; ++v) {
    for (long u = (long)fmax(left, 0); u <= (long)right && u < width; ++u) {
      const vec3 ray = {((double)u - centre_u) / focal, ((double)v - centre_v) / focal, 1};
      cast_ray(scene, (size_t)(v * width + u), ray, corners, label);
    }
  }
}

static void draw_body(scan* scene, body drawn, uint32_t label) {
  for (size_t i = 0; i < drawn.shape->triangle_count; ++i) {
    vec3 corners[3];
    for (size_t k = 0; k < 3; ++k) {
      const vec3 vertex = drawn.shape->vertices[drawn.shape->triangles[3 * i + k]];
      corners[k] = transform(drawn.scene_from_model, vertex);
    }
    draw_triangle(scene, corners, label);
  }
}

scan scan_table(const body* bodies, size_t body_count, size_t width, double noise) {
  const size_t count = width * (width * 3 / 4);
  scan scene = {allocate(count, sizeof(vec3)), allocate(count, sizeof(uint32_t)), count, width,
                (vec3){0, 0, 0}};
  for (size_t i = 0; i < count; ++i) scene.points[i] = (vec3){NAN, NAN, NAN};

  /* The table does not fill the image, so that each scan has missing returns. */
  mesh table = make_box((vec3){520, 500, 20});
  const pose lowered = make_pose((vec3){0, 0, 1}, 0, (vec3){0, 0, -10});
  draw_body(&scene, (body){&table, compose(scene_from_table(), lowered)}, 0);
  free_mesh(&table);
  for (size_t i = 0; i < body_count; ++i) draw_body(&scene, bodies[i], (uint32_t)i + 1);

  uint64_t random = 1;
  for (size_t i = 0; i < count; ++i) {
    scene.points[i] = times(scene.points[i], 1 + noise * next_normal(&random) / scene.points[i].z);
  }
  return scene;
}

scan copy_scan(const scan* original) {
  scan copy = *original;
  copy.points = allocate(copy.count, sizeof(vec3));
  copy.labels = allocate(copy.count, sizeof(uint32_t));
  memcpy(copy.points, original->points, copy.count * sizeof(vec3));
  memcpy(copy.labels, original->labels, copy.count * sizeof(uint32_t));
  return copy;
}

void move_scan(scan* scene, pose motion) {
  for (size_t i = 0; i < scene->count; ++i) scene->points[i] = transform(motion, scene->points[i]);
  scene->viewpoint = transform(motion, scene->viewpoint);
}

void shuffle_scan(scan* scene) {
  uint64_t random = 2;
  for (size_t i = scene->count; i-- > 1;) {
    const size_t other = (size_t)(next_uniform(&random) * (double)(i + 1));
    const vec3 point = scene->points[i];
    const uint32_t label = scene->labels[i];
    scene->points[i] = scene->points[other];
    scene->labels[i] = scene->labels[other];
    scene->points[other] = point;
    scene->labels[other] = label;
  }
  scene->width = 0;
}

void free_scan(scan* scene) {
  free(scene->points);
  free(scene->labels);
  *scene = (scan){};
}

spincue_cloud view_of(const scan* scene) {
  spincue_cloud cloud = cloud_of(scene->points, scene->count);
  cloud.width = scene->width;
  memcpy(cloud.viewpoint, &scene->viewpoint, sizeof cloud.viewpoint);
  return cloud;
}
