/* Faces into triangles, against areas that are known. */
#include <math.h>
#include <stdlib.h>

#include "support/world.h"

/* Of the triangles of one face. Any that overlap or leave the face make it too large. */
static double covered_area(spincue_context* context, const vec3* points, uint32_t size,
                           uint32_t first, bool backwards) {
  uint32_t* corners = allocate(size, sizeof *corners);
  for (uint32_t i = 0; i < size; ++i) corners[i] = (first + (backwards ? size - i : i)) % size;
  const spincue_cloud vertices = cloud_of(points, size);
  const spincue_faces faces = {.corners = corners, .sizes = &size, .count = 1};
  const size_t count = spincue_triangle_count(&faces);
  assert_int_equal(count, size - 2);
  uint32_t* triangles = allocate(3 * count, sizeof *triangles);
  assert_ok(context, spincue_triangulate(context, &vertices, &faces, triangles));
  double area = 0;
  for (const uint32_t* at = triangles; at < triangles + 3 * count; at += 3) {
    const vec3 tip = points[at[0]];
    area += length(cross(subtract(points[at[1]], tip), subtract(points[at[2]], tip))) / 2;
  }
  free(corners);
  free(triangles);
  return area;
}

static void assert_covered(spincue_context* context, const vec3* points, uint32_t size,
                           double area) {
  for (uint32_t first = 0; first < size; ++first) {
    assert_near(covered_area(context, points, size, first, false), area, 1e-6 * area);
    assert_near(covered_area(context, points, size, first, true), area, 1e-6 * area);
  }
}

static void notches_holes_and_repeated_corners(void** state) {
  const vec3 notched[] = {{0, 0, 5}, {1, 0, 5}, {3, 0, 5}, {3, 3, 5}, {2, 3, 5},
                          {2, 1, 5}, {2, 1, 5}, {1, 1, 5}, {1, 3, 5}, {0, 3, 5}};
  assert_covered(*state, notched, COUNT_OF(notched), 7);
  /* CAD programs join a hole to the outline by an edge that is walked both ways. */
  const vec3 frame[] = {{0, 0, 0}, {0, 3, 0}, {0, 3, 3}, {0, 0, 3}, {0, 0, 0},
                        {0, 1, 1}, {0, 1, 2}, {0, 2, 2}, {0, 2, 1}, {0, 1, 1}};
  assert_covered(*state, frame, COUNT_OF(frame), 8);
}

/* Writes corners at even angles and random distances, and returns their area. */
static double make_star(uint64_t* random, uint32_t size, vec3* points) {
  const vec3 axis = {next_normal(random), next_normal(random), next_normal(random)};
  const pose motion = make_pose(axis, 360 * next_uniform(random), (vec3){4e5, -6e5, 90});
  const double step = 2 * PI / size;
  double area = 0;
  double last = 1;
  for (uint32_t i = 1; i <= size; ++i) {
    const double radius = i == size ? 1 : 0.1 + next_uniform(random);
    points[i - 1] = transform(motion, (vec3){radius * cos(i * step), radius * sin(i * step), 0});
    area += last * radius * sin(step) / 2;
    last = radius;
  }
  return area;
}

static void random_stars_in_any_plane(void** state) {
  uint64_t random = 1;
  vec3 points[40];
  for (uint32_t size = 3; size <= COUNT_OF(points); ++size) {
    const double area = make_star(&random, size, points);
    assert_covered(*state, points, size, area);
  }
}

static void the_largest_face_and_one_past_it(void** state) {
  uint64_t random = 2;
  uint32_t size = SPINCUE_MAX_CORNERS;
  vec3* points = allocate(size, sizeof *points);
  const double area = make_star(&random, size, points);
  assert_near(covered_area(*state, points, size, 0, false), area, 1e-6 * area);

  uint32_t* corners = allocate(++size, sizeof *corners);
  const spincue_cloud vertices = cloud_of(points, 1);
  const spincue_faces faces = {.corners = corners, .sizes = &size, .count = 1};
  assert_int_equal(spincue_triangulate(*state, &vertices, &faces, nullptr), SPINCUE_TOO_LARGE);
  free(points);
  free(corners);
}

static void odd_faces_keep_their_neighbours_whole(void** state) {
  const vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {NAN, 0, 0}};
  const spincue_cloud vertices = cloud_of(points, COUNT_OF(points));
  /* An empty face, an edge, a bow tie, one with a corner that is not finite, and a square. */
  const uint32_t corners[] = {0, 1, 0, 2, 1, 3, 0, 1, 4, 3, 0, 1, 2, 3};
  const spincue_faces faces = {
      .corners = corners, .sizes = (const uint32_t[]){0, 2, 4, 4, 4}, .count = 5};
  assert_int_equal(spincue_triangle_count(&faces), 6);
  uint32_t triangles[18];
  assert_ok(*state, spincue_triangulate(*state, &vertices, &faces, triangles));
  const uint32_t square[] = {0, 1, 2, 0, 2, 3};
  assert_memory_equal(triangles + 12, square, sizeof square);
}

static void refuses_bad_arguments(void** state) {
  const vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}};
  const spincue_cloud vertices = cloud_of(points, 3);
  const uint32_t corners[] = {0, 1, 2, 3};
  const uint32_t size = 3;
  uint32_t triangles[3];
  const spincue_faces good = {.corners = corners, .sizes = &size, .count = 1};
  const spincue_status statuses[] = {
      spincue_triangulate(nullptr, &vertices, &good, triangles),
      spincue_triangulate(*state, nullptr, &good, triangles),
      spincue_triangulate(*state, &vertices, nullptr, triangles),
      spincue_triangulate(*state, &vertices,
                          &(spincue_faces){.corners = nullptr, .sizes = &size, .count = 1},
                          triangles),
      spincue_triangulate(*state, &vertices,
                          &(spincue_faces){.corners = corners, .sizes = nullptr, .count = 1},
                          triangles),
      spincue_triangulate(*state, &vertices, &good, nullptr)};
  for (size_t i = 0; i < COUNT_OF(statuses); ++i)
    assert_int_equal(statuses[i], SPINCUE_INVALID_ARGUMENT);
  const spincue_faces beyond = {.corners = corners + 1, .sizes = &size, .count = 1};
  assert_int_equal(spincue_triangulate(*state, &vertices, &beyond, triangles),
                   SPINCUE_BAD_GEOMETRY);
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
      cmocka_unit_test(notches_holes_and_repeated_corners),
      cmocka_unit_test(random_stars_in_any_plane),
      cmocka_unit_test(the_largest_face_and_one_past_it),
      cmocka_unit_test(odd_faces_keep_their_neighbours_whole),
      cmocka_unit_test(refuses_bad_arguments),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
