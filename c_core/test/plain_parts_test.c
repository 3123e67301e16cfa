/* Parts that only their edges place: bars, sheets and packed boxes, of seeded proportions. */
#include <math.h>
#include <stdlib.h>

#include "support/world.h"

enum { WIDTH = 560, MOST_BODIES = 9, DRAWS = 2 };
constexpr double NOISE = 0.15;

static double between(uint64_t* random, double low, double high) {
  return low + (high - low) * next_uniform(random);
}

/* Looks at the centre and at one axis of the shape, which its symmetries leave alone or reverse.
 * A ball has none: give zero. */
static bool lies_as(const spincue_instance* found, body truth, vec3 axis) {
  const pose at = pose_from(found->scene_from_model);
  const vec3 origin = {0, 0, 0};
  return length(subtract(transform(at, origin), transform(truth.scene_from_model, origin))) <
             0.015 * mesh_diameter(truth.shape) &&
         fabs(dot(rotate(at, axis), rotate(truth.scene_from_model, axis))) >=
             length(axis) * cos(2 * PI / 180);
}

/* Of the bodies, exactly the first `wanted` are found. */
static void assert_finds(const mesh* shape, vec3 axis, const body* bodies, size_t count,
                         size_t wanted) {
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_model* model = train_mesh(context, shape);
  scan scene = scan_table(bodies, count, WIDTH, NOISE);
  const spincue_cloud cloud = view_of(&scene);
  spincue_find_result result;
  assert_ok(context, spincue_find(context, (const spincue_model* const[]){model}, 1, &cloud,
                                  nullptr, nullptr, &result));
  assert_int_equal(result.instance_count, wanted);
  for (size_t k = 0; k < wanted; ++k) {
    int matches = 0;
    for (size_t i = 0; i < result.instance_count; ++i)
      matches += lies_as(&result.instances[i], bodies[k], axis);
    assert_int_equal(matches, 1);
  }
  free_scan(&scene);
  spincue_model_destroy(model);
  spincue_context_destroy(context);
}

static void finds_rods_up_to_fifty_times_their_width(void**) {
  uint64_t random = 3;
  const double ratios[DRAWS] = {18, 50};
  for (int draw = 0; draw < DRAWS; ++draw) {
    const double rod_length = between(&random, 280, 330);
    mesh rod = make_cylinder(rod_length / ratios[draw] / 2, rod_length);
    body bodies[3];
    for (int i = 0; i < 3; ++i)
      bodies[i] =
          on_table(&rod, between(&random, -25, 25), 80 * (i - 1), 90, between(&random, 80, 100));
    assert_finds(&rod, (vec3){0, 0, 1}, bodies, 3, 3);
    free_mesh(&rod);
  }
}

static void a_longer_bar_is_not_the_rod(void**) {
  mesh rod = make_cylinder(7, 200);
  mesh rail = make_cylinder(7, 700);
  const body lying = on_table(&rail, 0, 0, 90, 85);
  assert_finds(&rod, (vec3){0, 0, 1}, &lying, 1, 0);
  free_mesh(&rod);
  free_mesh(&rail);
}

static void finds_plates_that_lie_flat(void**) {
  uint64_t random = 5;
  for (int draw = 0; draw < DRAWS; ++draw) {
    mesh plate = make_box(
        (vec3){between(&random, 100, 140), between(&random, 50, 80), between(&random, 2, 4)});
    const body bodies[2] = {on_table(&plate, -90, 20, 0, between(&random, 0, 180)),
                            on_table(&plate, 90, -30, 0, between(&random, 0, 180))};
    assert_finds(&plate, (vec3){1, 0, 0}, bodies, 2, 2);
    free_mesh(&plate);
  }
}

