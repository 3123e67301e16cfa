#include "model/align.h"
#include "model/wide_nearest.h"

/* A point's weight fades out as its normal turns from the surface's to this cosine. */
static const float LEAST_AGREEMENT = 0.45F;
static const float FULL_AGREEMENT = 0.8F;
/* Holds back the directions that the points leave free, as along a plane. */
static const float DAMPING = 2e-4F;

enum { TERMS = 7 }; /* rotation, translation and the residual */

/* Cholesky's method on the upper triangle; the last column is the right-hand side. */
static void solve(float a[TERMS][TERMS], float x[6]) {
  for (int i = 0; i < 6; ++i) {
    const float scale = 1 / sqrtf(sc_max(a[i][i], 1e-12F));
    for (int k = i; k < TERMS; ++k) a[i][k] *= scale;
    a[i][i] = scale;
    for (int j = i + 1; j < 6; ++j) {
      for (int k = j; k < TERMS; ++k) a[j][k] -= a[i][j] * a[i][k];
    }
  }
  for (int i = 5; i >= 0; --i) {
    float sum = a[i][6];
    for (int k = i + 1; k < 6; ++k) sum -= a[i][k] * x[k];
    x[i] = sum * a[i][i];
  }
}

/* One step. Returns how far it moved the points. */
static float step(const sc_nearest* nearest, const sc_points* points, float reach, bool oriented,
                  sc_pose* model_from_scene, sc_alignment* result) {
  const sc_pose pose = *model_from_scene;
  sc_wf sums[TERMS * (TERMS + 1) / 2] = {{0}};
  sc_wf support = {0};
  sc_wf agreement = {0};
  sc_w3 normal_sum = {0};
  for (size_t i = 0; i < points->count; i += SC_LANES) {
    const sc_wi live = wi_before(i, points->count);
    const sc_w3 point = w3_select(live, w3_move(&pose, w3_get(points->at, i)), w3_all(9, 9, 9));
    const sc_wi entry = nearest_entry(nearest, point);
    if (!wi_bits(live & ~entry_is_empty(entry))) continue;
    const sc_w3 normal = w3_turn(&pose.rotation, w3_get(points->normal, i));
    const sc_match match = nearest_match(nearest, point, entry, oriented ? &normal : NULL);
    sc_wf cosine = w3_dot(normal, match.normal);
    cosine = wf_where(live, oriented ? cosine : wf_abs(cosine));
    const sc_wf closeness = wf_max(1 - match.distance2 * (1 / (reach * reach)), wf_all(0));
    const sc_wf facing =
        wf_clamp((cosine - LEAST_AGREEMENT) * (1 / (FULL_AGREEMENT - LEAST_AGREEMENT)), 0, 1);
    const sc_wf weight = wf_where(match.found & live, closeness * closeness * facing);

    /* Past a border the pull is sideways too, which is all that holds a flat part in place. */
    const sc_wf distance = wf_sqrt(match.distance2);
    const sc_w3 pull = w3_select(distance > 1e-5F, w3_scale(match.away, 1 / distance), match.normal);
    const sc_w3 lever = w3_cross(point, pull);
    const sc_wf terms[TERMS] = {lever.x, lever.y, lever.z, pull.x, pull.y, pull.z, -distance};
    int at = 0;
#pragma GCC unroll 7
    for (int row = 0; row < TERMS; ++row) {
      const sc_wf weighted = weight * terms[row];
#pragma GCC unroll 7
      for (int column = row; column < TERMS; ++column) sums[at++] += weighted * terms[column];
    }
    support += weight;
    agreement += weight * cosine;
    normal_sum = w3_add(normal_sum, w3_scale(match.normal, weight));
  }

  float system[TERMS][TERMS];
  for (int row = 0, at = 0; row < TERMS; ++row) {
    for (int column = row; column < TERMS; ++column) system[row][column] = wf_sum(sums[at++]);
  }
  const float total = wf_sum(support);
  const float share = 1 / sc_max(total, 1e-6F);
  const sc_v3 mean_normal = v3_scale(w3_total(normal_sum), share);
  *result = (sc_alignment){total, sqrtf(system[6][6] * share), wf_sum(agreement) * share,
                           mean_normal};
  if (!(total > 3)) return 0;
  for (int i = 0; i < 6; ++i) system[i][i] += DAMPING * total * (i < 3 ? 1.0F : 8.0F);
  float x[6];
  solve(system, x);
  const sc_v3 turn = {x[0], x[1], x[2]};
  const sc_v3 shift = {x[3], x[4], x[5]};
  const float moved = 0.4F * v3_length(turn) + v3_length(shift);
  if (!(moved < 1)) return 0;
  const sc_m3 rotation = m3_from_quaternion(2, turn);
  model_from_scene->rotation = m3_multiply(rotation, pose.rotation);
  model_from_scene->shift = v3_add(m3_apply(rotation, pose.shift), shift);
  return moved;
}

sc_alignment SC_KERNEL(sc_align)(const sc_nearest* nearest, const sc_points* points,
                                 sc_align_plan plan, sc_pose* model_from_scene) {
  sc_alignment result = {0};
  /* The reach shrinks over the first two thirds of the steps. */
  const int shrinking = 2 * plan.steps / 3;
  const float factor = powf(plan.last_reach / plan.first_reach, 1 / sc_max((float)shrinking, 1));
  float reach = plan.first_reach;
  for (int done = 0; done < plan.steps; ++done) {
    const float moved = step(nearest, points, reach, plan.oriented, model_from_scene, &result);
    if (result.support <= 3 || (done >= shrinking && moved < 0.02F * reach)) break;
    if (done < shrinking) reach *= factor;
  }
  return result;
}

size_t SC_KERNEL(sc_points_on_model)(const sc_nearest* nearest, const sc_pose* model_from_scene,
                                     sc_vectors points, size_t begin, size_t end, float reach,
                                     uint32_t* to) {
  size_t count = 0;
  for (size_t i = begin; i < end; i += SC_LANES) {
    const sc_w3 point = w3_move(model_from_scene, w3_get(points, i));
    const sc_wi entry = nearest_entry(nearest, point);
    const sc_wi live = wi_before(i, end) & ~entry_is_empty(entry);
    if (!wi_bits(live)) continue;
    const sc_wi on = nearest_match(nearest, point, entry, NULL).distance2 < reach * reach;
    count += wi_pack(to + count, (sc_wi)((sc_wu)wi_lanes() + (uint32_t)i), wi_bits(live & on));
  }
  return count;
}

void SC_KERNEL(sc_keep_near_model)(const sc_nearest* nearest, const sc_pose* model_from_scene,
                                   const sc_points* from, sc_points* to) {
  size_t count = 0;
  for (size_t i = 0; i < from->count; i += SC_LANES) {
    const sc_w3 point = w3_get(from->at, i);
    const sc_wi entry = nearest_entry(nearest, w3_move(model_from_scene, point));
    const unsigned near = wi_bits(wi_before(i, from->count) & ~entry_is_empty(entry));
    w3_pack(to->normal, count, w3_get(from->normal, i), near);
    count += w3_pack(to->at, count, point, near);
  }
  to->count = count;
}
