#include "base/wide_least_squares.h"
#include "model/align.h"
#include "model/wide_creases.h"

/* A point's weight fades out as its normal turns from the surface's to this cosine. */
constexpr float LEAST_AGREEMENT = 0.45F;
constexpr float FULL_AGREEMENT = 0.8F;
/* Holds back the directions that the points leave free, as along a plane. */
constexpr float DAMPING = 2e-4F;

/* Edges are few, and must outweigh the sideways pull of a neighbour that lies in the same plane. */
constexpr float EDGE_WEIGHT = 3;
/* An edge's weight fades out as it turns from the crease to this cosine. */
constexpr float LEAST_EDGE_AGREEMENT = 0.65F;
constexpr float FULL_EDGE_AGREEMENT = 0.9F;

enum { BATCH = 128 / SC_LANES, MOST_BOXED = 256 };

/* A run of points on its way through a step. Each phase is a short loop of its own, so that the
 * table lookups of several vectors overlap. */
typedef struct batch {
  size_t vectors;
  sc_w3 point[BATCH], away[BATCH];
  sc_wi entry[BATCH];
  sc_wf weight[BATCH]; /* over the squared distance */
} batch;

typedef struct totals {
  sc_wide_system system;
  sc_wf near, closeness, support;
  sc_w3 normal;
} totals;

/* Sets the points in the model's frame, and leaves their cells in `entry`. */
SC_INLINE void locate(const sc_nearest* nearest, const sc_pose* pose, sc_vectors points,
                      size_t first, size_t end, batch* run) {
  const sc_nearest table = *nearest;
  const sc_pose move = *pose;
  run->vectors = sc_fewer(BATCH, vectors_for(end - first));
  for (size_t k = 0; k < run->vectors; ++k) {
    const size_t i = first + k * SC_LANES;
    run->point[k] =
        w3_select(wi_before(i, end), w3_move(&move, w3_get(points, i)), w3_all(0, 0, 0));
    run->entry[k] = nearest_cell(&table, run->point[k]);
  }
}

/* As locate, and looks the cells up. Lanes from `end` on get an empty entry. */
SC_INLINE void find_entries(const sc_nearest* nearest, const sc_pose* pose, sc_vectors points,
                            size_t first, size_t end, batch* run) {
  locate(nearest, pose, points, first, end, run);
  gather_all(nearest->cells, run->entry, run->vectors);
  run->entry[run->vectors - 1] |= ~wi_before(first + (run->vectors - 1) * SC_LANES, end);
}

SC_INLINE void weigh(const sc_nearest* nearest, const sc_pose* pose, const sc_points* points,
                     size_t first, sc_align_plan plan, batch* run, totals* sums) {
  const float leeway = plan.to_rims ? 1 : 0;
  const float falloff = 1 / sc_square(plan.first_reach);
  sc_wide_point on[BATCH];
  for (size_t k = 0; k < run->vectors; ++k) on[k] = nearest_points(nearest, run->entry[k]);
  sc_wf cosines[BATCH];
  for (size_t k = 0; k < run->vectors; ++k) {
    const sc_w3 normal = w3_turn(&pose->rotation, w3_get(points->normal, first + k * SC_LANES));
    if (plan.oriented) prefer_side(nearest, run->entry[k], normal, &on[k]);
    cosines[k] = w3_dot(normal, on[k].normal);
  }
  for (size_t k = 0; k < run->vectors; ++k) {
    const sc_match match = match_with(on[k], run->point[k], run->entry[k]);
    const sc_wf signed_cosine = wf_where(match.found, cosines[k]);
    const sc_wf cosine = plan.oriented ? signed_cosine : wf_abs(signed_cosine);
    const sc_wf nearness = wf_where(match.found, wf_max(1 - match.distance2 * falloff, wf_all(0)));
    const sc_wf facing = wf_clamp(
        (cosine + leeway - LEAST_AGREEMENT) * (1 / (FULL_AGREEMENT - LEAST_AGREEMENT)), 0, 1);
    const sc_wf weight = nearness * nearness * facing;
    /* Past a border the pull is sideways too, which is all that holds a flat part in place. */
    run->away[k] =
        w3_select(match.distance2 > 1e-10F, match.away, w3_scale(match.normal, wf_all(1e-5F)));
    run->weight[k] = weight / wf_max(match.distance2, wf_all(1e-10F));
    sums->near += wf_where(match.found, wf_all(1));
    sums->closeness += nearness * nearness;
    sums->support += weight;
    sums->normal = w3_add(sums->normal, w3_scale(match.normal, weight));
  }
}

SC_INLINE void accumulate(const batch* run, totals* sums) {
  for (size_t k = 0; k < run->vectors; ++k) {
    const sc_w3 away = run->away[k];
    const sc_w3 lever = w3_cross(run->point[k], away);
    const sc_wf terms[SC_TERMS] = {
        lever.x, lever.y, lever.z, away.x, away.y, away.z, -w3_dot(away, away)};
    system_add(&sums->system, terms, run->weight[k]);
  }
}

