#include "model/closest.h"

#include "base/sort.h"

enum { MOST_PER_LEAF = 4, MOST_DEPTH = 32 };

static const sc_box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static sc_box box_with(sc_box box, sc_v3 point) {
  return (sc_box){v3_least(box.low, point), v3_most(box.high, point)};
}

static size_t leaf_count(const sc_mesh* mesh) {
  size_t leaves = 1;
  while (leaves * MOST_PER_LEAF < mesh->triangle_count) leaves *= 2;
  return leaves;
}

/* Where run `index` of `runs` equal ones starts. */
static size_t run_start(const sc_mesh* mesh, size_t index, size_t runs) {
  return mesh->triangle_count * index / runs;
}

static sc_v3 corner_sum(const sc_mesh* mesh, size_t triangle) {
  const sc_m3 corners = sc_mesh_triangle(mesh, triangle);
  return v3_add(corners.x, v3_add(corners.y, corners.z));
}

static void key_by_longest_axis(const sc_mesh* mesh, const uint32_t* order, size_t run, size_t runs,
                                uint64_t* keys) {
  const size_t begin = run_start(mesh, run, runs);
  const size_t end = run_start(mesh, run + 1, runs);
  sc_box box = EMPTY;
  for (size_t i = begin; i < end; ++i) box = box_with(box, corner_sum(mesh, order[i]));
  const sc_v3 size = v3_sub(box.high, box.low);
  const float longest = sc_max(size.x, sc_max(size.y, size.z));
  const sc_v3 axis =
      size.x == longest ? (sc_v3){1, 0, 0} : (sc_v3){0, size.y == longest, size.y != longest};
  const float scale = 255 / sc_max(longest, 1e-12F);
  for (size_t i = begin; i < end; ++i) {
    const float along = v3_dot(v3_sub(corner_sum(mesh, order[i]), box.low), axis);
    keys[i] = run << 8 | (uint64_t)(along * scale);
  }
}

bool sc_mesh_order(spincue_context* context, sc_mesh* mesh) {
  const size_t count = mesh->triangle_count;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint64_t* keys = SC_NEW(&context->scratch, uint64_t, count);
  uint32_t* order = SC_NEW(&context->scratch, uint32_t, count);
  uint32_t* corners = SC_NEW(&context->scratch, uint32_t, 3 * count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < count; ++i) order[i] = (uint32_t)i;
  for (size_t runs = 1; runs < leaf_count(mesh); runs *= 2) {
    for (size_t run = 0; run < runs; ++run) key_by_longest_axis(mesh, order, run, runs, keys);
    if (!sc_sort(context, keys, order, count)) return false;
  }
  for (size_t i = 0; i < 3 * count; ++i)
    corners[i] = mesh->corners[3 * (size_t)order[i / 3] + i % 3];
  for (size_t i = 0; i < 3 * count; ++i) mesh->corners[i] = corners[i];
  sc_arena_release(&context->scratch, mark);
  return true;
}

bool sc_mesh_tree_build(spincue_context* context, const sc_mesh* mesh, sc_mesh_tree* tree) {
  const size_t leaves = leaf_count(mesh);
  sc_box* boxes = SC_NEW(&context->scratch, sc_box, 2 * leaves);
  if (!sc_ok(context)) return false;
  for (size_t leaf = 0; leaf < leaves; ++leaf) {
    sc_box box = EMPTY;
    const size_t end = 3 * run_start(mesh, leaf + 1, leaves);
    for (size_t i = 3 * run_start(mesh, leaf, leaves); i < end; ++i)
      box = box_with(box, mesh->vertices[mesh->corners[i]]);
    boxes[leaves + leaf] = box;
  }
  for (size_t i = leaves - 1; i > 0; --i) {
    boxes[i] = (sc_box){v3_least(boxes[2 * i].low, boxes[2 * i + 1].low),
                        v3_most(boxes[2 * i].high, boxes[2 * i + 1].high)};
  }
  *tree = (sc_mesh_tree){mesh, leaves, boxes};
  return true;
}

static float box_distance2(const sc_box* box, sc_v3 point) {
  return v3_distance2(point, v3_most(box->low, v3_least(box->high, point)));
}

static sc_v3 closest_on_segment(sc_v3 from, sc_v3 to, sc_v3 point) {
  const sc_v3 edge = v3_sub(to, from);
  return v3_along(from, edge,
                  sc_clamp(v3_dot(v3_sub(point, from), edge) / v3_dot(edge, edge), 0, 1));
}

typedef struct best_point {
  float distance2;
  sc_v3 at, normal;
} best_point;

static void try_triangle(sc_m3 triangle, sc_v3 point, best_point* best) {
  const sc_v3 normal = sc_triangle_normal(triangle);
  const float length2 = v3_dot(normal, normal);
  const float height = v3_dot(v3_sub(point, triangle.x), normal);
  if (!(height * height < best->distance2 * length2)) return;
  const sc_v3 corners[4] = {triangle.x, triangle.y, triangle.z, triangle.x};
  bool inside = true;
  for (int k = 0; k < 3; ++k) {
    const sc_v3 edge = v3_sub(corners[k + 1], corners[k]);
    if (v3_dot(v3_cross(edge, v3_sub(point, corners[k])), normal) >= 0) continue;
    inside = false;
    const sc_v3 at = closest_on_segment(corners[k], corners[k + 1], point);
    const float distance2 = v3_distance2(at, point);
    if (distance2 < best->distance2) *best = (best_point){distance2, at, normal};
  }
  if (inside)
    *best =
        (best_point){height * height / length2, v3_along(point, normal, -height / length2), normal};
}

sc_closest sc_mesh_closest(const sc_mesh_tree* tree, sc_v3 point, float reach) {
  best_point best = {.distance2 = reach * reach};
  struct {
    size_t node;
    float distance2;
  } stack[MOST_DEPTH] = {{1, 0}};
  for (size_t size = 1; size > 0;) {
    const size_t node = stack[--size].node;
    if (stack[size].distance2 >= best.distance2) continue;
    if (node >= tree->leaves) {
      const size_t end = run_start(tree->mesh, node - tree->leaves + 1, tree->leaves);
      for (size_t i = run_start(tree->mesh, node - tree->leaves, tree->leaves); i < end; ++i)
        try_triangle(sc_mesh_triangle(tree->mesh, i), point, &best);
      continue;
    }
    const float distances2[2] = {box_distance2(&tree->boxes[2 * node], point),
                                 box_distance2(&tree->boxes[2 * node + 1], point)};
    const size_t nearer = distances2[1] < distances2[0];
    stack[size].node = 2 * node + !nearer;
    stack[size++].distance2 = distances2[!nearer];
    stack[size].node = 2 * node + nearer;
    stack[size++].distance2 = distances2[nearer];
  }
  if (!(best.distance2 < reach * reach)) return (sc_closest){.distance = reach};
  return (sc_closest){true, sqrtf(best.distance2), best.at, v3_unit(best.normal)};
}
