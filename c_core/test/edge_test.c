/* The scan's edges and the model's creases, against the sides of analytic shapes. */
#include <math.h>
#include <stdlib.h>

#include "model/model.h"
#include "scene/edges.h"
#include "scene/scene.h"
#include "support/world.h"

static const vec3 PLATE = {120, 70, 3};
enum { WIDTH = 480, SPACING = 5 };

static vec3 wide(sc_v3 a) { return (vec3){a.x, a.y, a.z}; }

/* Into the frame that a pose starts from. */
static vec3 turned_back(pose motion, vec3 a) {
  return (vec3){dot(rotate(motion, (vec3){1, 0, 0}), a), dot(rotate(motion, (vec3){0, 1, 0}), a),
                dot(rotate(motion, (vec3){0, 0, 1}), a)};
}

typedef struct edge_tally {
  double on_outline, outwards, elsewhere; /* lengths in the middle of the table */
} edge_tally;

static edge_tally tally_edges(double noise) {
  mesh plate = make_box(PLATE);
  const body lying = on_table(&plate, 0, 0, 0, 25);
  scan scanned = scan_table(&lying, 1, WIDTH, noise);
  const spincue_cloud cloud = view_of(&scanned);
  spincue_context* context = make_context(spincue_context_defaults());
  sc_scene scene = {};
  sc_tiles edges = {};
  assert_true(sc_begin(context) && sc_scene_prepare(context, &context->keep, &cloud, &scene));
  const float spacing = (float)(SPACING / scene.frame.unit);
  sc_edges* found = sc_find_edges(context, &context->keep, &scene.pixels);
  assert_non_null(found);
  sc_trace_contours(found);
  assert_true(sc_sample_contours(context, &found->contours, spacing, 10 * spacing, &edges));

  edge_tally tally = {};
  for (size_t i = 0; i < edges.points.count; ++i) {
    const sc_v3 local = sc_get(edges.points.at, i);
    double world_point[3];
    sc_frame_world(&scene.frame, local, world_point);
    const vec3 at = turned_back(lying.scene_from_model,
                                subtract((vec3){world_point[0], world_point[1], world_point[2]},
                                         transform(lying.scene_from_model, (vec3){0, 0, 0})));
    if (length(at) > 150) continue;
    const vec3 out = turned_back(lying.scene_from_model,
                                 wide(v3_cross(sc_get(edges.points.normal, i),
                                               sc_camera_towards(&scene.pixels.camera, local))));
    const bool on_outline = fabs(fmax(fabs(at.x) - PLATE.x / 2, fabs(at.y) - PLATE.y / 2)) < 2;
    tally.on_outline += SPACING * on_outline;
    tally.outwards += SPACING * (on_outline && out.x * at.x + out.y * at.y > 0);
    tally.elsewhere += SPACING * !on_outline;
  }
  spincue_context_destroy(context);
  free_scan(&scanned);
  free_mesh(&plate);
  return tally;
}

/* The last noise is a fifth of the plate's thickness. */
static void edges_follow_a_plates_outline_and_leave_it(void**) {
  const double perimeter = 2 * (PLATE.x + PLATE.y);
  const double noises[] = {0, 0.2, 0.6};
  for (size_t i = 0; i < COUNT_OF(noises); ++i) {
    const edge_tally tally = tally_edges(noises[i]);
    assert_between(tally.on_outline, 0.5 * perimeter, 1.1 * perimeter);
    assert_between(tally.outwards, 0.9 * tally.on_outline, perimeter * 1.1);
    assert_between(tally.elsewhere, 0, 0.1 * perimeter);
  }
}

static double crease_length(const spincue_model* model) {
  return (double)model->creases.points.count * SC_CREASE_SPACING * model->frame.unit;
}

static void a_boxs_creases_are_its_twelve_edges(void**) {
  const vec3 size = {90, 60, 40};
  mesh box = make_box(size);
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_model* model = train_mesh(context, &box);
  const double total = 4 * (size.x + size.y + size.z);
  assert_near(crease_length(model), total, 0.25 * total);
  for (size_t i = 0; i < model->creases.points.count; ++i) {
    double at[3];
    sc_frame_world(&model->frame, sc_get(model->creases.points.at, i), at);
    const int faces = (fabs(fabs(at[0]) - size.x / 2) < 0.2) +
                      (fabs(fabs(at[1]) - size.y / 2) < 0.2) +
                      (fabs(fabs(at[2]) - size.z / 2) < 0.2);
    assert_between(faces, 2, 3);
  }
  assert_false(model->long_axis.slides);
  spincue_model_destroy(model);
  spincue_context_destroy(context);
  free_mesh(&box);
}

static void a_ring_has_no_creases_and_a_rod_two_circles(void**) {
  mesh shapes[2] = {make_ring(40, 12), make_cylinder(6, 280)};
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_model* ring = train_mesh(context, &shapes[0]);
  spincue_model* rod = train_mesh(context, &shapes[1]);
  assert_int_equal(ring->creases.points.count, 0);
  assert_near(crease_length(rod), 2 * 2 * PI * 6, 25);
  assert_true(rod->long_axis.slides);
  assert_near(fabsf(rod->long_axis.direction.z), 1, 1e-3);
  assert_near(spincue_model_describe(rod).diameter, 280, 3);
  spincue_model_destroy(ring);
  spincue_model_destroy(rod);
  spincue_context_destroy(context);
  for (int i = 0; i < 2; ++i) free_mesh(&shapes[i]);
}

int main() {
  const struct CMUnitTest tests[] = {cmocka_unit_test(edges_follow_a_plates_outline_and_leave_it),
                                     cmocka_unit_test(a_boxs_creases_are_its_twelve_edges),
                                     cmocka_unit_test(a_ring_has_no_creases_and_a_rod_two_circles)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
