/* The model is aligned with itself from a spread of turns, on its coarse surface and then on its
 * mesh. A part that is nearly one of revolution lies on itself at a whole family of turns, which
 * are stepped through instead. */
#include "model/self_similar.h"

#include "base/sort.h"
#include "model/align.h"

/* In diameters: surfaces this close are one. That forgives a circle drawn with 32 sides. A slender
 * part is held to a share of its width. */
constexpr float TOLERANCE = 0.004F;
constexpr float WIDTH_TOLERANCE = 0.016F;
constexpr float LEAST_TOLERANCE = 0.0005F;
/* In diameters: poses that move no part of the model further than this are one. */
constexpr float SAME_POSE = 0.03F;
constexpr float COARSE_TOLERANCE = 0.015F;
/* Shares of the surface. A true symmetry may miss a few stray points. */
constexpr float LEAST_OVERLAP = 0.55F;
constexpr float AXIS_OVERLAP = 0.7F;
constexpr float TRUE_OVERLAP = 0.9997F;
/* A higher order about an axis is taken if it overlaps no worse than the best by this much. */
constexpr float ORDER_SLACK = 0.02F;
enum {
  SPHERE_AXES = 150,
  ANGLES = 4,
  SEEDS = 2 * SC_AXIS_MATCHES + ANGLES * SPHERE_AXES,
  MOST_CANDIDATES = 48,
  MOST_AXES = 3,
  MOST_FLIPS = 2,
  MOST_OTHERS = 12,
  MOST_POOLED = 36000, /* over all the poses, which bounds the time to train */
  QUICK_POINTS = 64,
  SOME_POINTS = 512,
  MANY_POINTS = 4096
};

typedef struct search {
  spincue_context* context;
  const sc_surface* fine;
  const sc_nearest* nearest;
  sc_axes axes;
  sc_overlap overlap;
  sc_group* group;
  sc_pose* poses; /* the seeds, and then the candidates, best first */
  float* shares;
  size_t count;
  sc_axis axis;
  uint32_t axis_order; /* of the near symmetry; 1 for none */
  sc_self_similars* similar;
} search;