static void finds_boxes_that_are_packed_in_rows(void**) {
  uint64_t random = 7;
  for (int draw = 0; draw < DRAWS; ++draw) {
    const vec3 size = {between(&random, 85, 110), between(&random, 55, 70),
                       between(&random, 25, 40)};
    const double gap = between(&random, 4, 6);
    mesh box = make_box(size);
    body bodies[MOST_BODIES];
    for (int i = 0; i < MOST_BODIES; ++i) {
      const int row = i / 3;
      bodies[i] = on_table(&box, (size.x + gap) * (i % 3 - 1), (size.y + gap) * (row - 1), 0, 0);
      bodies[i].scene_from_model = compose(table_turn(20 + 35 * draw), bodies[i].scene_from_model);
    }
    assert_finds(&box, (vec3){1, 0, 0}, bodies, MOST_BODIES, MOST_BODIES);
    free_mesh(&box);
  }
}

static void a_smaller_part_is_not_the_model(void**) {
  mesh lump = make_lump();
  mesh smaller = make_lump();
  for (size_t i = 0; i < smaller.vertex_count; ++i)
    smaller.vertices[i] = times(smaller.vertices[i], 0.9);
  const body lying = on_table(&smaller, 0, 0, 40, 70);
  assert_finds(&lump, (vec3){0, 0, 1}, &lying, 1, 0);
  free_mesh(&lump);
  free_mesh(&smaller);
}

static void finds_a_cube_that_is_sampled_all_round(void**) {
  enum { POINTS = 50000, POSES = 6 };
  mesh cube = make_box((vec3){50, 50, 50});
  spincue_context* context = make_context(spincue_context_defaults());
  spincue_model* model = train_mesh(context, &cube);
  vec3* points = allocate(POINTS, sizeof *points);
  uint64_t random = 11;
  for (int draw = 0; draw < POSES; ++draw) {
    const vec3 axis = {next_normal(&random), next_normal(&random), next_normal(&random)};
    const pose moved = make_pose(unit(axis), between(&random, 0, 180), (vec3){0, 0, 260});
    for (size_t i = 0; i < POINTS; ++i) {
      double at[3] = {between(&random, -25, 25), between(&random, -25, 25),
                      between(&random, -25, 25)};
      at[i % 3] = copysign(25, at[i % 3]);
      points[i] = transform(moved, (vec3){at[0], at[1], at[2]});
    }
    const spincue_cloud cloud = cloud_of(points, POINTS);
    spincue_find_result result;
    assert_ok(context, spincue_find(context, (const spincue_model* const[]){model}, 1, &cloud,
                                    nullptr, nullptr, &result));
    assert_false(result.scene.has_viewpoint);
    assert_int_equal(result.instance_count, 1);
    assert_near(result.instances[0].centre[2], 260, 0.5);
  }
  free(points);
  spincue_model_destroy(model);
  spincue_context_destroy(context);
  free_mesh(&cube);
}

static void finds_balls(void**) {
  mesh ball = make_sphere(30);
  const body bodies[2] = {on_table(&ball, -80, 0, 0, 0), on_table(&ball, 60, 40, 0, 0)};
  assert_finds(&ball, (vec3){0, 0, 0}, bodies, 2, 2);
  free_mesh(&ball);
}

static void a_bare_table_holds_no_plate(void**) {
  mesh plate = make_box((vec3){110, 60, 2});
  assert_finds(&plate, (vec3){1, 0, 0}, nullptr, 0, 0);
  free_mesh(&plate);
}

int main() {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_rods_up_to_fifty_times_their_width),
                                     cmocka_unit_test(a_longer_bar_is_not_the_rod),
                                     cmocka_unit_test(finds_plates_that_lie_flat),
                                     cmocka_unit_test(finds_boxes_that_are_packed_in_rows),
                                     cmocka_unit_test(a_smaller_part_is_not_the_model),
                                     cmocka_unit_test(finds_a_cube_that_is_sampled_all_round),
                                     cmocka_unit_test(finds_balls),
                                     cmocka_unit_test(a_bare_table_holds_no_plate)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
