#include "base/wide_least_squares.h"
#include "scene/wide_pixels.h"
#include "verify/coverage.h"

/* In sizes: less than this behind the scan is buried. */
constexpr float BURIED_DEPTH = 0.15F;
/* A sensor sees little at a cosine below the first, and the tolerance stops growing at the second.
 */
constexpr float LEAST_COSINE = 0.15F;
constexpr float STEEP_COSINE = 0.35F;

/* Depth says little about a shift across the view, so a nudge is held back far more than ICP. */
constexpr float NUDGE_DAMPING = 0.004F;
/* In sizes: the error of a raw vote, and of one that has been nudged once. */
constexpr float FIRST_REACH = 0.11F;
constexpr float SECOND_REACH = 0.07F;
/* With less of its probes near the scan, a second nudge would lead nowhere. */
constexpr float LEAST_SUPPORT = 0.12F;

enum { MOST_VECTORS = SC_MANY_PROBES / SC_LANES };

/* The probes on the side of a model that faces the sensor, and where the last pose put them. */
typedef struct side {
  sc_v3 towards; /* in the model's frame */
  size_t count, vectors;
  float tried; /* how many points of the surface those are taken from */
  sc_wide_point own[MOST_VECTORS];
  sc_wide_projected at[MOST_VECTORS];
  sc_wf scanned[MOST_VECTORS];
  sc_wf cosine[MOST_VECTORS];
  sc_wf weight[MOST_VECTORS]; /* the cosine, or 0 for a probe that does not count */
} side;

static void choose_side(const sc_probe* probe, const sc_pose* scene_from_model, side* facing) {
  facing->towards = m3_apply(m3_transpose(scene_from_model->rotation),
                             sc_camera_towards(&probe->pixels->camera, scene_from_model->shift));
  const uint32_t* start = probe->model->sides.start + SC_KERNEL(sc_nearest_view)(facing->towards);
  const uint16_t* points = probe->model->sides.points + start[0];
  const size_t count = sc_fewer(sc_fewer(probe->points, SC_MANY_PROBES), start[1] - start[0]);
  facing->count = count;
  facing->vectors = vectors_for(count);
  facing->tried = count > 0 ? 1.0F + (float)points[count - 1] : 1;
  const sc_packed_point* packed = probe->model->nearest.packed;
  for (size_t i = 0; i < count; i += SC_LANES) {
    facing->own[i / SC_LANES] =
        gather_points(packed, wi_load_shorts(points + i) & wi_before(i, count));
  }
}

static void place_probes(const sc_probe* probe, const sc_pose* scene_from_model, side* facing) {
  const sc_pixels* pixels = probe->pixels;
  const sc_pose seen = camera_after(&pixels->camera, scene_from_model);
  for (size_t k = 0; k < facing->vectors; ++k) {
    facing->at[k] = project_own(&pixels->camera, w3_move(&seen, facing->own[k].at));
    facing->scanned[k] = (sc_wf)pixel_at(pixels, facing->at[k]);
  }
  gather_all(pixels->depth, facing->scanned, facing->vectors);
  const sc_w3 towards = w3_of(facing->towards);
  for (size_t k = 0; k < facing->vectors; ++k) {
    const sc_wf cosine = facing->cosine[k] = w3_dot(towards, facing->own[k].normal);
    facing->weight[k] =
        wf_where(wi_before(k * SC_LANES, facing->count) & (cosine > LEAST_COSINE), cosine);
  }
  if (probe->focus.radius == INFINITY) return;
  for (size_t k = 0; k < facing->vectors; ++k) {
    const sc_w3 aside =
        w3_sub(w3_move(scene_from_model, facing->own[k].at), w3_of(probe->focus.centre));
    facing->weight[k] =
        wf_where(w3_dot(aside, aside) < sc_square(probe->focus.radius), facing->weight[k]);
  }
}

/* The nearest depth that is measured `step` pixels from a place, in any of four directions. */
SC_INLINE sc_wf nearest_beside(const sc_pixels* pixels, sc_wide_projected at, sc_wf step) {
  sc_wf nearest = wf_all(INFINITY);
  for (int way = 0; way < 4; ++way)
    nearest = wf_min(wf_gather(pixels->depth, pixel_beside(pixels, at, way, step)), nearest);
  return nearest;
}

