/* A lesson joins where it overlaps the others and none of them contradicts it (after Huber and
 * Hebert 2003). A wrong join spoils the model, so a doubtful lesson is left out. */
#include "teach/join.h"

#include "teach/hull.h"
#include "teach/match.h"

/* Shares of a lesson's points. */
constexpr float LEAST_OVERLAP = 0.1F;
constexpr float MOST_CONTRADICTED = 0.01F;

typedef struct joining {
  sc_lesson* lessons;
  size_t count;
  const sc_matches* matches; /* of lessons a < b, at a * count + b */
} joining;

typedef struct placement {
  size_t lesson;
  sc_pose model_from_lesson;
  float merit; /* 0: it cannot join */
} placement;

static float merit_of(const joining* job, const placement* tried) {
  float overlap = 0;
  float merit = 0;
  for (const sc_lesson* other = job->lessons; other < job->lessons + job->count; ++other) {
    if (!other->joined) continue;
    const sc_agreement agreement = sc_agreement_with(other, &job->lessons[tried->lesson],
                                                     &tried->model_from_lesson, SC_MATCH_POINTS, 0);
    if (agreement.contradicted > MOST_CONTRADICTED) return 0;
    overlap += agreement.confirmed;
    merit += sc_agreement_merit(agreement);
  }
  return overlap >= LEAST_OVERLAP ? merit : 0;
}

/* The best place for any lesson that has not joined yet. */
static placement best_placement(const joining* job) {
  placement best = {};
  for (size_t pair = 0; pair < job->count * job->count; ++pair) {
    const size_t a = pair / job->count;
    const size_t b = pair % job->count;
    const bool from_a = job->lessons[a].joined;
    if (from_a == job->lessons[b].joined) continue;
    for (size_t k = 0; k < job->matches[pair].count; ++k) {
      const sc_pose* a_from_b = &job->matches[pair].a_from_b[k];
      const sc_pose step = from_a ? *a_from_b : sc_pose_inverse(a_from_b);
      placement tried = {from_a ? b : a,
                         sc_pose_after(&job->lessons[from_a ? a : b].model_from_lesson, &step), 0};
      tried.merit = merit_of(job, &tried);
      if (tried.merit > best.merit) best = tried;
    }
  }
  return best;
}

/* Joins a lesson, and then all that overlap. Returns their merit. */
static float grow(const joining* job, placement next) {
  float total = 0;
  do {
    job->lessons[next.lesson].joined = true;
    job->lessons[next.lesson].model_from_lesson = next.model_from_lesson;
    total += next.merit;
    next = best_placement(job);
  } while (next.merit > 0);
  return total;
}

static float grow_from(const joining* job, size_t first) {
  for (size_t i = 0; i < job->count; ++i) job->lessons[i].joined = false;
  return grow(job, (placement){first, {SC_NO_TURN, {0, 0, 0}, 1}, 0});
}

bool sc_join_lessons(spincue_context* context, sc_lesson* lessons, size_t count) {
  sc_matches* matches = SC_ZEROS(&context->keep, sc_matches, count * count);
  for (size_t pair = 0; pair < count * count; ++pair) {
    const size_t a = pair / count;
    const size_t b = pair % count;
    if (!sc_progress(context, "joining the views", (double)pair / (double)(count * count)) ||
        (a < b && !sc_match_lessons(context, &lessons[a], &lessons[b], &matches[pair])))
      return false;
  }
  const joining job = {lessons, count, matches};
  size_t best = 0;
  float most = 0;
  for (size_t first = 0; first < count; ++first) {
    const float merit = grow_from(&job, first);
    if (merit > most) best = first;
    most = sc_max(most, merit);
  }
  grow_from(&job, best);
  for (size_t i = 0; i < count; ++i) {
    bool held = false;
    if (!lessons[i].joined && !sc_fit_into_hull(context, lessons, count, &lessons[i], &held))
      return false;
    if (held) grow(&job, (placement){i, lessons[i].model_from_lesson, 0});
  }

  const sc_lesson* first = lessons;
  while (!first->joined) ++first;
  const sc_pose first_from_model = sc_pose_inverse(&first->model_from_lesson);
  for (size_t i = 0; i < count; ++i)
    lessons[i].model_from_lesson = sc_pose_after(&first_from_model, &lessons[i].model_from_lesson);
  return true;
}
