#include "model/fine.h"

#include "base/sort.h"

/* In sizes: how far a probe steps along a face to find its end. Fillets and chamfers well under
 * this count as sharp. */
constexpr float PROBE = 0.02F;
/* The rest are in probes. The probe is lifted, so that a wall in its way is met above the face. */
constexpr float LIFT = 0.2F;
constexpr float LEAST_OVERHANG = 0.2F;
constexpr float MOST_DROP = 0.35F;
constexpr float FLATNESS = 0.03F;
/* A face narrower than this is a sheet's edge, whose ends a scan does not show apart. */
constexpr float LEAST_WIDTH = 0.7F;

/* Along a Morton curve, one face after the other, so that equal steps of it cover equal areas. */
static uint64_t curve_key(sc_v3 at, sc_v3 normal) {
  const uint32_t packed = sc_pack_unit(v3_scale(at, 1 / SC_MOST_DIAMETER));
  const float largest = sc_max(fabsf(normal.x), sc_max(fabsf(normal.y), fabsf(normal.z)));
  const float parts[3] = {normal.x, normal.y, normal.z};
  uint64_t key = 0;
  for (uint64_t axis = 0; axis < 3; ++axis)
    key = fabsf(parts[axis]) == largest ? 2 * axis + (parts[axis] < 0) : key;
  for (int bit = 29; bit >= 0; --bit) key = key << 1 | (packed >> (bit % 3 * 10 + bit / 3) & 1);
  return key;
}

/* Step `index` of the van der Corput sequence over [0, total). */
static size_t evenly(size_t index, size_t total) {
  uint64_t reversed = 0;
  for (int bit = 0; bit < 16; ++bit) reversed = reversed << 1 | (index >> bit & 1);
  return (size_t)(reversed * total >> 16);
}

bool sc_fine_sample(spincue_context* context, sc_arena* arena, const sc_outer_points* outer,
                    sc_surface* fine) {
  const sc_points dense = outer->dense->points;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  uint64_t* keys = SC_NEW(&context->scratch, uint64_t, 2 * dense.count);
  uint32_t* sides = SC_NEW(&context->scratch, uint32_t, 2 * dense.count);
  if (!sc_ok(context)) return false;
  size_t total = 0;
  for (size_t side = 0; side < 2 * dense.count; ++side) {
    if (!(outer->sides[side / 2] >> side % 2 & 1)) continue;
    keys[total] = curve_key(sc_pose_apply(&outer->model_from_dense, sc_get(dense.at, side / 2)),
                            v3_scale(sc_get(dense.normal, side / 2), side % 2 ? -1.0F : 1.0F));
    sides[total++] = (uint32_t)side;
  }
  size_t count = SC_MOST_FINE_POINTS;
  while (count > total) count /= 2;
  fine->points = sc_new_points(arena, count);
  fine->views = SC_NEW(arena, uint64_t, count);
  const float area =
      (float)total * sc_square(outer->dense->spacing * outer->model_from_dense.scale);
  fine->spacing = 1;
  fine->spacing = sqrtf(area / sc_surface_area(fine));
  if (!sc_arena_ok(context, arena) || !sc_sort(context, keys, sides, total)) return false;
  for (size_t k = 0; k < count; ++k) {
    const size_t i = sides[evenly(k, total)] / 2;
    const bool reversed = sides[evenly(k, total)] % 2;
    sc_set(fine->points.at, k, sc_pose_apply(&outer->model_from_dense, sc_get(dense.at, i)));
    sc_set(fine->points.normal, k, v3_scale(sc_get(dense.normal, i), reversed ? -1.0F : 1.0F));
    fine->views[k] = outer->views[i] & (reversed ? ~outer->facing[i] : outer->facing[i]);
  }
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}

typedef struct rim {
  bool found;
  sc_v3 at, normal, outward;
  float span, clearance;
} rim;

/* Steps from a point of a face, and sees whether that leaves the face behind. Probing needs no
 * topology, so cracks and overlapping solids do no harm. */
