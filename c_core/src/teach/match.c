/* Two views may share a tenth of their points, too little for the pair votes of a search. So every
 * rotation is tried: points of like normal vote for its shifts, and empty space judges each. */
#include "teach/match.h"

#include "base/sort.h"
#include "model/align.h"
#include "spatial/tiles.h"
#include "teach/shifts.h"
#include "teach/sight.h"

enum { ROUGH_POINTS = 128, POLISHED = 256 };
/* In sizes. */
constexpr float ROUGH_REACH = 0.08F;
constexpr float ROUGH_SLACK = 0.01F;
constexpr float FINE_REACH = 0.03F;
constexpr float SAME_POSE = 0.04F;

typedef struct match_job {
  const spincue_context* context;
  const sc_lesson *a, *b;
  sc_pose* poses;
  float* merits;
} match_job;

/* By the first `most` points of `b`. */
static void align(const match_job* job, size_t most, float reach, sc_pose* a_from_b) {
  const sc_lesson* a = job->a;
  SC_LOCAL_POINTS(shared, SC_MATCH_POINTS);
  sc_points points = job->b->surface.points;
  points.count = sc_fewer(points.count, most);
  int32_t sights[SC_MATCH_POINTS + SC_MAX_LANES];
  SC_PICK(job->context->isa, sc_sight_points)(a, &points, a_from_b, reach, sights);
  /* The points that `a` has not seen would pull the views over each other. */
  for (size_t i = 0; i < points.count; ++i) {
    if (sights[i] != SC_CONFIRMED) continue;
    sc_set(shared.at, shared.count, sc_get(points.at, i));
    sc_set(shared.normal, shared.count++, sc_get(points.normal, i));
  }
  const sc_align_plan plan = {
      .steps = 6, .first_reach = reach, .last_reach = reach / 2, .oriented = true};
  SC_PICK(job->context->isa, sc_align)(&a->nearest, &shared, plan, a_from_b);
}

static void try_rotations(void* data, size_t begin, size_t end, int) {
  const match_job* job = data;
  for (size_t turn = begin; turn < end; ++turn) {
    const sc_m3 rotation = sc_rotation(turn);
    sc_v3 shifts[SC_SHIFTS];
    SC_PICK(job->context->isa, sc_vote_for_shifts)(&job->a->surface.points, &job->b->surface.points,
                                                   rotation, shifts);
    for (size_t k = turn * SC_SHIFTS; k < (turn + 1) * SC_SHIFTS; ++k) {
      sc_pose* pose = &job->poses[k];
      *pose = (sc_pose){rotation, shifts[k % SC_SHIFTS], 1};
      align(job, SC_VOTED_FOR, ROUGH_REACH, pose);
      job->merits[k] =
          sc_agreement_merit(sc_lessons_agree(job->a, job->b, pose, ROUGH_POINTS, ROUGH_SLACK));
    }
  }
}

static void polish(void* data, size_t begin, size_t end, int) {
  const match_job* job = data;
  for (size_t i = begin; i < end; ++i) {
    sc_pose* pose = &job->poses[i];
    align(job, SC_MATCH_POINTS, FINE_REACH, pose);
    align(job, SC_MATCH_POINTS, FINE_REACH, pose);
    job->merits[i] = sc_agreement_merit(sc_lessons_agree(job->a, job->b, pose, SC_MATCH_POINTS, 0));
  }
}

/* Copies the best distinct poses, and returns how many. */
static size_t take_best(spincue_context* context, const match_job* job, size_t count, size_t most,
                        sc_pose* best) {
  const uint32_t* order = sc_rank(context, &context->scratch, job->merits, count);
  size_t taken = 0;
  for (size_t i = 0; order && i < count && taken < most; ++i) {
    size_t other = 0;
    while (other < taken && !sc_poses_close(&best[other], &job->poses[order[i]], SAME_POSE))
      ++other;
    if (other == taken) best[taken++] = job->poses[order[i]];
  }
  return taken;
}

bool sc_match_lessons(spincue_context* context, const sc_lesson* a, const sc_lesson* b,
                      sc_matches* matches) {
  enum { TRIED = SC_ROTATIONS * SC_SHIFTS };
  const sc_mark mark = sc_arena_mark(&context->scratch);
  match_job rough = {context, a, b, SC_NEW(&context->scratch, sc_pose, TRIED),
                     SC_NEW(&context->scratch, float, TRIED)};
  match_job fine = {context, a, b, SC_NEW(&context->scratch, sc_pose, POLISHED),
                    SC_NEW(&context->scratch, float, POLISHED)};
  if (!sc_parallel(context, SC_ROTATIONS, SC_SPINS, try_rotations, &rough)) return false;
  const size_t count = take_best(context, &rough, TRIED, POLISHED, fine.poses);
  if (!sc_parallel(context, count, 4, polish, &fine)) return false;
  matches->count = take_best(context, &fine, count, SC_MOST_MATCHES, matches->a_from_b);
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}
