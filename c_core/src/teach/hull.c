/* Each scan confines the part to a hull: behind its points, within its outline and above its table.
 * Two sides of a part must each lie in the other's hull, and that leaves them little play. The
 * search is a random descent from every rotation, in rounds that each keep the best few. */
#include "teach/hull.h"

#include "base/random.h"
#include "base/sort.h"

typedef struct round_plan {
  size_t poses, points;
  int steps;
  float first_step, last_step; /* in sizes */
} round_plan;

static const round_plan ROUNDS[] = {{SC_ROTATIONS, 48, 0, 0.1F, 0.1F},
                                    {1024, 48, 48, 0.1F, 0.03F},
                                    {96, 128, 160, 0.05F, 0.008F},
                                    {8, 768, 300, 0.015F, 0.002F}};
/* In sizes: a shift this long must be contradicted. */
constexpr float MOST_PLAY = 0.06F;
/* Shares of a lesson's points. With nothing to confirm a pose, next to nothing may contradict it.
 */
constexpr float MOST_CONTRADICTED = 0.004F;
constexpr float CLEARLY_CONTRADICTED = 0.008F;
/* What a gap of one size under a side costs, as such a share. */
constexpr float HOVERING_COST = 0.2F;

typedef struct hull_job {
  const sc_lesson* lessons;
  size_t count;
  const sc_lesson* lesson;
  round_plan plan;
  sc_pose* poses;
  float* merits;
} hull_job;

/* By the joined lesson that objects most. */
static float contradicted(const hull_job* job, const sc_pose* model_from_lesson, float slack) {
  float most = 0;
  for (const sc_lesson* other = job->lessons; other < job->lessons + job->count; ++other) {
    if (!other->joined) continue;
    const sc_agreement agreement =
        sc_agreement_with(other, job->lesson, model_from_lesson, job->plan.points, slack);
    most = sc_max(most, agreement.contradicted);
  }
  return most;
}

/* How far the lowest of a lesson's points is above another's table, in sizes. */
static float gap_to_table(const sc_lesson* below, const sc_pose* below_from_model,
                          const sc_lesson* lesson, const sc_pose* model_from_lesson, size_t most) {
  const sc_pose in_below = sc_pose_after(below_from_model, model_from_lesson);
  const sc_pose in_scene = sc_pose_after(&below->scene_from_lesson, &in_below);
  const sc_points* points = &lesson->surface.points;
  float lowest = INFINITY;
  for (size_t i = 0; i < sc_fewer(points->count, most); ++i)
    lowest =
        sc_min(lowest, sc_height(&below->table, sc_pose_apply(&in_scene, sc_get(points->at, i))));
  return sc_max(lowest / in_scene.scale, 0);
}

/* Nothing contradicts two sides that have sunk into each other. But each lay on the other's table.
 */
static float hovering(const hull_job* job, const sc_pose* model_from_lesson) {
  const sc_pose lesson_from_model = sc_pose_inverse(model_from_lesson);
  float least = INFINITY;
  for (const sc_lesson* other = job->lessons; other < job->lessons + job->count; ++other) {
    if (!other->joined) continue;
    const sc_pose* placed = &other->model_from_lesson;
    const sc_pose other_from_model = sc_pose_inverse(placed);
    least = sc_min(
        least,
        gap_to_table(other, &other_from_model, job->lesson, model_from_lesson, job->plan.points) +
            gap_to_table(job->lesson, &lesson_from_model, other, placed, job->plan.points));
  }
  return HOVERING_COST * least;
}

/* Counting at three tolerances weighs each point by how far out it is. */
static float cost_of(const hull_job* job, const sc_pose* pose) {
  const float far = job->plan.first_step;
  return contradicted(job, pose, -job->lesson->tolerance / 2) + contradicted(job, pose, far / 4) +
         contradicted(job, pose, far) + hovering(job, pose);
}

static sc_v3 random_step(uint64_t* seed, float length) {
  float step[3];
  for (int axis = 0; axis < 3; ++axis) step[axis] = length * (2 * sc_random_unit(seed) - 1);
  return (sc_v3){step[0], step[1], step[2]};
}

static void descend(void* data, size_t begin, size_t end, int) {
  const hull_job* job = data;
  const round_plan plan = job->plan;
  for (size_t i = begin; i < end; ++i) {
    uint64_t seed = i;
    float cost = cost_of(job, &job->poses[i]);
    for (int step = 0; step < plan.steps; ++step) {
      const float length =
          plan.first_step * powf(plan.last_step / plan.first_step, (float)step / (float)plan.steps);
      sc_pose tried = job->poses[i];
      if (step % 3 != 1) tried.shift = v3_add(tried.shift, random_step(&seed, length));
      if (step % 3 != 0) {
        tried.rotation =
            m3_multiply(m3_from_quaternion(1, random_step(&seed, length)), tried.rotation);
      }
      const float tried_cost = cost_of(job, &tried);
      if (tried_cost < cost) job->poses[i] = tried;
      cost = sc_min(cost, tried_cost);
    }
    job->merits[i] = -cost;
  }
}

static bool is_held(const hull_job* job, const sc_pose* pose) {
  enum { DIRECTIONS = 32 };
  for (int i = 0; i < DIRECTIONS; ++i) {
    sc_pose shifted = *pose;
    shifted.shift = v3_along(pose->shift, v3_on_sphere(i, DIRECTIONS), MOST_PLAY);
    if (contradicted(job, &shifted, 0) + hovering(job, &shifted) <
        hovering(job, pose) + CLEARLY_CONTRADICTED)
      return false;
  }
  return contradicted(job, pose, 0) < MOST_CONTRADICTED;
}

bool sc_fit_into_hull(spincue_context* context, const sc_lesson* lessons, size_t count,
                      sc_lesson* lesson, bool* held) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  hull_job job = {lessons,
                  count,
                  lesson,
                  ROUNDS[0],
                  SC_NEW(scratch, sc_pose, SC_ROTATIONS),
                  SC_NEW(scratch, float, SC_ROTATIONS)};
  if (!sc_ok(context)) return false;
  /* The model's origin is the middle of a joined lesson's points. */
  for (size_t i = 0; i < SC_ROTATIONS; ++i) job.poses[i] = (sc_pose){sc_rotation(i), {0, 0, 0}, 1};
  for (size_t round = 0; round < sizeof ROUNDS / sizeof *ROUNDS; ++round) {
    job.plan = ROUNDS[round];
    if (!sc_parallel(context, job.plan.poses, 1, descend, &job)) return false;
    const uint32_t* order = sc_rank(context, scratch, job.merits, job.plan.poses);
    sc_pose* ranked = SC_NEW(scratch, sc_pose, job.plan.poses);
    if (!sc_ok(context)) return false;
    for (size_t i = 0; i < job.plan.poses; ++i) ranked[i] = job.poses[order[i]];
    job.poses = ranked;
  }
  lesson->model_from_lesson = job.poses[0];
  *held = is_held(&job, job.poses);
  sc_arena_release(scratch, mark);
  return true;
}