/* Returns the edges' support. `misfit` gets their share of the weighted squared residuals. */
static float add_edges(const sc_nearest* nearest, const sc_pose* pose, const sc_edge_set* edges,
                       float reach, sc_wide_system* system, float* misfit) {
  const sc_v3 towards = m3_apply(pose->rotation, edges->towards);
  const float falloff = 1 / sc_square(reach + 0.5F * SC_CREASE_SPACING);
  sc_wf support = {}, squares = {};
  batch run;
  for (size_t i = 0; i < edges->points.count; i += SC_LANES) {
    const size_t k = i / SC_LANES % BATCH;
    if (k == 0) {
      locate(nearest, pose, edges->points.at, i, edges->points.count, &run);
      look_up_creases(edges->creases, run.entry, run.vectors);
    }
    const sc_wi live = wi_before(i, edges->points.count);
    const sc_w3 point = run.point[k];
    const sc_crease_match match =
        crease_match(edges->creases, run.entry[k], point,
                     w3_turn(&pose->rotation, w3_get(edges->points.normal, i)), towards);
    const sc_wf nearness = wf_max(1 - match.distance2 * falloff, wf_all(0));
    const sc_wf along = wf_clamp((match.agreement - LEAST_EDGE_AGREEMENT) *
                                     (1 / (FULL_EDGE_AGREEMENT - LEAST_EDGE_AGREEMENT)),
                                 0, 1);
    const sc_wf weight = wf_where(live, nearness * nearness * along);
    const sc_w3 lever = w3_cross(point, match.out);
    const sc_wf terms[SC_TERMS] = {lever.x,     lever.y,     lever.z,      match.out.x,
                                   match.out.y, match.out.z, -match.beyond};
    system_add(system, terms, EDGE_WEIGHT * weight);
    support += weight;
    squares += weight * match.beyond * match.beyond;
  }
  *misfit = EDGE_WEIGHT * wf_sum(squares);
  return wf_sum(support);
}

/* One step at the plan's first reach. Returns how far it moved the points. */
static float step(const sc_nearest* nearest, const sc_points* points, const sc_edge_set* edges,
                  sc_align_plan plan, sc_pose* model_from_scene, sc_alignment* result) {
  const sc_pose pose = *model_from_scene;
  totals sums = {};
  for (size_t first = 0; first < points->count; first += (size_t)BATCH * SC_LANES) {
    batch run;
    find_entries(nearest, &pose, points->at, first, points->count, &run);
    weigh(nearest, &pose, points, first, plan, &run, &sums);
    accumulate(&run, &sums);
  }

  float edge_misfit = 0;
  const float edge_support =
      edges ? add_edges(nearest, &pose, edges, plan.first_reach, &sums.system, &edge_misfit) : 0;

  const float total = wf_sum(sums.support);
  const float share = 1 / sc_max(total, 1e-6F);
  const sc_v3 mean_normal = v3_scale(w3_total(sums.normal), share);
  const float turning = DAMPING * total;
  const float damping[SC_UNKNOWNS] = {turning,     turning,     turning,
                                      8 * turning, 8 * turning, 8 * turning};
  const sc_solution solution = system_solve(&sums.system, damping);
  *result = (sc_alignment){total,
                           wf_sum(sums.closeness) / sc_max(wf_sum(sums.near), 1),
                           sqrtf(sc_max(solution.before - edge_misfit, 0) * share),
                           mean_normal,
                           share * share * share / solution.looseness,
                           edge_support};
  if (!(total > 3)) return 0;
  const float* x = solution.x;
  const sc_v3 turn = {x[0], x[1], x[2]};
  const sc_v3 shift = {x[3], x[4], x[5]};
  const float moved = 0.8F * nearest->radius * v3_length(turn) + v3_length(shift);
  if (!(moved < 1)) return 0;
  const sc_m3 rotation = m3_from_quaternion(2, turn);
  model_from_scene->rotation = m3_multiply(rotation, pose.rotation);
  model_from_scene->shift = v3_add(m3_apply(rotation, pose.shift), shift);
  return moved;
}

sc_alignment SC_KERNEL(sc_align_with_edges)(const sc_nearest* nearest, const sc_points* points,
                                            const sc_edge_set* edges, sc_align_plan plan,
                                            sc_pose* model_from_scene) {
  sc_alignment result = {};
  /* The reach shrinks over the first two thirds of the steps. */
  const int shrinking = 2 * plan.steps / 3;
  const float factor = powf(plan.last_reach / plan.first_reach, 1 / sc_max((float)shrinking, 1));
  for (int done = 0; done < plan.steps; ++done) {
    const float moved = step(nearest, points, edges, plan, model_from_scene, &result);
    if (result.support <= 3 || (done >= shrinking && moved < 0.02F * plan.last_reach)) break;
    if (done < shrinking) plan.first_reach *= factor;
  }
  return result;
}

