/* Projective point-to-plane ICP (Rusinkiewicz and Levoy 2001) for the surface, and a search across
 * each rim for the scan's edge (Harris and Stennett 1990) for the outline, in one system. Each
 * counts by the inverse of the variance that its own residuals show. */
#include "base/sort.h"
#include "base/wide_least_squares.h"
#include "detail/wide_sighting.h"
#include "model/wide_nearest.h"

constexpr float FIRST_REACH = 0.03F;
constexpr float FAR_RIM_REACH = 0.1F;
constexpr float NEAR_RIM_REACH = 0.025F;
/* In deviations: Tukey's constant. */
constexpr float REACH_DEVIATIONS = 4.7F;
/* A loose fit may lie across two levels. A few steps with this share of the reach pick one. */
constexpr float NARROWING = 0.35F;
/* In deviations of the noise. */
constexpr float THIN = 12;
constexpr float LEAST_DEVIATION = 1e-4F;
/* In pixels. */
constexpr float LEAST_RIM_REACH = 3.5F;
constexpr float LEAST_RIM_DEVIATION = 0.35F;
constexpr float LOOSE = 0.5F;
constexpr float MOST_RIM_BIAS = 1.5F;
/* An edge with no return beyond it may only be where the returns ran out. */
constexpr float UNSEEN_EDGE_WEIGHT = 0.25F;
/* In pixels: further inside the face than this, it says nothing. */
constexpr float UNSEEN_EDGE_REACH = 1.5F;
/* A step holds back as if the pose were known to this much. */
constexpr float STEP_PRIOR = 0.01F;
/* The deviation, in sizes or radians, that is left to a direction which nothing holds. */
constexpr float FREE_DEVIATION = 0.5F;
/* A sensor's errors are smooth, so any number of points is worth only so many independent ones. */
constexpr float INDEPENDENT_POINTS = 40;
enum {
  POINTS = 512,
  RANKED = 128,
  LEAST_RIMS = 6,
  RIMS = 192,
  MOST_RIM_STEPS = 9,
  LEAST_STEPS = 5,
  USUAL_STEPS = 9,
  MOST_STEPS = 22
};

typedef struct residuals {
  sc_wide_system system;
  sc_wf weight, sum, squares;
  float near; /* of the rims, how many are within two pixels */
} residuals;

SC_INLINE void add_residual(residuals* to, sc_w3 point, sc_w3 direction, sc_wf residual,
                            sc_wf weight) {
  const sc_w3 lever = w3_cross(point, direction);
  const sc_wf terms[SC_TERMS] = {lever.x,     lever.y,     lever.z, direction.x,
                                 direction.y, direction.z, residual};
  system_add(&to->system, terms, weight);
  to->weight += weight;
  to->sum += weight * residual;
  to->squares += weight * residual * residual;
}

SC_INLINE sc_wf tukey(sc_wf residual, float reach) {
  const sc_wf nearness = wf_max(1 - residual * residual / sc_square(reach), wf_all(0));
  return nearness * nearness;
}

/* The sizes of some residuals. A low quantile of them gives the deviation, since a mean would
 * settle between a sheet and the one that lies on it. */
typedef struct ranking {
  size_t count;
  float sizes[RANKED + 2 * SC_MAX_LANES];
} ranking;

SC_INLINE void rank(ranking* to, sc_wf residual, sc_wi live) {
  if (to->count < RANKED)
    to->count += wi_pack(to->sizes + to->count, (sc_wi)wf_abs(residual), wi_bits(live));
}

/* Two fifths of a normal distribution lie within 0.524 deviations. */
static float ranked_deviation(ranking* from) {
  return sc_quantile(from->sizes, sc_fewer(from->count, RANKED), 0.4F) / 0.524F;
}

/* The model may yet have to slide by `play` along its main face, and the other faces must not hold
 * it back. Returns the deviation. */
