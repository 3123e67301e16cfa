/* The outside of a model is whatever the training views see. That one rule settles winding, hidden
 * inner parts, missing normals and both faces of a sheet. */
#include "model/surface.h"

#include "model/fine.h"
#include "model/spread.h"
#include "model/visibility.h"
#include "spatial/bins.h"

/* In sizes. */
constexpr float SPACING = 1.0F / 64;
/* Points of a cell whose normals agree to this cosine become one surface point. */
constexpr float SAME_FACE = 0.7F;
/* A face with less than this share of a full cell's points is a sliver or a leak in the buffer. */
constexpr float LEAST_FILL = 0.12F;
/* A side seen from less than this share of the other side's views was seen only through a gap. */
constexpr float LEAST_SIDE_SHARE = 0.3F;
/* A cloud with more than this share seen from both sides is a partial scan. */
constexpr float OPEN_SHARE = 0.35F;
/* A viewpoint is believed if it sees this share of a partial scan. */
constexpr float LEAST_IN_VIEW = 0.6F;
/* In square sizes: a compact part has at least this much surface, and one view of it this much. */
constexpr float COMPACT_AREA = 1;
constexpr float COMPACT_VIEW_AREA = 0.3F;
enum { LEAST_VIEWS = 2, MOST_FACES = 8, SPREAD_POINTS = 3072 };

typedef struct outside {
  const sc_dense* dense;
  uint64_t* views;  /* per dense point */
  uint64_t* facing; /* per dense point: the views on the side that its normal points to */
  uint8_t* sides;   /* per dense point: 1 if that side is outside, + 2 if the other is */
  sc_v3 directions[SC_VIEWS];
} outside;

static void find_sides(void* data, size_t begin, size_t end, int) {
  const outside* job = data;
  for (size_t i = begin; i < end; ++i) {
    const sc_v3 normal = sc_get(job->dense->points.normal, i);
    uint64_t facing = 0;
    float weights[2] = {0, 0};
    int counts[2] = {0, 0};
    for (uint64_t left = job->views[i]; left; left &= left - 1) {
      const float cosine = v3_dot(normal, job->directions[__builtin_ctzll(left)]);
      facing |= cosine > 0 ? left & -left : 0;
      weights[cosine <= 0] += fabsf(cosine);
      ++counts[cosine <= 0];
    }
    job->facing[i] = facing;
    job->sides[i] = 0;
    for (int side = 0; side < 2; ++side) {
      if (counts[side] < LEAST_VIEWS || weights[side] < LEAST_SIDE_SHARE * weights[!side]) continue;
      job->sides[i] |= (uint8_t)(1 << side);
    }
  }
}

static bool is_closed(const outside* job) {
  size_t seen = 0;
  size_t two_sided = 0;
  for (size_t i = 0; i < job->dense->points.count; ++i) {
    seen += job->sides[i] != 0;
    two_sided += job->sides[i] == 3;
  }
  return (float)two_sided < OPEN_SHARE * (float)seen;
}

/* A partial scan has one real side: the viewpoint's, or else that of its own normals. With
 * neither, both are kept. */
static void keep_scanned_side(const outside* job, sc_v3 viewpoint) {
  const sc_points points = job->dense->points;
  const int view = sc_nearest_view_baseline(viewpoint);
  size_t in_view = 0;
  size_t agreeing = 0;
  for (size_t i = 0; i < points.count; ++i) {
    in_view += job->views[i] >> view & 1;
    agreeing += job->facing[i] >> view & 1;
  }
  const float distance = v3_length(viewpoint);
  const bool believed =
      distance > 0.75F && distance < 1e6F && (float)in_view > LEAST_IN_VIEW * (float)points.count;
  const bool by_normals = job->dense->sided && (!believed || 10 * agreeing > 9 * in_view);
  if (!by_normals && !believed) return;
  for (size_t i = 0; i < points.count; ++i) {
    const float side = v3_dot(sc_get(points.normal, i), v3_sub(viewpoint, sc_get(points.at, i)));
    job->sides[i] = by_normals || side > 0 ? 1 : 2;
  }
}