static rim probe(const sc_mesh_tree* tree, sc_v3 from, sc_v3 normal, sc_v3 direction) {
  const sc_v3 tip = v3_along(v3_along(from, direction, PROBE), normal, LIFT * PROBE);
  const sc_closest closest = sc_mesh_closest(tree, tip, 2 * PROBE);
  const float height = v3_dot(v3_sub(closest.at, from), normal);
  const sc_v3 at = v3_along(closest.at, normal, -height);
  const sc_v3 overhang = v3_sub(v3_along(from, direction, PROBE), at);
  const bool found = closest.found && height < FLATNESS * PROBE && height > -MOST_DROP * PROBE &&
                     v3_length(overhang) > LEAST_OVERHANG * PROBE;
  return (rim){found, at, normal, .outward = v3_unit(overhang)};
}

/* The first probe may run round a curved face. The second runs straight at the edge. */
static rim rim_near(const sc_mesh_tree* tree, sc_v3 from, sc_v3 normal, float angle) {
  const sc_m3 axes = m3_about(normal);
  const rim first =
      probe(tree, from, normal, v3_along(v3_scale(axes.x, cosf(angle)), axes.y, sinf(angle)));
  if (!first.found) return first;
  const sc_v3 inside = v3_along(first.at, first.outward, -PROBE / 2);
  const sc_closest face = sc_mesh_closest(tree, v3_along(inside, normal, FLATNESS * PROBE), PROBE);
  const sc_v3 up = v3_facing(face.normal, normal);
  if (!face.found || v3_dot(up, normal) < 0.8F) return (rim){};
  rim second =
      probe(tree, face.at, up, v3_unit(v3_along(first.outward, up, -v3_dot(first.outward, up))));
  const sc_v3 behind = v3_along(second.at, second.outward, -LEAST_WIDTH * PROBE);
  second.found = second.found && sc_mesh_closest(tree, behind, FLATNESS * PROBE).found;
  return second;
}

static void measure_room(const sc_mesh_tree* tree, rim* found) {
  found->span = PROBE / 2;
  while (found->span < SC_MOST_SPAN) {
    const sc_v3 at = v3_along(found->at, found->outward, found->span);
    const float distance = sc_mesh_closest(tree, at, SC_CLEARANCE_RUN).distance;
    if (distance < LIFT * PROBE / 2) break;
    found->span = sc_min(found->span + distance, SC_MOST_SPAN);
  }
  const float run = sc_min(found->span / 2, SC_CLEARANCE_RUN);
  found->clearance = sc_mesh_closest(tree, v3_along(found->at, found->outward, run), run).distance;
}

typedef struct rim_job {
  const sc_mesh_tree* tree;
  const sc_points* points;
  rim* rims;
} rim_job;

static void probe_points(void* data, size_t begin, size_t end, int) {
  const rim_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    const float angle = (float)((uint32_t)i * 2654435769U >> 8) * 0x1p-23F * SC_PI;
    job->rims[i] =
        rim_near(job->tree, sc_get(job->points->at, i), sc_get(job->points->normal, i), angle);
    if (job->rims[i].found) measure_room(job->tree, &job->rims[i]);
  }
}

bool sc_find_rims(spincue_context* context, sc_arena* arena, const sc_mesh_tree* tree,
                  const sc_surface* fine, sc_rims* rims) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  /* A partial scan's border is no edge of the part. */
  const size_t probes = fine->closed ? fine->points.count : 0;
  rim_job job = {tree, &fine->points, SC_NEW(&context->scratch, rim, probes)};
  if (!sc_parallel(context, probes, 256, probe_points, &job)) return false;
  size_t total = 0;
  for (size_t i = 0; i < probes; ++i) {
    if (job.rims[i].found) job.rims[total++] = job.rims[i];
  }
  /* As with Buffon's needle, a probe in a random direction overhangs from a band this wide. */
  const float band = PROBE * (1 - 1.45F * LEAST_OVERHANG) / SC_PI;
  const size_t count = sc_fewer(total, SC_MOST_RIMS);
  *rims = (sc_rims){sc_new_points(arena, count), sc_new_vectors(arena, count),
                    SC_NEW(arena, float, count), SC_NEW(arena, float, count),
                    (float)total / (float)fine->points.count * sc_surface_area(fine) / band};
  if (!sc_arena_ok(context, arena)) return false;
  for (size_t i = 0; i < count; ++i) {
    sc_set(rims->points.at, i, job.rims[i].at);
    sc_set(rims->points.normal, i, job.rims[i].normal);
    sc_set(rims->outward, i, job.rims[i].outward);
    rims->span[i] = job.rims[i].span;
    rims->clearance[i] = job.rims[i].clearance;
  }
  sc_arena_release(&context->scratch, mark);
  return true;
}