sc_alignment SC_KERNEL(sc_align)(const sc_nearest* nearest, const sc_points* points,
                                 sc_align_plan plan, sc_pose* model_from_scene) {
  return SC_KERNEL(sc_align_with_edges)(nearest, points, nullptr, plan, model_from_scene);
}

/* Copies the indices of the points that are within `reach` of the surface. Both end in a whole
 * vector. */
SC_INLINE size_t keep_on_surface(const sc_nearest* nearest, sc_vectors points,
                                 const uint32_t* indices, size_t count, float reach, uint32_t* to) {
  sc_wi entries[MOST_BOXED / SC_LANES];
  for (size_t i = 0; i < count; i += SC_LANES)
    entries[i / SC_LANES] = nearest_cell(nearest, w3_get(points, i));
  gather_all(nearest->cells, entries, vectors_for(count));
  size_t kept = 0;
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wi entry = entries[i / SC_LANES];
    const sc_wi live = wi_before(i, count) & ~entry_is_empty(entry);
    if (!wi_bits(live)) continue;
    const sc_w3 point = w3_get(points, i);
    sc_wi on = nearest_match(nearest, point, entry, nullptr).distance2 < reach * reach;
    /* A thin wall has both faces in one cell of the table. */
    const sc_wi other = (sc_wi)((sc_wu)entry >> 16);
    const sc_wi retry = live & ~on & ~entry_is_empty(other);
    if (wi_bits(retry))
      on |= retry & (nearest_match(nearest, point, other, nullptr).distance2 < reach * reach);
    kept += wi_pack(to + kept, wi_load(indices + i), wi_bits(live & on));
  }
  return kept;
}

size_t SC_KERNEL(sc_points_on_model)(const sc_nearest* nearest, const sc_pose* model_from_scene,
                                     sc_vectors points, size_t begin, size_t end, float reach,
                                     uint32_t* to) {
  const sc_nearest table = *nearest;
  const sc_pose pose = *model_from_scene;
  size_t count = 0;
  while (begin < end) {
    /* Few of the points are in the model's box, so those are packed first. */
    float x[MOST_BOXED + SC_LANES], y[MOST_BOXED + SC_LANES], z[MOST_BOXED + SC_LANES];
    uint32_t indices[MOST_BOXED + SC_LANES];
    const sc_vectors boxed = {x, y, z};
    size_t kept = 0;
    for (; begin < end && kept <= MOST_BOXED - SC_LANES; begin += SC_LANES) {
      const sc_w3 point = w3_move(&pose, w3_get(points, begin));
      const unsigned inside = wi_bits(in_box(&table, point, reach) & wi_before(begin, end));
      if (!inside) continue;
      wi_pack(indices + kept, (sc_wi)((sc_wu)wi_lanes() + (uint32_t)begin), inside);
      kept += w3_pack(boxed, kept, point, inside);
    }
    w3_set(boxed, kept, w3_all(0, 0, 0));
    wi_store(indices + kept, wi_all(0));
    count += keep_on_surface(&table, boxed, indices, kept, reach, to + count);
  }
  return count;
}

void SC_KERNEL(sc_keep_near_model)(const sc_nearest* nearest, const sc_pose* model_from_scene,
                                   const sc_points* from, sc_points* to) {
  size_t count = 0;
  for (size_t first = 0; first < from->count; first += (size_t)BATCH * SC_LANES) {
    batch run;
    find_entries(nearest, model_from_scene, from->at, first, from->count, &run);
    for (size_t k = 0; k < run.vectors; ++k) {
      const unsigned near = wi_bits(~entry_is_empty(run.entry[k]));
      w3_pack(to->normal, count, w3_get(from->normal, first + k * SC_LANES), near);
      count += w3_pack(to->at, count, w3_get(from->at, first + k * SC_LANES), near);
    }
  }
  to->count = count;
}

float SC_KERNEL(sc_share_inside)(const sc_nearest* nearest, const sc_pose* model_from_points,
                                 sc_vectors points, size_t count, float depth) {
  int inside = 0;
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_w3 point = w3_move(model_from_points, w3_get(points, i));
    if (!wi_bits(in_box(nearest, point, -depth))) continue;
    const sc_wi entry = nearest_entry(nearest, point);
    const sc_wi live = wi_before(i, count) & ~entry_is_empty(entry);
    if (!wi_bits(live)) continue;
    const sc_match match = nearest_match(nearest, point, entry, nullptr);
    const sc_wf height = w3_dot(match.away, match.normal);
    /* Straight under its surface point, and not just past the end of a face. */
    inside += __builtin_popcount(
        wi_bits(live & (height < -depth) & (height * height > 0.7F * match.distance2)));
  }
  return (float)inside / (float)count;
}