/* In the dense points' unit. */
static float outer_diameter(const outside* job) {
  const sc_points points = job->dense->points;
  sc_v3 ends[SC_VIEWS] = {{0, 0, 0}};
  float reach[SC_VIEWS];
  for (int view = 0; view < SC_VIEWS; ++view) reach[view] = -INFINITY;
  for (size_t i = 0; i < points.count; i += 3) {
    const sc_v3 point = sc_get(points.at, i);
    for (int view = 0; view < SC_VIEWS && job->sides[i]; ++view) {
      const float along = v3_dot(point, job->directions[view]);
      if (along <= reach[view]) continue;
      reach[view] = along;
      ends[view] = point;
    }
  }
  float widest2 = 0;
  for (int k = 0; k < SC_VIEWS * SC_VIEWS; ++k) {
    widest2 = sc_max(widest2, v3_distance2(ends[k / SC_VIEWS], ends[k % SC_VIEWS]));
  }
  return sqrtf(widest2);
}

static float size_of(const outside* job, float diameter, bool closed) {
  size_t count = 0;
  for (size_t i = 0; i < job->dense->points.count; ++i) count += job->sides[i] != 0;
  const float area = (float)count * sc_square(job->dense->spacing);
  return sc_clamp(sqrtf(area / (closed ? COMPACT_AREA : COMPACT_VIEW_AREA)),
                  diameter / SC_MOST_DIAMETER, diameter);
}

typedef struct face {
  sc_v3 first_normal, sum, normal_sum;
  uint32_t count;
  uint64_t once, twice; /* the views that see at least one of its points, and at least two */
} face;

static size_t group_faces(const outside* job, const uint32_t* members, size_t count,
                          face faces[MOST_FACES]) {
  size_t face_count = 0;
  for (size_t k = 0; k < 2 * count; ++k) {
    const uint32_t i = members[k / 2];
    const bool reversed = k % 2;
    if (!(job->sides[i] >> reversed & 1)) continue;
    const sc_v3 normal = v3_scale(sc_get(job->dense->points.normal, i), reversed ? -1.0F : 1.0F);
    face* to = faces;
    while (to < faces + face_count && v3_dot(to->first_normal, normal) < SAME_FACE) ++to;
    if (to == faces + MOST_FACES) continue;
    if (to == faces + face_count) faces[face_count++] = (face){.first_normal = normal};
    const uint64_t views = job->views[i] & (reversed ? ~job->facing[i] : job->facing[i]);
    to->sum = v3_add(to->sum, sc_get(job->dense->points.at, i));
    to->normal_sum = v3_add(to->normal_sum, normal);
    to->twice |= to->once & views;
    to->once |= views;
    ++to->count;
  }
  return face_count;
}

/* Merges the outside points by cell and face. The count may exceed what `surface` holds. */
static size_t merge_points(spincue_context* context, const outside* job, float cell_size,
                           const sc_surface* surface) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const sc_source source = {job->dense->points.count, .local = job->dense->points.at};
  sc_bins bins;
  if (!sc_bin(context, &context->scratch, &context->scratch, &source, cell_size, SC_BIN_INDICES,
              &bins)) {
    return 0;
  }
  const float least = LEAST_FILL * sc_square(cell_size / job->dense->spacing);
  size_t count = 0;
  for (size_t cell = 0; cell < bins.grid.count; ++cell) {
    face faces[MOST_FACES];
    const uint32_t first = bins.grid.start[cell];
    const size_t face_count =
        group_faces(job, bins.items + first, bins.grid.start[cell + 1] - first, faces);
    for (const face* f = faces; f < faces + face_count; ++f) {
      if ((float)f->count < least || count++ >= SC_MOST_SURFACE_POINTS) continue;
      sc_set(surface->points.at, count - 1, v3_scale(f->sum, 1 / (float)f->count));
      sc_set(surface->points.normal, count - 1, v3_unit(f->normal_sum));
      surface->views[count - 1] = f->count > 3 ? f->twice : f->once;
    }
  }
  sc_arena_release(&context->scratch, mark);
  return count;
}

/* By area, which the dense points sample evenly and the merged ones do not. */
static sc_v3 outer_centroid(const outside* job) {
  double sum[4] = {0, 0, 0, 1e-9};
  for (size_t i = 0; i < job->dense->points.count; ++i) {
    if (!job->sides[i]) continue;
    const sc_v3 point = sc_get(job->dense->points.at, i);
    sum[0] += point.x;
    sum[1] += point.y;
    sum[2] += point.z;
    ++sum[3];
  }
  return (sc_v3){(float)(sum[0] / sum[3]), (float)(sum[1] / sum[3]), (float)(sum[2] / sum[3])};
}

