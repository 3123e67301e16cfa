/* Two views may share a tenth of their points, too little for the pair votes of a search. So every
 * rotation is tried: points of like normal vote for its shifts, and empty space judges each. */
#include "teach/match.h"

#include "base/sort.h"
#include "model/align.h"
#include "spatial/tiles.h"

enum {
  SHIFTS = 3,      /* tried for each rotation */
  SHIFT_BINS = 24, /* on each axis, from -1 to 1 size */
  VOTERS = 160,
  VOTED_FOR = 320,
  ROUGH_POINTS = 128,
  POLISHED = 256
};
constexpr float LIKE_NORMALS = 0.94F; /* the cosine */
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
  const sc_points* points = &job->b->surface.points;
  /* The points that `a` has not seen would pull the views over each other. */
  for (size_t i = 0; i < sc_fewer(points->count, most); ++i) {
    const sc_v3 point = sc_get(points->at, i);
    const sc_v3 normal = sc_get(points->normal, i);
    if (sc_lesson_sight(a, sc_pose_apply(a_from_b, point), m3_apply(a_from_b->rotation, normal),
                        reach) != SC_CONFIRMED)
      continue;
    sc_set(shared.at, shared.count, point);
    sc_set(shared.normal, shared.count++, normal);
  }
  const sc_align_plan plan = {
      .steps = 6, .first_reach = reach, .last_reach = reach / 2, .oriented = true};
  SC_PICK(job->context->isa, sc_align)(&a->nearest, &shared, plan, a_from_b);
}

typedef struct shift_bin {
  sc_v3 sum;
  float count;
  uint16_t voters, last_voter; /* each counts once, however many points it matches on a plane */
} shift_bin;

static size_t bin_of(sc_v3 shift) {
  const float half = SHIFT_BINS / 2.0F;
  const size_t x = (size_t)sc_clamp((shift.x + 1) * half, 0, SHIFT_BINS - 1);
  const size_t y = (size_t)sc_clamp((shift.y + 1) * half, 0, SHIFT_BINS - 1);
  const size_t z = (size_t)sc_clamp((shift.z + 1) * half, 0, SHIFT_BINS - 1);
  return (z * SHIFT_BINS + y) * SHIFT_BINS + x;
}

static void vote_for_shifts(const match_job* job, sc_m3 rotation, shift_bin* bins) {
  const sc_points* a = &job->a->surface.points;
  const sc_points* b = &job->b->surface.points;
  for (size_t voter = 0; voter < sc_fewer(b->count, VOTERS); ++voter) {
    const sc_v3 point = m3_apply(rotation, sc_get(b->at, voter));
    const sc_v3 normal = m3_apply(rotation, sc_get(b->normal, voter));
    for (size_t i = 0; i < sc_fewer(a->count, VOTED_FOR); ++i) {
      if (v3_dot(normal, sc_get(a->normal, i)) < LIKE_NORMALS) continue;
      const sc_v3 shift = v3_sub(sc_get(a->at, i), point);
      shift_bin* bin = &bins[bin_of(shift)];
      bin->sum = v3_add(bin->sum, shift);
      ++bin->count;
      bin->voters += bin->last_voter != voter + 1;
      bin->last_voter = (uint16_t)(voter + 1);
    }
  }
}

static void try_rotations(void* data, size_t begin, size_t end, int) {
  const match_job* job = data;
  enum { BINS = SHIFT_BINS * SHIFT_BINS * SHIFT_BINS };
  shift_bin bins[BINS];
  for (size_t turn = begin; turn < end; ++turn) {
    const sc_m3 rotation = sc_rotation(turn);
    memset(bins, 0, sizeof bins);
    vote_for_shifts(job, rotation, bins);
    for (size_t k = turn * SHIFTS; k < (turn + 1) * SHIFTS; ++k) {
      shift_bin* peak = bins;
      for (shift_bin* bin = bins; bin < bins + BINS; ++bin) {
        if (bin->voters > peak->voters) peak = bin;
      }
      peak->voters = 0;
      sc_pose* pose = &job->poses[k];
      *pose = (sc_pose){rotation, v3_scale(peak->sum, 1 / sc_max(peak->count, 1)), 1};
      align(job, VOTED_FOR, ROUGH_REACH, pose);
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
  enum { TRIED = SC_ROTATIONS * SHIFTS };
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
