#include "support/machine_parts.h"

#include <math.h>

double random_between(uint64_t* random, double low, double high) {
  return low + (high - low) * next_uniform(random);
}

/* The distance from the axis in a direction. */
typedef struct contour {
  double radius;
  int sides, teeth; /* 0 for none */
  double keyway;    /* its depth and its width */
} contour;

static double reach(contour shape, double angle) {
  if (shape.sides) return shape.radius / cos(remainder(angle, 2 * PI / shape.sides));
  if (shape.teeth)
    return shape.radius * (1 + 0.06 * fmax(-1, fmin(1, 2 * cos(shape.teeth * angle))));
  if (shape.keyway == 0 || cos(angle) <= 0) return shape.radius;
  const double slot = fmin((shape.radius + shape.keyway) / cos(angle),
                           shape.keyway / 2 / (fabs(sin(angle)) + 1e-9));
  return fmax(shape.radius, slot);
}

static mesh extrude(contour outer, contour inner, double low, double high, uint32_t steps) {
  mesh shape = {allocate((size_t)4 * steps, sizeof(vec3)), (size_t)4 * steps,
                allocate((size_t)24 * steps, sizeof(uint32_t)), (size_t)8 * steps};
  for (uint32_t i = 0; i < 4 * steps; ++i) {
    const uint32_t step = i / 4, corner = i % 4;
    const double angle = 2 * PI * step / steps, radius = reach(corner < 2 ? outer : inner, angle);
    shape.vertices[i] = (vec3){radius * cos(angle), radius * sin(angle), corner % 3 ? high : low};
    const uint32_t beside = (i + 4) % (4 * steps), turn = corner == 3 ? -3U : 1;
    const uint32_t corners[6] = {i, beside, beside + turn, i, beside + turn, i + turn};
    for (size_t k = 0; k < 6; ++k) shape.triangles[(size_t)6 * i + k] = corners[k];
  }
  return shape;
}

static void attach(mesh* whole, mesh part, double x, double y) {
  append_mesh(whole, &part, make_pose((vec3){0, 0, 1}, 0, (vec3){x, y, 0}));
  free_mesh(&part);
}

static mesh rod(double radius, double low, double high) {
  return extrude((contour){.radius = radius}, (contour){}, low, high, 48);
}

mesh make_gear(double radius, int teeth, double height, bool keyed) {
  const contour bore = {.radius = radius / 3, .keyway = keyed ? radius / 5 : 0};
  return extrude((contour){.radius = radius, .teeth = teeth}, bore, -height / 2, height / 2,
                 12U * (uint32_t)teeth);
}

mesh make_bolt(double radius, double length) {
  mesh bolt = rod(radius, -length, 0);
  attach(&bolt,
         extrude((contour){.radius = 1.6 * radius, .sides = 6}, (contour){}, 0, 1.3 * radius, 12),
         0, 0);
  return bolt;
}

mesh make_shaft(double radius, double length, double lower_journal, double upper_journal) {
  mesh shaft = rod(0.7 * radius, -length / 2, length / 2);
  attach(&shaft, rod(radius, lower_journal - length / 2, length / 2 - upper_journal), 0, 0);
  return shaft;
}

mesh make_plate(double tile, double thickness, unsigned holes) {
  mesh plate = {};
  for (int i = 0; i < PLATE_COLUMNS * PLATE_ROWS; ++i) {
    const int column = i % PLATE_COLUMNS, row = i / PLATE_COLUMNS;
    const contour hole = {.radius = holes >> i & 1 ? tile / 5 : 0};
    attach(
        &plate,
        extrude((contour){.radius = tile / 2, .sides = 4}, hole, -thickness / 2, thickness / 2, 32),
        tile * (column - (PLATE_COLUMNS - 1) / 2.0), tile * (row - (PLATE_ROWS - 1) / 2.0));
  }
  return plate;
}

mesh subdivide(const mesh* shape, int times_over) {
  const uint32_t cuts = 1U << times_over;
  const size_t count = shape->triangle_count * cuts * cuts;
  mesh fine = {allocate(3 * count, sizeof(vec3)), 0, allocate(3 * count, sizeof(uint32_t)), count};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t* corners = shape->triangles + 3 * (i / cuts / cuts);
    const vec3 a = shape->vertices[corners[0]];
    const vec3 ab = subtract(shape->vertices[corners[1]], a),
               ac = subtract(shape->vertices[corners[2]], a);
    const size_t u = i % cuts, v = i / cuts % cuts;
    for (int k = 0; k < 3; ++k) {
      /* The half of the square that lies outside the triangle is turned into it. */
      const bool turned = u + v >= cuts;
      const double s = (double)(u + (k == 1)) / cuts, t = (double)(v + (k == 2)) / cuts;
      const vec3 step = add(times(ab, turned ? 1 - s : s), times(ac, turned ? 1 - t : t));
      fine.triangles[fine.vertex_count] = (uint32_t)fine.vertex_count;
      fine.vertices[fine.vertex_count++] = add(a, step);
    }
  }
  return fine;
}
