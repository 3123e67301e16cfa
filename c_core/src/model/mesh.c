/* Vertex clustering with quadric error metrics (Lindstrom 2000): one pass, whatever the topology,
 * and sharp edges stay where they are. With tiny cells it only joins shared corners. */
#include "model/mesh.h"

#include "base/sort.h"
#include "model/closest.h"
#include "model/surface.h"

/* In sizes. Nothing further than this from the centroid is part of the outer surface. */
constexpr float REACH = 2 * SC_MOST_DIAMETER;
enum { KEY_BITS = 21 };
constexpr float JOINING_CELL = 4.1F * SC_MOST_DIAMETER / (1 << KEY_BITS);
/* A surface at a random slant leaves about this many triangles to the square of a cell. */
constexpr float TRIANGLES_PER_CELL = 3;
constexpr float CELL_GROWTH = 1.25F;
/* Along a flat or straight stretch, this share of the quadric holds a vertex at the mean. */
constexpr float PULL_TO_MEAN = 1e-3F;
constexpr uint32_t UNUSED = UINT32_MAX;

typedef struct clustering {
  sc_mesh given;     /* a vertex out of reach is NaN */
  uint32_t* cluster; /* per given vertex */
  size_t count;
} clustering;

static bool cluster_vertices(spincue_context* context, float cell, clustering* job) {
  const size_t count = job->given.vertex_count;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint64_t* keys = SC_NEW(&context->scratch, uint64_t, count);
  uint32_t* order = SC_NEW(&context->scratch, uint32_t, count);
  if (!sc_ok(context)) return false;
  size_t usable = 0;
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 at =
        v3_scale(v3_add(job->given.vertices[i], (sc_v3){REACH, REACH, REACH}), 1 / cell);
    job->cluster[i] = UNUSED;
    if (isnan(at.x)) continue;
    keys[usable] = ((uint64_t)at.x << KEY_BITS | (uint64_t)at.y) << KEY_BITS | (uint64_t)at.z;
    order[usable++] = (uint32_t)i;
  }
  if (!sc_sort(context, keys, order, usable)) return false;
  job->count = 0;
  for (size_t i = 0; i < usable; ++i) {
    job->count += i == 0 || keys[i] != keys[i - 1];
    job->cluster[order[i]] = (uint32_t)job->count - 1;
  }
  sc_arena_release(&context->scratch, mark);
  return true;
}

/* False if the triangle collapses. */
static bool clustered_corners(const clustering* job, size_t triangle, uint32_t corners[3]) {
  bool usable = true;
  for (size_t k = 0; k < 3; ++k) {
    corners[k] = job->cluster[job->given.corners[3 * triangle + k]];
    usable &= corners[k] != UNUSED;
  }
  return usable && corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
}

static size_t count_survivors(const clustering* job) {
  size_t count = 0;
  uint32_t corners[3];
  for (size_t i = 0; i < job->given.triangle_count; ++i)
    count += clustered_corners(job, i, corners);
  return count;
}

static float first_simplifying_cell(const sc_mesh* mesh) {
  double area = 0;
  for (size_t i = 0; i < mesh->triangle_count; ++i) {
    const float doubled = v3_length(sc_triangle_normal(sc_mesh_triangle(mesh, i)));
    area += isnan(doubled) ? 0 : doubled / 2;
  }
  /* Halved, since a CAD mesh spends its triangles on a small share of its area. */
  return sc_clamp(sqrtf(TRIANGLES_PER_CELL * (float)area / SC_MOST_TRIANGLES) / 2, JOINING_CELL,
                  0.01F);
}

/* The squared distances to the planes around a cluster, about its first vertex. */
typedef struct quadric {
  sc_v3 origin, sum, pull;
  sc_m3 planes;
  float count;
} quadric;

static void add_corner(quadric* to, sc_v3 corner, sc_v3 normal, float weight) {
  if (to->count == 0) to->origin = corner;
  const sc_v3 offset = v3_sub(corner, to->origin);
  const sc_v3 weighted = v3_scale(normal, weight);
  to->sum = v3_add(to->sum, offset);
  to->pull = v3_along(to->pull, weighted, v3_dot(normal, offset));
  to->planes = (sc_m3){v3_along(to->planes.x, weighted, normal.x),
                       v3_along(to->planes.y, weighted, normal.y),
                       v3_along(to->planes.z, weighted, normal.z)};
  ++to->count;
}