static float match_surface(const sc_sighting* sighting, const sc_points* points, float reach,
                           float play, float narrowing, residuals* sums) {
  const sc_pixels* pixels = sighting->pixels;
  const sc_pose back = sc_pose_inverse(&sighting->scene_from_model);
  sc_w3 total = w3_all(0, 0, 0);
  for (size_t i = 0; i < points->count && play > 0; i += SC_LANES)
    total = w3_along(total, w3_get(points->normal, i),
                     wf_where(wi_before(i, points->count), wf_all(1)));
  const sc_w3 main_face = w3_of(v3_unit(w3_total(total)));
  ranking sizes = {};
  for (size_t i = 0; i < points->count; i += SC_LANES) {
    const sc_w3 point = w3_get(points->at, i);
    const sc_w3 normal = w3_get(points->normal, i);
    const sc_wi pixel = pixel_at(pixels, project_model_point(sighting, point));
    const sc_wi live =
        wi_before(i, points->count) & (wf_gather(pixels->depth, pixel) < SC_NO_RETURN);
    const sc_w3 measured = w3_move(&back, w3_gather(pixels->at, pixel));
    const sc_wf residual = wf_where(live, w3_dot(w3_sub(measured, point), normal));
    const sc_wf along = w3_dot(normal, main_face);
    const sc_wf slack = 1 + wf_max(0.8F - along * along, wf_all(0)) * (play / reach);
    /* What lies above the surface may well be something else. */
    const sc_wf scaled = residual / slack;
    const sc_wf weight =
        tukey(scaled + wf_max(scaled - reach / 3, wf_all(0)), narrowing * reach) / (slack * slack);
    add_residual(sums, point, normal, residual, wf_where(live, weight));
    rank(&sizes, residual, live & (wf_abs(residual) < 1.5F * reach));
  }
  return sc_max(ranked_deviation(&sizes), LEAST_DEVIATION);
}

typedef struct edge {
  sc_wf past, weight;
} edge;

SC_INLINE void offer_edge(edge* best, sc_wi found, sc_wf past, float weight) {
  const sc_wi better = found & (wf_abs(past) * best->weight <= wf_abs(best->past) * weight);
  best->past = wf_select(better, past, best->past);
  best->weight = wf_select(better, wf_all(weight), best->weight);
}

/* Walks outwards along the face's plane to where the scan drops off it. */
SC_INLINE edge find_edge(const sc_sighting* sighting, const sc_wide_rim* rim, sc_wi index,
                         float reach) {
  const int steps = (int)sc_min(reach / sighting->pixel + 1, MOST_RIM_STEPS);
  const float step = reach / (float)steps;
  /* Staggered, so that the steps' rounding averages out over the rims. */
  const sc_wf stagger = (wf_from(index & 7) - 3.5F) * (step / 8);
  edge best = {wf_all(0), wf_all(0)};
  sc_wi run = {}; /* how many steps were on the face, with none off it since */
  sc_wf last_on = {};
  for (int k = -steps - 1; k <= steps; ++k) {
    const sc_wf past = stagger + ((float)k * step + sighting->rim_bias);
    const sc_wf height = height_past_rim(sighting, rim, past + rim->lag);
    const sc_wi on = wf_abs(height) <= rim->tolerance;
    const sc_wi below = height < -rim->tolerance;
    const sc_wf gap = wf_min(past - last_on, wf_all(step + sighting->pixel));
    offer_edge(&best, below & (run > 1), last_on + gap / 2, 1);
    run = (run - on) & ~(below | (height > rim->tolerance));
    last_on = wf_select(on, past, last_on);
  }
  const sc_wf ran_out = last_on - sighting->rim_bias;
  offer_edge(&best,
             (run > 1) & (ran_out < reach - 1.5F * step) &
                 (ran_out > -step - UNSEEN_EDGE_REACH * sighting->pixel),
             last_on + (step + sighting->pixel) / 2, UNSEEN_EDGE_WEIGHT);
  return best;
}

/* Returns the deviation. */
static float match_rims(const sc_sighting* sighting, const sc_rim_list* rims, float reach,
                        residuals* sums) {
  ranking sizes = {};
  for (size_t i = 0; i < rims->count; i += SC_LANES) {
    const sc_wi index = wi_load(rims->index + i);
    const sc_wide_rim rim = load_rim(sighting, index);
    const edge found = find_edge(sighting, &rim, index, reach);
    const sc_wi live = wi_before(i, rims->count) & (found.weight > 0);
    const sc_wf residual = wf_where(live, found.past - sighting->rim_bias);
    add_residual(sums, rim.at, rim.outward, residual,
                 wf_where(live, found.weight * tukey(residual, 1.2F * reach)));
    rank(&sizes, residual, live);
    sums->near += wi_count(live & (wf_abs(residual) < 2 * sighting->pixel));
  }
  return sc_max(sizes.count < LEAST_RIMS ? sighting->pixel : ranked_deviation(&sizes),
                LEAST_RIM_DEVIATION * sighting->pixel);
}

