#include "verify/surroundings.h"

#include "model/align.h"
#include "refine/inliers.h"

/* In sizes: the surroundings run from this far past a find's tolerance to the second distance. */
constexpr float CLEARANCE = 0.015F;
constexpr float REACH = 0.11F;
/* In log-odds: a neighbour counts by half at this. Doubtful finds that tile a heap bear each other
 * out, so it is low. */
constexpr float HALF_TRUSTED_ODDS = -1.5F;
/* In diameters: parts of one kind lie together, and one this far off counts by half. */
constexpr float NEARBY = 1.3F;
/* In log-odds: a rival that is further behind is none. */
constexpr float MOST_LEAD = 6;
/* In sizes: a rival lies further off than this, and on this share of the same points. */
constexpr float OTHER_POSE = 0.12F;
constexpr float SAME_POINTS = 0.5F;
enum { MOST_SAMPLES = 96 };

typedef struct surroundings_job {
  const sc_query* query;
  const sc_hypothesis* hypotheses;
  size_t hypothesis_count;
  const uint32_t* finds;
  size_t count;
  sc_surroundings* surroundings;
} surroundings_job;

/* Returns how many samples each of those copied stands for. */
static float copy_shell(spincue_isa isa, const sc_target* target, const sc_hypothesis* find,
                        sc_points* shell) {
  const sc_tiles* tiles = &target->layer->coarse;
  const sc_pose model_from_scene = sc_pose_inverse(&find->scene_from_model);
  sc_near near, on;
  sc_list_on_model(isa, target, tiles, &model_from_scene, REACH, &near);
  sc_list_on_model(isa, target, tiles, &model_from_scene, find->tolerance + CLEARANCE, &on);
  size_t kept = 0;
  for (size_t i = 0, k = 0; i < near.count; ++i) {
    while (k < on.count && on.index[k] < near.index[i]) ++k;
    near.index[kept] = near.index[i];
    kept += k == on.count || on.index[k] != near.index[i];
  }
  near.count = kept;
  return SC_PICK(isa, sc_tiles_copy)(tiles, &near, MOST_SAMPLES, shell);
}

static float lead_of(const surroundings_job* job, const sc_hypothesis* find) {
  const spincue_model* model = job->query->targets[find->target].model;
  const sc_pose* pose = &find->scene_from_model;
  float lead = MOST_LEAD;
  for (size_t i = 0; i < job->hypothesis_count; ++i) {
    const sc_hypothesis* other = &job->hypotheses[i];
    if (other->target == find->target && find->misfit.odds - other->misfit.odds < lead &&
        v3_distance2(pose->shift, other->scene_from_model.shift) <
            sc_square(model->nearest.radius * pose->scale) &&
        !sc_same_placement(&model->turns, pose, &other->scene_from_model, OTHER_POSE) &&
        sc_share_on(job->query, find, other) > SAME_POINTS)
      lead = find->misfit.odds - other->misfit.odds;
  }
  return sc_max(lead, 0);
}

static sc_surroundings surroundings_of(const surroundings_job* job, const sc_hypothesis* find) {
  const spincue_isa isa = job->query->context->isa;
  const sc_target* target = &job->query->targets[find->target];
  SC_LOCAL_POINTS(shell, MOST_SAMPLES);
  const float stride = copy_shell(isa, target, find, &shell);
  const float radius = (target->model->nearest.radius + REACH) * target->size;
  const float nearby2 = sc_square(NEARBY * target->model->surface.diameter * target->size);
  float alike = 0;
  float trust[MOST_SAMPLES] = {};
  for (size_t i = 0; i < job->count; ++i) {
    const sc_hypothesis* other = &job->hypotheses[job->finds[i]];
    const sc_nearest* nearest = &job->query->targets[other->target].model->nearest;
    const sc_pose* pose = &other->scene_from_model;
    const float distance2 = v3_distance2(pose->shift, find->scene_from_model.shift);
    if (other == find || distance2 > 16 * sc_max(nearby2, sc_square(pose->scale))) continue;
    const float trusted = sc_logistic(other->misfit.odds - HALF_TRUSTED_ODDS);
    if (other->target == find->target) alike += trusted / (1 + sc_square(distance2 / nearby2));
    if (distance2 > sc_square(radius + nearest->radius * pose->scale)) continue;
    const sc_pose model_from_scene = sc_pose_inverse(pose);
    uint32_t on[MOST_SAMPLES + SC_MAX_LANES];
    const size_t count = SC_PICK(isa, sc_points_on_model)(
        nearest, &model_from_scene, shell.at, 0, shell.count, other->tolerance + CLEARANCE, on);
    for (size_t k = 0; k < count; ++k) trust[on[k]] = sc_max(trust[on[k]], trusted);
  }
  float explained = 0;
  for (size_t i = 0; i < shell.count; ++i) explained += trust[i];
  return (sc_surroundings){stride * (float)shell.count * sc_coarse_area(target),
                           explained / sc_max((float)shell.count, 1), alike, lead_of(job, find)};
}

static void measure_finds(void* data, size_t begin, size_t end, int) {
  const surroundings_job* job = data;
  for (size_t i = begin; i < end; ++i)
    job->surroundings[job->finds[i]] = surroundings_of(job, &job->hypotheses[job->finds[i]]);
}

bool sc_measure_surroundings(const sc_query* query, const sc_hypothesis* hypotheses,
                             const uint8_t* accepted, size_t count, sc_surroundings* surroundings) {
  uint32_t* finds = SC_NEW(&query->context->scratch, uint32_t, count);
  surroundings_job job = {query, hypotheses, count, finds, 0, surroundings};
  for (uint32_t i = 0; i < count && finds; ++i) {
    if (accepted[i]) finds[job.count++] = i;
  }
  return sc_parallel(query->context, job.count, 2, measure_finds, &job);
}