static sc_coverage cover(const sc_probe* probe, side* facing, const sc_pose* scene_from_model) {
  const sc_pixels* pixels = probe->pixels;
  const float size = scene_from_model->scale;
  place_probes(probe, scene_from_model, facing);
  sc_wf total = {}, fitting = {}, pierced = {}, grazed = {}, buried = {}, unseen = {};
  sc_wf unknown = {}, square = {}, unseen_square = {};
  for (size_t k = 0; k < facing->vectors; ++k) {
    const sc_wide_projected at = facing->at[k];
    const sc_wf cosine = facing->cosine[k], weight = facing->weight[k];
    const sc_wf behind = facing->scanned[k] - at.depth;
    /* On a slant, depth changes across the pixel. */
    const sc_wf width = camera_footprint(&pixels->camera, at.depth);
    const sc_wf limit = (probe->tolerance * size + 0.8F * width * (1 - cosine * cosine)) /
                        wf_max(cosine, wf_all(STEEP_COSINE));
    sc_wi through = (weight > 0) & (behind >= limit) & (behind < INFINITY);
    if (probe->leeway > 0 && wi_bits(through)) {
      const sc_wf step = wf_max(probe->leeway * size / width, wf_all(1));
      const sc_wi close = through & (nearest_beside(pixels, at, step) - at.depth < limit);
      grazed += wf_where(close, weight);
      through &= ~close;
    }
    total += weight;
    pierced += wf_where(through, weight);
    fitting += wf_where(wf_abs(behind) < limit, weight);
    buried += wf_where((behind <= -limit) & (behind > -limit - BURIED_DEPTH * size), weight);
    unseen += wf_where(behind == INFINITY, weight);
    unknown += wf_where(~(behind <= INFINITY), weight);
    const sc_wf squareness = (weight * weight) * (weight * weight) * (weight * weight);
    square += squareness;
    unseen_square += wf_where(behind == INFINITY, squareness);
  }
  const sc_quad first = wf_sums(total, fitting, pierced, grazed);
  const sc_quad second = wf_sums(buried, unseen, unknown, square);
  const float share = 1 / sc_max(first[0], 1);
  return (sc_coverage){sc_surface_area(&probe->model->surface) * first[0] / facing->tried,
                       first[1] * share,
                       first[2] * share,
                       first[3] * share,
                       second[0] * share,
                       second[1] * share,
                       second[2] * share,
                       wf_sum(unseen_square) / sc_max(second[3], 1)};
}

sc_coverage SC_KERNEL(sc_measure_coverage)(const sc_probe* probe, const sc_pose* scene_from_model) {
  side facing;
  choose_side(probe, scene_from_model, &facing);
  return cover(probe, &facing, scene_from_model);
}

static float nudge(const sc_probe* probe, side* facing, float reach, sc_pose* scene_from_model) {
  const float per_size = 1 / scene_from_model->scale;
  const float falloff = 1 / sc_square(reach);
  place_probes(probe, scene_from_model, facing);
  sc_wide_system system = {};
  sc_wf total = {}, support = {};
  for (size_t k = 0; k < facing->vectors; ++k) {
    const sc_wf cosine = facing->cosine[k];
    const sc_wf depth = wf_clamp((facing->scanned[k] - facing->at[k].depth) * per_size, -1, 1);
    const sc_wf nearness =
        wf_max(1 - depth * depth * wf_max(cosine, wf_all(0.5F)) * falloff, wf_all(0));
    const sc_wf weight = facing->weight[k] * nearness * nearness;
    const sc_w3 normal = facing->own[k].normal;
    const sc_w3 lever = w3_cross(facing->own[k].at, normal);
    const sc_wf terms[SC_TERMS] = {lever.x,  lever.y,  lever.z,        normal.x,
                                   normal.y, normal.z, -depth * cosine};
    system_add(&system, terms, weight);
    total += facing->weight[k];
    support += weight;
  }
  const float weight = wf_sum(support);
  const float turning = NUDGE_DAMPING * (weight + 4);
  const float damping[SC_UNKNOWNS] = {turning,     turning,     turning,
                                      8 * turning, 8 * turning, 8 * turning};
  const sc_solution step = system_solve(&system, damping);
  const sc_pose move = {m3_from_quaternion(2, (sc_v3){step.x[0], step.x[1], step.x[2]}),
                        {step.x[3], step.x[4], step.x[5]},
                        1};
  *scene_from_model = sc_pose_after(scene_from_model, &move);
  return weight / sc_max(wf_sum(total), 1);
}

sc_glance SC_KERNEL(sc_glance_at)(const sc_probe* probe, sc_pose* scene_from_model) {
  side facing;
  choose_side(probe, scene_from_model, &facing);
  const sc_v3 towards = m3_apply(scene_from_model->rotation, facing.towards);
  const float support = nudge(probe, &facing, FIRST_REACH, scene_from_model);
  if (support > LEAST_SUPPORT) nudge(probe, &facing, SECOND_REACH, scene_from_model);
  facing.towards = m3_apply(m3_transpose(scene_from_model->rotation), towards);
  return (sc_glance){support, cover(probe, &facing, scene_from_model)};
}