static sc_v3 best_place(const quadric* q, float cell) {
  const sc_v3 mean = v3_scale(q->sum, 1 / q->count);
  const float scale = 1 / sc_max(q->planes.x.x + q->planes.y.y + q->planes.z.z, 1e-30F);
  const sc_m3 a = {v3_along((sc_v3){PULL_TO_MEAN, 0, 0}, q->planes.x, scale),
                   v3_along((sc_v3){0, PULL_TO_MEAN, 0}, q->planes.y, scale),
                   v3_along((sc_v3){0, 0, PULL_TO_MEAN}, q->planes.z, scale)};
  const sc_v3 step = m3_solve(a, v3_scale(v3_sub(q->pull, m3_apply(q->planes, mean)), scale));
  return v3_add(q->origin, v3_length(step) < cell ? v3_add(mean, step) : mean);
}

static bool write_mesh(spincue_context* context, sc_arena* arena, const clustering* job, float cell,
                       sc_mesh* mesh) {
  uint32_t* vertex_of = SC_NEW(&context->scratch, uint32_t, job->count);
  mesh->corners = SC_NEW(arena, uint32_t, 3 * mesh->triangle_count);
  if (!sc_arena_ok(context, arena)) return false;
  memset(vertex_of, 0xFF, job->count * sizeof *vertex_of);
  for (size_t i = 0, written = 0; i < job->given.triangle_count; ++i) {
    uint32_t corners[3];
    if (!clustered_corners(job, i, corners)) continue;
    for (size_t k = 0; k < 3; ++k) {
      if (vertex_of[corners[k]] == UNUSED) vertex_of[corners[k]] = (uint32_t)mesh->vertex_count++;
      mesh->corners[written++] = vertex_of[corners[k]];
    }
  }
  quadric* quadrics = SC_ZEROS(&context->scratch, quadric, mesh->vertex_count);
  mesh->vertices = SC_NEW(arena, sc_v3, mesh->vertex_count);
  if (!sc_arena_ok(context, arena)) return false;
  for (size_t i = 0; i < job->given.triangle_count; ++i) {
    const sc_v3 normal = sc_triangle_normal(sc_mesh_triangle(&job->given, i));
    const float weight = v3_length(normal);
    for (size_t k = 0; k < 3 && !isnan(weight); ++k) {
      const uint32_t given = job->given.corners[3 * i + k];
      const uint32_t vertex = vertex_of[job->cluster[given]];
      if (vertex == UNUSED) continue;
      add_corner(&quadrics[vertex], job->given.vertices[given], v3_unit(normal), weight);
    }
  }
  for (size_t i = 0; i < mesh->vertex_count; ++i)
    mesh->vertices[i] = best_place(&quadrics[i], cell);
  return true;
}

bool sc_mesh_keep(spincue_context* context, sc_arena* arena, const spincue_cloud* vertices,
                  const uint32_t* triangles, size_t triangle_count, const sc_frame* frame,
                  sc_mesh* mesh) {
  *mesh = (sc_mesh){};
  if (triangle_count == 0) return true;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  clustering job = {
      .given = {vertices->count, triangle_count, SC_NEW(&context->scratch, sc_v3, vertices->count),
                (uint32_t*)triangles},
      .cluster = SC_NEW(&context->scratch, uint32_t, vertices->count)};
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < vertices->count; ++i) {
    double point[3];
    const bool finite = sc_cloud_point(vertices, i, false, point);
    const sc_v3 at = sc_frame_local(frame, point);
    job.given.vertices[i] = finite && v3_length(at) < REACH ? at : (sc_v3){NAN, NAN, NAN};
  }
  float cell =
      triangle_count > SC_MOST_TRIANGLES ? first_simplifying_cell(&job.given) : JOINING_CELL;
  while (true) {
    if (!cluster_vertices(context, cell, &job)) return false;
    mesh->triangle_count = count_survivors(&job);
    if (mesh->triangle_count <= SC_MOST_TRIANGLES) break;
    cell *= sc_max(CELL_GROWTH, sqrtf((float)mesh->triangle_count / SC_MOST_TRIANGLES));
  }
  if (!write_mesh(context, arena, &job, cell, mesh) || !sc_mesh_order(context, mesh)) return false;
  sc_arena_release(&context->scratch, mark);
  return true;
}
