#include "detail/alike.h"

#include "model/align.h"

/* Models whose boxes differ by more than this, in diameters, are not mistaken for each other. */
constexpr float MOST_SIZE_CHANGE = 0.2F;
/* This share of one must lie on the other's coarse surface. */
constexpr float LEAST_OVERLAP = 0.55F;
constexpr float COARSE_TOLERANCE = 0.015F;
/* In sizes: starts this close end at the same pose. */
constexpr float SAME_START = 0.04F;
/* The difference in misfit, and the measured points on one model alone, that decide. */
constexpr float DECIDING_MISFIT = 0.6F;
/* Shares of a model's box, and of the change in it. */
constexpr float LEAST_GROWTH = 0.01F;
constexpr float UNEVEN_GROWTH = 0.1F;
/* Between two sizes of one shape, a deviation this much smaller decides. */
constexpr float TIGHTER = 0.9F;
enum { DECIDING_POINTS = 4, QUICK_POINTS = 48, SOME_POINTS = 256, MOST_STARTS = 2 };

static bool like_in_size(const sc_target* a, const sc_target* b) {
  const sc_v3 change =
      v3_sub(v3_scale(a->model->axes.extent, a->size), v3_scale(b->model->axes.extent, b->size));
  return a->model->mesh.triangle_count > 0 && b->model->mesh.triangle_count > 0 &&
         v3_length(change) < MOST_SIZE_CHANGE * a->size * a->model->fine.diameter;
}

/* Returns the overlap. */
static float align_models(spincue_isa isa, const sc_target* own, const sc_target* other, int match,
                          sc_pose* pose) {
  const sc_axes* axes = &own->model->axes;
  const sc_axes* others = &other->model->axes;
  *pose = (sc_pose){sc_match_axes(axes, others, match), .scale = other->size / own->size};
  const sc_v3 turned = m3_apply(m3_multiply(axes->rows, pose->rotation), others->rows.x);
  /* Their longest axes must be laid on each other, unless they have no clear one. */
  if (fabsf(turned.x) < 0.5F && axes->extent.y < 0.7F * axes->extent.x) return 0;
  const sc_nearest* nearest = &own->model->nearest;
  sc_points points = other->model->fine.points;
  const size_t all = points.count;
  points.count = sc_fewer(all, QUICK_POINTS);
  const sc_align_plan rough = {.steps = 5, SC_NEAREST_REACH, 0.04F, .oriented = true};
  if (SC_PICK(isa, sc_align)(nearest, &points, rough, pose).support <
      0.8F * LEAST_OVERLAP * (float)points.count)
    return 0;
  points.count = sc_fewer(all, SOME_POINTS);
  SC_PICK(isa, sc_align)
  (nearest, &points, (sc_align_plan){.steps = 4, 0.04F, 0.015F, .oriented = true}, pose);
  uint32_t on[SOME_POINTS + SC_MAX_LANES];
  return (float)SC_PICK(isa, sc_points_on_model)(nearest, pose, points.at, 0, points.count,
                                                 COARSE_TOLERANCE, on) /
         (float)points.count;
}

static void add_starts(const sc_query* query, size_t own, size_t other, sc_alikes* alikes) {
  const sc_group* group = &query->targets[other].model->group;
  sc_pose poses[SC_AXIS_MATCHES];
  float shares[SC_AXIS_MATCHES];
  for (int match = 0; match < SC_AXIS_MATCHES; ++match) {
    shares[match] = align_models(query->context->isa, &query->targets[own], &query->targets[other],
                                 match, &poses[match]);
  }
  for (int starts = 0; starts < MOST_STARTS && alikes->count < SC_MOST_ALIKE; ++starts) {
    int best = 0;
    for (int match = 1; match < SC_AXIS_MATCHES; ++match)
      best = shares[match] > shares[best] ? match : best;
    if (shares[best] < LEAST_OVERLAP) return;
    alikes->items[alikes->count].target = other;
    alikes->items[alikes->count++].model_from_other = poses[best];
    for (int match = 0; match < SC_AXIS_MATCHES; ++match) {
      const sc_pose near = sc_nearest_symmetric(group, &poses[match], poses[best].rotation);
      if (v3_distance2(near.shift, poses[best].shift) < sc_square(SAME_START) &&
          sc_poses_close(&near, &poses[best], 5 * SAME_START))
        shares[match] = 0;
    }
  }
}

void sc_list_alikes(const sc_query* query, size_t target, sc_alikes* alikes) {
  *alikes = (sc_alikes){.listed = true};
  for (size_t other = 0; other < query->count; ++other) {
    if (query->targets[other].model != query->targets[target].model &&
        like_in_size(&query->targets[target], &query->targets[other]))
      add_starts(query, target, other, alikes);
  }
}

/* Whether one model's box is the other's, enlarged all round. */
static bool differ_in_scale(const sc_sighting* a, const sc_sighting* b) {
  const sc_v3 own = v3_scale(a->model->axes.extent, a->scene_from_model.scale);
  const sc_v3 other = v3_scale(b->model->axes.extent, b->scene_from_model.scale);
  const sc_v3 change = v3_sub(other, own);
  const float growth = v3_dot(change, own) / v3_dot(own, own);
  return fabsf(growth) > LEAST_GROWTH &&
         v3_length(v3_along(change, own, -growth)) < UNEVEN_GROWTH * v3_length(change);
}

static bool fits_tighter(const sc_verdict* own, const sc_verdict* other) {
  return own->sighting.deviation < TIGHTER * other->sighting.deviation &&
         sc_imprecision(own) < SC_BLIND;
}

/* A boss that a model lacks looks to it like something in front, and is no misfit. */
int sc_compare_models(spincue_isa isa, const sc_verdict* first, const sc_verdict* second) {
  const float lead = sc_min(second->misfit, 100) - sc_min(first->misfit, 100);
  if (fabsf(lead) > DECIDING_MISFIT) return lead > 0 ? 1 : -1;
  const int own = SC_PICK(isa, sc_count_unshared)(&first->sighting, &second->sighting);
  const int other = SC_PICK(isa, sc_count_unshared)(&second->sighting, &first->sighting);
  const int order = (own >= 2 * other + DECIDING_POINTS) - (other >= 2 * own + DECIDING_POINTS);
  /* Two sizes of one shape differ a little everywhere, and so in no one pixel. */
  if (order != 0 || !differ_in_scale(&first->sighting, &second->sighting)) return order;
  return fits_tighter(first, second) - fits_tighter(second, first);
}

static bool sticks_out(spincue_context* context, const spincue_model* own,
                       const spincue_model* other, const sc_pose* other_from_own, float gap) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  sc_mesh_tree tree;
  if (!sc_mesh_tree_build(context, &other->mesh, &tree)) return false;
  int off = 0;
  for (size_t i = 0; i < own->fine.points.count / 4 && off < DECIDING_POINTS; ++i) {
    const sc_v3 point = sc_pose_apply(other_from_own, sc_get(own->fine.points.at, i));
    off += !sc_mesh_closest(&tree, point, gap).found;
  }
  sc_arena_release(&context->scratch, mark);
  return off == DECIDING_POINTS;
}

bool sc_models_differ(spincue_context* context, const spincue_model* first,
                      const spincue_model* second, const sc_pose* first_from_second, float gap) {
  const sc_pose second_from_first = sc_pose_inverse(first_from_second);
  return sticks_out(context, second, first, first_from_second, gap) ||
         sticks_out(context, first, second, &second_from_first, gap * second_from_first.scale);
}