static void add_scaled(sc_wide_system* to, const sc_wide_system* more, float scale) {
  for (size_t k = 0; k < sizeof to->sums / sizeof *to->sums; ++k)
    to->sums[k] += more->sums[k] * scale;
}

/* Weighted by Tukey's function, so a little under the plain one. */
static float rms_of(const residuals* sums) {
  return 1.1F * sqrtf(wf_sum(sums->squares) / sc_max(wf_sum(sums->weight), 1e-3F));
}

static void add_information(sc_wide_system* to, const residuals* sums, float deviation) {
  const float share = sc_min(1, INDEPENDENT_POINTS / sc_max(wf_sum(sums->weight), 1));
  add_scaled(to, &sums->system, share / sc_square(deviation));
}

/* A turn about an axis of revolution changes nothing, and so is no uncertainty. */
static void hold_revolution(const sc_group* group, sc_wide_system* information) {
  const sc_m3 axes = m3_about(group->axis.direction);
  const sc_v3 held[3] = {axes.z, axes.x, axes.y};
  for (int k = 0; k < (group->ball ? 3 : group->order == 0); ++k) {
    const sc_wf terms[SC_TERMS] = {wf_all(held[k].x), wf_all(held[k].y), wf_all(held[k].z)};
    system_add(information, terms, wf_all(1e4F / SC_LANES));
  }
}

static sc_covariance covariance_of(const sc_group* group, sc_wide_system* information) {
  hold_revolution(group, information);
  const float free = 1 / sc_square(FREE_DEVIATION);
  float inverse[SC_UNKNOWNS][SC_UNKNOWNS];
  for (int column = 0; column < SC_UNKNOWNS; ++column) {
    for (int row = 0, last = -1; row < SC_UNKNOWNS; ++row) {
      last += SC_TERMS - row;
      information->sums[last] = wf_all(row == column ? 1.0F / SC_LANES : 0);
    }
    const sc_solution solution =
        system_solve(information, (float[]){free, free, free, free, free, free});
    for (int row = 0; row < SC_UNKNOWNS; ++row)
      inverse[column][row] = sc_clamp(solution.x[row], -1 / free, 1 / free);
  }
  return (sc_covariance){.shift = {{inverse[3][3], inverse[4][4], inverse[5][5]},
                                   {inverse[3][4], inverse[4][5], inverse[5][3]}},
                         .turn = {{inverse[0][0], inverse[1][1], inverse[2][2]},
                                  {inverse[0][1], inverse[1][2], inverse[2][0]}}};
}

/* Returns how far the model moved. */
static float take_step(sc_sighting* sighting, const residuals* surface, const residuals* outline) {
  sc_wide_system system = {};
  add_scaled(&system, &surface->system,
             1 / sc_square(sighting->deviation + 0.2F * sighting->pixel));
  add_scaled(&system, &outline->system, 1 / sc_square(sighting->rim_deviation));
  const float held = 1 / sc_square(STEP_PRIOR + sighting->rim_deviation);
  const float turning = held * sc_square(sighting->model->nearest.radius);
  const sc_solution solution =
      system_solve(&system, (float[]){turning, turning, turning, held, held, held});
  const sc_v3 turn = {solution.x[0], solution.x[1], solution.x[2]};
  const sc_pose move = {
      m3_from_quaternion(2, turn), {solution.x[3], solution.x[4], solution.x[5]}, 1};
  const float moved = v3_length(move.shift) + v3_length(turn) * sighting->model->nearest.radius;
  if (!(moved < 1)) return 0;
  const sc_pose pose = sc_pose_after(&sighting->scene_from_model, &move);
  sc_sighting_move(sighting, &pose);
  return moved;
}