/* How far apart two poses put the corners of the model's box, at the least. */
static float distance_between(const search* job, const sc_pose* a, const sc_pose* b) {
  const sc_pose near = sc_nearest_symmetric(job->group, a, b->rotation);
  const sc_m3 back = m3_transpose(job->axes.rows);
  const sc_v3 half = v3_scale(job->axes.extent, 0.5F);
  const sc_v3 ends[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
  float most2 = 0;
  for (int k = 0; k < 6; ++k) {
    const sc_v3 end = m3_apply(back, v3_along(job->axes.middle, ends[k / 2], k % 2 ? -1.0F : 1.0F));
    most2 = sc_max(most2, v3_distance2(sc_pose_apply(&near, end), sc_pose_apply(b, end)));
  }
  return sqrtf(most2);
}

static sc_pose seed(const search* job, int index) {
  static const float ORDERS[ANGLES] = {2, 3, 4, 5};
  if (index >= 2 * SC_AXIS_MATCHES) {
    index -= 2 * SC_AXIS_MATCHES;
    const sc_axis axis = {.direction = v3_on_sphere(index / ANGLES, 2 * SPHERE_AXES)};
    return sc_turn_about(axis, 2 * SC_PI / ORDERS[index % ANGLES]);
  }
  const sc_m3 rotation = sc_match_axes(&job->axes, &job->axes, index % SC_AXIS_MATCHES);
  const sc_v3 pivot = v3_scale(sc_box_middle(&job->axes), (float)(index < SC_AXIS_MATCHES));
  return (sc_pose){rotation, v3_sub(pivot, m3_apply(rotation, pivot)), 1};
}

static float coarse_share(const search* job, const sc_pose* pose, const sc_points* points) {
  uint32_t on[SOME_POINTS + SC_MAX_LANES];
  return (float)SC_PICK(job->context->isa, sc_points_on_model)(
             job->nearest, pose, points->at, 0, points->count, COARSE_TOLERANCE, on) /
         (float)points->count;
}

static void align_seeds(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  const spincue_isa isa = job->context->isa;
  sc_points few = job->fine->points;
  sc_points some = few;
  few.count = sc_fewer(few.count, QUICK_POINTS);
  some.count = sc_fewer(some.count, SOME_POINTS);
  for (size_t i = begin; i < end; ++i) {
    sc_pose* pose = &job->poses[i];
    *pose = seed(job, (int)i);
    job->shares[i] = 0;
    const sc_align_plan rough = {.steps = 6, SC_NEAREST_REACH, 0.04F, .oriented = true};
    const sc_align_plan close = {.steps = 4, 0.04F, 0.02F, .oriented = true};
    /* A shaft that is turned end for end would slide on to where its shoulders meet. */
    if (i < SC_AXIS_MATCHES) job->shares[i] = coarse_share(job, pose, &some);
    if (job->shares[i] >= AXIS_OVERLAP ||
        SC_PICK(isa, sc_align)(job->nearest, &few, rough, pose).support <
            0.8F * LEAST_OVERLAP * (float)few.count)
      continue;
    SC_PICK(isa, sc_align)(job->nearest, &some, close, pose);
    job->shares[i] = coarse_share(job, pose, &some);
  }
}

/* Keeps the best of the poses that differ from each other. Turns about one axis are alike here,
 * so that a family of them leaves room for the rest. */
static bool keep_best(search* job) {
  sc_pose* kept = SC_NEW(&job->context->scratch, sc_pose, MOST_CANDIDATES);
  float* shares = SC_NEW(&job->context->scratch, float, MOST_CANDIDATES);
  const uint32_t* order = sc_rank(job->context, &job->context->scratch, job->shares, job->count);
  if (!order) return false;
  const float same = SAME_POSE * job->fine->diameter;
  size_t count = 0;
  for (size_t i = 0; i < job->count && count < MOST_CANDIDATES; ++i) {
    const sc_pose* pose = &job->poses[order[i]];
    if (job->shares[order[i]] < LEAST_OVERLAP) break;
    bool fresh = m3_trace(pose->rotation) < 2.7F;
    size_t alike = 0;
    for (size_t k = 0; k < count && fresh; ++k) {
      const sc_m3 between = m3_multiply(m3_transpose(kept[k].rotation), pose->rotation);
      fresh = m3_trace(between) < 2.9F || distance_between(job, pose, &kept[k]) > same;
      const sc_v3 axis = sc_turn_axis(between);
      const bool principal = fabsf(v3_dot(axis, job->axes.rows.x)) > 0.999F ||
                             fabsf(v3_dot(axis, job->axes.rows.z)) > 0.999F;
      alike += principal && v3_distance2(pose->shift, kept[k].shift) < same * same;
    }
    if (!fresh || alike >= MOST_CANDIDATES / 6) continue;
    kept[count] = *pose;
    shares[count++] = job->shares[order[i]];
  }
  job->poses = kept;
  job->shares = shares;
  job->count = count;
  return true;
}

static void align_exactly(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  for (size_t i = begin; i < end; ++i) {
    SC_PICK(job->context->isa, sc_overlap_align)(&job->overlap, &job->poses[i]);
    job->shares[i] = sc_overlap_share(&job->overlap, &job->poses[i], SOME_POINTS, LEAST_OVERLAP);
  }
}

static bool is_true(const search* job, const sc_pose* pose) {
  return sc_overlap_share(&job->overlap, pose, SC_MOST_FINE_POINTS, TRUE_OVERLAP) > 0;
}

static sc_pose turn_by_steps(sc_axis axis, uint32_t steps, uint32_t order) {
  return sc_turn_about(axis, 2 * SC_PI * (float)steps / (float)order);
}

/* The highest order that nearly holds about an axis, or 1. A small step may pass just by being
 * small, so larger multiples are tried too. */
static uint32_t near_order(const search* job, sc_axis axis) {
  uint32_t best = 1;
  float most = AXIS_OVERLAP;
  for (uint32_t order = 3; order <= SC_MOST_ORDER; ++order) {
    const uint32_t multiples[3] = {(order - 1) / 2, 1, (order + 2) / 5};
    float share = 1;
    for (int k = 0; k < 3 && share > 0; ++k) {
      const sc_pose turn = turn_by_steps(axis, multiples[k], order);
      share = sc_min(share,
                     sc_overlap_share(&job->overlap, &turn, SOME_POINTS / 2, most - ORDER_SLACK));
    }
    best = share > 0 ? order : best;
    most = sc_max(most, share);
  }
  return best;
}

static void find_main_axis(search* job) {
  sc_v3 tried[MOST_AXES];
  size_t count = 0;
  job->axis_order = 1;
  for (size_t i = 0; i < job->count && count < MOST_AXES && job->shares[i] >= AXIS_OVERLAP; ++i) {
    /* A half turn says nothing of a higher order. */
    bool fresh = m3_trace(job->poses[i].rotation) > -0.9F;
    const sc_axis axis = sc_axis_of(&job->poses[i]);
    for (size_t k = 0; k < count; ++k) fresh &= fabsf(v3_dot(tried[k], axis.direction)) < 0.99F;
    if (!fresh) continue;
    tried[count++] = axis.direction;
    const uint32_t order = near_order(job, axis);
    if (order <= job->axis_order) continue;
    job->axis = axis;
    job->axis_order = order;
  }
}

/* 0 for any angle. */
static uint32_t true_order(const search* job) {
  bool any = true;
  for (int radians = 1; radians <= 4 && any; ++radians) {
    const sc_pose turn = sc_turn_about(job->axis, (float)radians);
    any = is_true(job, &turn);
  }
  for (uint32_t order = SC_MOST_ORDER; order > 1 && !any; --order) {
    uint32_t steps = order / 2;
    for (; steps > 0; --steps) {
      const sc_pose turn = turn_by_steps(job->axis, steps, order);
      if (!is_true(job, &turn)) break;
    }
    if (steps == 0) return order;
  }
  return !any;
}

/* Enough for the pose of the model's widest part to be known to SAME_POSE. */
static uint32_t sweep_steps(const search* job) {
  float radius2 = 0;
  for (size_t i = 0; i < sc_fewer(job->fine->points.count, MANY_POINTS); ++i) {
    const sc_v3 arm =
        v3_cross(v3_sub(sc_get(job->fine->points.at, i), job->axis.point), job->axis.direction);
    radius2 = sc_max(radius2, v3_dot(arm, arm));
  }
  const float steps = 2 * SC_PI * sqrtf(radius2) / (SAME_POSE * job->fine->diameter);
  if (job->axis_order > SC_MOST_ORDER - 8)
    return 12 * ((uint32_t)sc_min(steps, SC_MOST_ORDER) / 12 + 1);
  return job->axis_order * (job->axis_order < 12 && steps > 2.0F * (float)job->axis_order ? 2 : 1);
}

/* 1 if the pose keeps the main axis, -1 if it reverses it, else 0. */
static int effect_on_axis(const search* job, const sc_pose* pose) {
  const float cosine = v3_dot(m3_apply(pose->rotation, job->axis.direction), job->axis.direction);
  return job->axis_order == 1 ? 0 : (cosine > 0.99F) - (cosine < -0.99F);
}

/* Of a flip's turns about the main axis, the one that lays the details on each other. */
static sc_pose best_phase(const search* job, const sc_pose* flip, uint32_t steps) {
  sc_pose best = *flip;
  float most = LEAST_OVERLAP;
  for (uint32_t step = 0; step < steps; ++step) {
    const sc_pose turn = turn_by_steps(job->axis, step, steps);
    const sc_pose pose = sc_pose_after(flip, &turn);
    const float share = sc_overlap_share(&job->overlap, &pose, MANY_POINTS, most);
    best = share > most ? pose : best;
    most = sc_max(most, share);
  }
  SC_PICK(job->context->isa, sc_overlap_align)(&job->overlap, &best);
  return best;
}

static void find_group(search* job) {
  sc_group* group = job->group;
  if (job->axis_order > 1) {
    group->axis = job->axis;
    group->order = true_order(job);
  }
  int flips = 0;
  for (size_t i = 0; i < job->count && job->shares[i] > 0.85F; ++i) {
    sc_pose* pose = &job->poses[i];
    sc_group trial = *group;
    if (!sc_group_add(&trial, pose)) continue;
    if (group->order != 0 && effect_on_axis(job, pose) < 0 && flips++ < MOST_FLIPS)
      *pose = best_phase(job, pose, sweep_steps(job));
    if (is_true(job, pose)) sc_group_add(group, pose);
  }
  for (uint32_t a = 1; a < group->coset_count; ++a) {
    for (uint32_t b = 0; b <= a; ++b) {
      const sc_pose first =
          b ? group->cosets[b] : turn_by_steps(group->axis, 1, group->order + !group->order);
      const sc_pose product = sc_pose_after(&first, &group->cosets[a]);
      sc_group trial = *group;
      if (sc_group_add(&trial, &product) && is_true(job, &product)) *group = trial;
    }
  }
}

/* Returns whether the pose was new. */
static bool add_similar(const search* job, const sc_pose* pose, float least_apart) {
  sc_self_similars* similar = job->similar;
  const float distance = distance_between(job, pose, &job->group->cosets[0]);
  const float same = least_apart * job->fine->diameter;
  bool fresh = distance > same && similar->count < SC_MOST_SELF_SIMILAR;
  for (size_t i = 0; i < similar->count && fresh; ++i)
    fresh = distance_between(job, pose, &similar->poses[i].model_from_other) > same;
  if (fresh)
    similar->poses[similar->count++] = (sc_self_similar){.model_from_other = *pose, distance};
  return fresh;
}

static void add_sweep(const search* job, const sc_pose* pose) {
  const uint32_t steps = job->group->order == 0 ? 1 : sweep_steps(job);
  for (uint32_t step = 0; step < steps; ++step) {
    const sc_pose turn = turn_by_steps(job->axis, step, steps);
    const sc_pose turned = sc_pose_after(pose, &turn);
    add_similar(job, &turned, SAME_POSE / 2);
  }
}

static void list_similar(const search* job) {
  if (job->axis_order > 1) {
    for (uint32_t i = 0; i < job->group->coset_count; ++i) add_sweep(job, &job->group->cosets[i]);
  }
  int flips = 0;
  int others = 0;
  for (size_t i = 0; i < job->count && others < MOST_OTHERS; ++i) {
    const sc_pose* pose = &job->poses[i];
    const int effect = effect_on_axis(job, pose);
    if (effect > 0 || (effect < 0 && flips == MOST_FLIPS) || !add_similar(job, pose, SAME_POSE))
      continue;
    if (effect < 0) add_sweep(job, pose);
    flips += effect < 0;
    others += effect == 0;
  }
}

static void find_differences(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  const size_t pool = (size_t)MOST_POOLED / job->similar->count;
  for (size_t i = begin; i < end; ++i) {
    sc_self_similar* similar = &job->similar->poses[i];
    const sc_pose other_from_model = sc_pose_inverse(&similar->model_from_other);
    similar->own = sc_find_differences(&job->overlap, &other_from_model, pool);
    similar->other = sc_find_differences(&job->overlap, &similar->model_from_other, pool);
  }
}

static bool search_mesh(search* job, const sc_mesh_tree* tree) {
  spincue_context* context = job->context;
  if (!sc_parallel(context, SEEDS, 16, align_seeds, job) || !keep_best(job)) return false;
  if (job->count == 0) return true;
  const float diameter = job->fine->diameter;
  const float tolerance = sc_clamp(WIDTH_TOLERANCE * job->axes.extent.y, LEAST_TOLERANCE * diameter,
                                   TOLERANCE * diameter);
  if (!sc_overlap_begin(context, tree, &job->fine->points, tolerance, &job->overlap) ||
      !sc_parallel(context, job->count, 1, align_exactly, job) || !keep_best(job))
    return false;
  find_main_axis(job);
  find_group(job);
  if (!job->group->ball) list_similar(job);
  return sc_parallel(context, job->similar->count, 1, find_differences, job);
}

bool sc_find_self_similar(spincue_context* context, sc_arena* arena, const sc_mesh_tree* tree,
                          const sc_surface* fine, const sc_nearest* nearest, const sc_axes* axes,
                          sc_group* group, sc_self_similars* similar) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  sc_self_similars found = {0, SC_NEW(scratch, sc_self_similar, SC_MOST_SELF_SIMILAR)};
  search job = {context, fine, nearest, *axes, .group = group, .count = SEEDS, .similar = &found};
  job.poses = SC_NEW(scratch, sc_pose, SEEDS);
  job.shares = SC_NEW(scratch, float, SEEDS);
  *group = sc_trivial_group();
  if (!search_mesh(&job, tree)) return false;
  *similar = (sc_self_similars){found.count, SC_NEW(arena, sc_self_similar, found.count)};
  if (!sc_arena_ok(context, arena)) return false;
  memcpy(similar->poses, found.poses, found.count * sizeof *found.poses);
  sc_arena_release(scratch, mark);
  return true;
}