static bool find_outside(spincue_context* context, const double viewpoint[3], outside* job,
                         bool* closed) {
  const sc_dense* dense = job->dense;
  for (int view = 0; view < SC_VIEWS; ++view) job->directions[view] = sc_view_direction(view);
  job->views = sc_visible_views(context, dense);
  job->facing = SC_NEW(&context->scratch, uint64_t, dense->points.count);
  job->sides = SC_NEW(&context->scratch, uint8_t, dense->points.count);
  if (!sc_parallel(context, dense->points.count, 4096, find_sides, job)) return false;
  *closed = is_closed(job);
  if (dense->outward) {
    memset(job->sides, 1, dense->points.count);
  } else if (!*closed && dense->from_cloud) {
    keep_scanned_side(job, sc_frame_local(&dense->frame, viewpoint));
  }
  return true;
}

bool sc_surface_of(spincue_context* context, sc_arena* arena, const sc_dense* dense,
                   const double viewpoint[3], sc_surface* surface, sc_surface* fine,
                   sc_frame* frame) {
  sc_arena* scratch = &context->scratch;
  outside job = {.dense = dense};
  sc_surface merged = {sc_new_points(scratch, SC_MOST_SURFACE_POINTS),
                       SC_NEW(scratch, uint64_t, SC_MOST_SURFACE_POINTS), .spacing = SPACING};
  float* gaps = SC_NEW(scratch, float, SC_MOST_SURFACE_POINTS);
  if (!find_outside(context, viewpoint, &job, &merged.closed)) return false;

  const float diameter = outer_diameter(&job);
  const float size = size_of(&job, diameter, merged.closed);
  size_t count = diameter > 1e-3F ? merge_points(context, &job, SPACING * size, &merged) : 0;
  while (count > SC_MOST_SURFACE_POINTS) {
    merged.spacing *= 1.05F * sqrtf((float)count / SC_MOST_SURFACE_POINTS);
    count = merge_points(context, &job, merged.spacing * size, &merged);
  }
  if (count < SC_LEAST_SURFACE_POINTS) {
    return sc_fail(context, SPINCUE_BAD_GEOMETRY, "the model has no surface that can be seen");
  }

  *surface = merged;
  surface->diameter = diameter / size;
  surface->points = sc_new_points(arena, count);
  surface->views = SC_NEW(arena, uint64_t, count);
  if (!sc_arena_ok(context, arena)) return false;
  const sc_v3 centroid = outer_centroid(&job);
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 point = v3_sub(sc_get(merged.points.at, i), centroid);
    sc_set(surface->points.at, i, v3_scale(point, 1 / size));
    sc_set(surface->points.normal, i, sc_get(merged.points.normal, i));
    surface->views[i] = merged.views[i];
  }
  SC_PICK(context->isa, sc_spread_surface)(surface, SPREAD_POINTS, gaps);
  sc_frame_world(&dense->frame, centroid, frame->origin);
  frame->unit = dense->frame.unit * size;
  if (fine) *fine = *surface;
  const sc_outer_points outer = {dense,
                                 job.sides,
                                 job.views,
                                 job.facing,
                                 {SC_NO_TURN, v3_scale(centroid, -1 / size), 1 / size}};
  return !fine || dense->from_cloud || sc_fine_sample(context, arena, &outer, fine);
}

bool sc_surface_extract(spincue_context* context, sc_arena* arena, const spincue_cloud* vertices,
                        const uint32_t* triangles, size_t triangle_count, sc_surface* surface,
                        sc_surface* fine, sc_frame* frame) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  sc_dense dense;
  const bool sampled =
      triangle_count ? sc_dense_from_mesh(context, vertices, triangles, triangle_count, &dense)
                     : sc_dense_from_cloud(context, vertices, &dense);
  if (!sampled || !sc_surface_of(context, arena, &dense, vertices->viewpoint, surface, fine, frame))
    return false;
  sc_arena_release(&context->scratch, mark);
  return true;
}