sc_pixel_fit SC_KERNEL(sc_fit_pixels)(sc_sighting* sighting, sc_fit_plan plan) {
  const spincue_model* model = sighting->model;
  SC_STACK_VECTORS(at, POINTS);
  SC_STACK_VECTORS(normal, POINTS);
  sc_points points = {0, at, normal};
  take_facing(sighting, SC_KERNEL(sc_nearest_view)(sighting->eye), 0, model->fine.points.count,
              POINTS, &points);
  sc_rim_list rims;
  list_facing_rims(sighting, RIMS, &rims);

  const float least_rim_reach = LEAST_RIM_REACH * sighting->pixel;
  float reach = FIRST_REACH;
  const float most_rim_reach =
      sc_max(plan == SC_FIT_FAR ? FAR_RIM_REACH : NEAR_RIM_REACH, least_rim_reach);
  float rim_reach = most_rim_reach;
  sighting->rim_bias = 0;
  sighting->rim_deviation = sighting->pixel;
  /* A sheet may lie across two levels that are little more than the noise apart. */
  const bool thin = model->axes.extent.z < THIN * sighting->noise;
  const float loose = thin ? 1.2F * sighting->noise : LOOSE * sighting->pixel;
  residuals surface;
  residuals outline;
  for (int step = 0; step < MOST_STEPS; ++step) {
    surface = outline = (residuals){};
    const float play = step > 1 && rims.count > 0 ? rim_reach - least_rim_reach : 0;
    const bool narrowed =
        plan != SC_FIT_NOTHING && step >= 1 && step < LEAST_STEPS && sighting->deviation > loose;
    sighting->deviation =
        match_surface(sighting, &points, reach, play, narrowed ? NARROWING : 1, &surface);
    /* The outline can be told only once the faces lie on the scan. */
    if (step > 1) sighting->rim_deviation = match_rims(sighting, &rims, rim_reach, &outline);
    const float moved = plan == SC_FIT_NOTHING ? 0 : take_step(sighting, &surface, &outline);
    const float next_reach =
        sc_clamp(REACH_DEVIATIONS * sighting->deviation + moved, reach / 2.5F, FIRST_REACH);
    const bool settled = moved < 0.15F * sighting->pixel && next_reach > 0.8F * reach &&
                         (rims.count == 0 || rim_reach <= least_rim_reach);
    if (settled && !narrowed && step + 1 >= LEAST_STEPS) break;
    /* A nut's flats turn it only a little at each step. On a rough scan, the steps are noise. */
    if (step + 1 >= USUAL_STEPS && sighting->deviation > LOOSE * sighting->pixel) break;
    reach = next_reach;
    if (step <= 1) continue;
    const float most_bias = MOST_RIM_BIAS * sighting->pixel;
    if (moved < sighting->pixel) {
      const float mean = wf_sum(outline.sum) / (wf_sum(outline.weight) + 4);
      sighting->rim_bias = sc_clamp(sighting->rim_bias + mean, -most_bias, most_bias);
    }
    rim_reach = sc_clamp(step < MOST_STEPS - LEAST_STEPS ? 4 * moved : 0,
                         sc_max(rim_reach / 2.5F, least_rim_reach), most_rim_reach);
  }
  sc_wide_system information = {};
  add_information(&information, &surface, sighting->deviation);
  add_information(&information, &outline, sighting->rim_deviation);
  return (sc_pixel_fit){wf_sum(surface.weight) / sc_max((float)points.count, 1), rms_of(&surface),
                        covariance_of(&model->group, &information),
                        outline.near / sc_max((float)rims.count, 1)};
}

sc_pixel_fit SC_KERNEL(sc_measure_points)(const spincue_model* model,
                                          const sc_pose* model_from_scene, sc_vectors points,
                                          size_t count) {
  residuals surface = {};
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_w3 point = w3_select(wi_before(i, count), w3_move(model_from_scene, w3_get(points, i)),
                                  w3_all(0, 0, 0));
    const sc_match match =
        nearest_match(&model->nearest, point, nearest_entry(&model->nearest, point), nullptr);
    const sc_wf residual = w3_dot(match.away, match.normal);
    add_residual(&surface, point, match.normal, residual,
                 wf_where(wi_before(i, count) & match.found, tukey(residual, FIRST_REACH)));
  }
  sc_wide_system information = {};
  add_information(&information, &surface, sc_max(rms_of(&surface), LEAST_DEVIATION));
  return (sc_pixel_fit){.rms = rms_of(&surface), covariance_of(&model->group, &information)};
}
