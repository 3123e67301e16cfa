#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>

void* allocate(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  if (!memory) abort();
  return memory;
}

/* u and v run from 0 to 1. */
typedef vec3 (*surface)(double u, double v, double first, double second);

static mesh tessellate(surface at, uint32_t columns, uint32_t rows, double first, double second) {
  mesh shape = {allocate((size_t)(columns + 1) * (rows + 1), sizeof(vec3)), 0,
                allocate((size_t)6 * columns * rows, sizeof(uint32_t)), 0};
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const uint32_t a = (uint32_t)shape.vertex_count++, b = a + columns + 1;
      shape.vertices[a] = at((double)column / columns, (double)row / rows, first, second);
      if (row == rows || column == columns) continue;
      const uint32_t corners[6] = {a, a + 1, b + 1, a, b + 1, b};
      for (size_t i = 0; i < 6; ++i) shape.triangles[3 * shape.triangle_count + i] = corners[i];
      shape.triangle_count += 2;
    }
  }
  return shape;
}

static vec3 revolve(double u, double radius, double z) {
  return (vec3){radius * cos(2 * PI * u), radius * sin(2 * PI * u), z};
}

static vec3 on_ellipsoid(double u, double v, double radius, double height) {
  return revolve(u, radius * sin(PI * v), -height * cos(PI * v));
}

static vec3 on_lump(double u, double v, double radius, double sharpness) {
  static const vec3 BUMPS[] = {{1, 0.5, 0.6}, {-0.6, 1, 0.3}, {-0.5, -0.6, 1}, {0.4, -0.7, 0.5}};
  static const double HEIGHTS[] = {0.7, 0.55, 0.45, -0.3};
  const vec3 direction = on_ellipsoid(u, v, 1, 1);
  double reach = 1;
  for (int i = 0; i < 4; ++i) {
    reach += HEIGHTS[i] * exp(sharpness * (dot(direction, unit(BUMPS[i])) - 1));
  }
  return times((vec3){1.35 * direction.x, direction.y, 0.8 * direction.z}, radius * reach);
}

static vec3 on_cylinder(double u, double v, double radius, double height) {
  return revolve(u, v == 0 || v == 1 ? 0 : radius, v < 0.5 ? -height / 2 : height / 2);
}

static vec3 on_ring(double u, double v, double radius, double tube_radius) {
  return revolve(u, radius + tube_radius * cos(2 * PI * v), tube_radius * sin(2 * PI * v));
}

mesh make_lump() { return tessellate(on_lump, 64, 32, 40, 12); }

mesh make_sphere(double radius) { return tessellate(on_ellipsoid, 64, 32, radius, radius); }

mesh make_cylinder(double radius, double height) {
  return tessellate(on_cylinder, 64, 3, radius, height);
}

mesh make_ring(double radius, double tube_radius) {
  return tessellate(on_ring, 64, 24, radius, tube_radius);
}

mesh make_box(vec3 size) {
  static const uint32_t CORNERS[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
  mesh box = {allocate(8, sizeof(vec3)), 8, allocate(36, sizeof(uint32_t)), 12};
  for (int i = 0; i < 8; ++i) {
    box.vertices[i] = (vec3){(i & 1 ? 0.5 : -0.5) * size.x, (i & 2 ? 0.5 : -0.5) * size.y,
                             (i & 4 ? 0.5 : -0.5) * size.z};
  }
  for (int i = 0; i < 36; ++i) box.triangles[i] = CORNERS[i];
  return box;
}

mesh make_steps() {
  static const vec3 SIZES[] = {{110, 64, 24}, {40, 40, 50}, {30, 56, 30}};
  static const vec3 CENTRES[] = {{0, 0, -18}, {-30, 8, 5}, {28, -20, -2}};
  mesh steps = {};
  for (int i = 0; i < 3; ++i) {
    mesh box = make_box(SIZES[i]);
    append_mesh(&steps, &box, make_pose((vec3){0, 0, 1}, i == 2 ? 25 : 0, CENTRES[i]));
    free_mesh(&box);
  }
  return steps;
}

void append_mesh(mesh* whole, const mesh* part, pose motion) {
  mesh both = {nullptr, whole->vertex_count + part->vertex_count, nullptr,
               whole->triangle_count + part->triangle_count};
  both.vertices = allocate(both.vertex_count, sizeof(vec3));
  both.triangles = allocate(3 * both.triangle_count, sizeof(uint32_t));
  for (size_t i = 0; i < whole->vertex_count; ++i) both.vertices[i] = whole->vertices[i];
  for (size_t i = 0; i < 3 * whole->triangle_count; ++i) both.triangles[i] = whole->triangles[i];
  for (size_t i = 0; i < part->vertex_count; ++i) {
    both.vertices[whole->vertex_count + i] = transform(motion, part->vertices[i]);
  }
  for (size_t i = 0; i < 3 * part->triangle_count; ++i) {
    both.triangles[3 * whole->triangle_count + i] =
        part->triangles[i] + (uint32_t)whole->vertex_count;
  }
  free_mesh(whole);
  *whole = both;
}

void free_mesh(mesh* shape) {
  free(shape->vertices);
  free(shape->triangles);
  *shape = (mesh){};
}

double mesh_diameter(const mesh* shape) {
  double squared = 0;
  for (size_t i = 0; i < shape->vertex_count; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const vec3 span = subtract(shape->vertices[i], shape->vertices[j]);
      if (dot(span, span) > squared) squared = dot(span, span);
    }
  }
  return sqrt(squared);
}

double pose_error(const mesh* shape, pose first, pose second) {
  double largest = 0;
  for (size_t i = 0; i < shape->vertex_count; ++i) {
    const vec3 vertex = shape->vertices[i];
    const double error = length(subtract(transform(first, vertex), transform(second, vertex)));
    if (isnan(error)) return INFINITY;
    largest = fmax(largest, error);
  }
  return largest;
}

spincue_cloud cloud_of(const vec3* points, size_t count) {
  return (spincue_cloud){
      .points = points, .count = count, .stride = sizeof(vec3), .scalar = SPINCUE_FLOAT64};
}
