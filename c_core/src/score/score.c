/* The clues of each network. After any change to them, run spincue-fit. */
#include "score/score.h"

#include "score/network.h"
#include "search/instance.h"

enum { REGION_SAMPLES = 24 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* `setting` holds the clues that may count either way. */
#define JUDGE(hunt, target, pose, question, rising, setting) \
  judge(hunt, target, pose,                                  \
        (sc_clues){question, COUNT(rising), COUNT(rising) + COUNT(setting), rising}, setting)

static float judge(const sc_hunt* hunt, const sc_target* target, const sc_pose* pose,
                   sc_clues clues, const float* setting) {
  float values[SC_MOST_CLUES];
  for (size_t i = 0; i < clues.count; ++i)
    values[i] = i < clues.rising ? clues.values[i] : setting[i - clues.rising];
  clues.values = values;
  if (hunt->context->witness) {
    const spincue_instance about = sc_instance_of(hunt, (size_t)(target - hunt->targets), pose, 0);
    hunt->context->witness(hunt->context->witness_user, &about, &clues);
  }
  return sc_judge(&clues);
}

static float scan_noise(const sc_hunt* hunt, const sc_target* target) {
  return (float)(hunt->scene.report.noise / target->model->frame.unit);
}

static float model_area(const sc_target* target) {
  return sc_surface_area(&target->model->surface);
}

/* 0 where all that is matched is one plane. */
static float relief(const sc_alignment* alignment) {
  return 1 - v3_dot(alignment->mean_normal, alignment->mean_normal);
}

float sc_voter_odds(const sc_hunt* hunt, const sc_target* target, size_t sample,
                    const sc_near* near) {
  const sc_points* points = &target->layer->tiles.points;
  const sc_v3 at = sc_get(points->at, sample);
  const sc_v3 own = sc_get(points->normal, sample);
  sc_v3 normal = {0, 0, 0};
  sc_v3 middle = {0, 0, 0};
  float roughness = 0;
  float odds = 0;
  for (size_t k = 0; k < REGION_SAMPLES; ++k) {
    const uint32_t other = near->index[near->count * k / REGION_SAMPLES];
    normal = v3_add(normal, sc_get(points->normal, other));
    middle = v3_add(middle, v3_sub(sc_get(points->at, other), at));
    roughness += sc_sample_roughness(target, other);
    odds += target->odds[target->layer->cell_of[other]];
  }
  normal = v3_scale(normal, 1.0F / REGION_SAMPLES);
  middle = v3_scale(middle, 1.0F / REGION_SAMPLES / target->diameter);
  const sc_scene* scene = &hunt->scene;
  const float rising[] = {target->odds[target->layer->cell_of[sample]], odds / REGION_SAMPLES};
  const float setting[] = {
      logf(sc_sample_roughness(target, sample) + 0.002F),
      logf(roughness / REGION_SAMPLES + 0.002F),
      logf((float)near->count * sc_sample_area(target)),
      v3_length(normal),
      v3_dot(normal, own),
      v3_length(middle),
      v3_dot(middle, own),
      scene->has_viewpoint,
      scene->has_viewpoint ? v3_dot(v3_unit(v3_sub(scene->seen.viewpoint, at)), own) : 0,
      logf(scan_noise(hunt, target) + 0.001F),
      logf(model_area(target))};
  const sc_pose there = {m3_about(own), at, target->diameter};
  return JUDGE(hunt, target, &there, SC_ASK_VOTER, rising, setting);
}

float sc_vote_odds(const sc_hunt* hunt, const sc_target* target, const sc_vote_evidence* vote) {
  const sc_coverage* seen = &vote->glance;
  const float rising[] = {seen->fitting,        -sqrtf(seen->pierced),
                          -sqrtf(seen->buried), logf(vote->votes * vote->area),
                          logf(vote->share),    logf(vote->votes)};
  const float setting[] = {seen->unseen, logf(seen->area + 0.01F), logf(vote->roughness + 0.002F),
                           hunt->scene.has_viewpoint, logf(model_area(target))};
  return JUDGE(hunt, target, &vote->scene_from_model, SC_ASK_VOTE, rising, setting);
}

float sc_rough_odds(const sc_hunt* hunt, const sc_target* target, const sc_vote_evidence* vote,
                    const sc_alignment* alignment, size_t points) {
  const sc_coverage* seen = &vote->glance;
  const float rising[] = {seen->fitting,
                          -sqrtf(seen->pierced),
                          -sqrtf(seen->buried),
                          logf(alignment->support * vote->area + 0.005F),
                          alignment->closeness,
                          -logf(alignment->rms + 0.002F),
                          relief(alignment),
                          logf(alignment->firmness + 1e-9F),
                          alignment->support / (float)(points + 1),
                          logf(vote->votes * vote->area),
                          logf(vote->share)};
  const float setting[] = {seen->unseen, logf(seen->area + 0.01F), logf(vote->roughness + 0.002F),
                           hunt->scene.has_viewpoint, logf(model_area(target))};
  return JUDGE(hunt, target, &vote->scene_from_model, SC_ASK_ROUGH_POSE, rising, setting);
}

float sc_score(const sc_hunt* hunt, const sc_target* target, const sc_evidence* evidence) {
  const sc_coverage* seen = &evidence->seen.coverage;
  const sc_border* border = &evidence->seen.border;
  const sc_spill* spill = &evidence->seen.spill;
  const sc_likeness* likeness = evidence->seen.likeness;
  const sc_alignment* fit = &evidence->alignment;
  const float clearance = evidence->ground.clearance;
  /* A plane that is seen on one side only may end there, like a table beside a chair. */
  const float ground = sc_clamp((evidence->ground.surrounded - 0.4F) / 0.35F, 0, 1);
  /* Rough clutter must not pass for noise, so the whole scan's estimate bounds the local one. */
  const float noise = sc_min(evidence->roughness, scan_noise(hunt, target));
  const float rising[] = {
      fit->closeness,
      evidence->inliers,
      -logf((fit->rms + 0.001F) / (noise + 0.002F)),
      relief(fit),
      logf(fit->firmness + 1e-9F),
      logf(evidence->matched + 0.01F),
      seen->fitting,
      logf(seen->fitting + 0.02F),
      -sqrtf(seen->pierced + 0.003F),
      -sqrtf(seen->grazed + 0.01F),
      -sqrtf(seen->buried + 0.01F),
      -seen->unseen,
      logf(border->length + 0.1F),
      sqrtf((border->falls + 0.6F * border->ends) * border->length),
      sqrtf(border->falls + 0.02F),
      border->ends,
      sqrtf(border->rises + 0.02F),
      border->stands,
      -sqrtf(border->bends + border->runs_on + 0.02F),
      -border->runs_on,
      -sqrtf(spill->joined.fringe + 0.003F),
      -logf(spill->joined.beyond + 0.02F),
      -sqrtf(spill->convex.fringe + 0.003F),
      -logf(spill->convex.beyond + 0.02F),
      logf(spill->matched + 0.005F),
      likeness[0].correlation,
      likeness[1].correlation,
      likeness[2].correlation,
      logf(likeness[0].shared + 2e-6F),
      logf(likeness[1].shared + 4e-6F),
      logf(likeness[2].shared + 6e-6F),
      ground * sc_clamp(1.5F - fabsf(clearance) / 0.04F, 0, 1), /* rests on it */
      -ground * sc_clamp((-clearance - 0.04F) / 0.06F, 0, 1)};  /* is sunk into it */
  const float setting[] = {
      hunt->scene.has_viewpoint,
      target->model->surface.closed,
      logf(model_area(target)),
      logf(seen->area + 0.02F),
      logf(evidence->roughness + 0.001F),
      logf(scan_noise(hunt, target) + 0.001F),
      evidence->ground.found,
      evidence->ground.found ? logf((evidence->ground.waviness + 0.001F) / (noise + 0.001F)) : 0};
  _Static_assert(COUNT(rising) + COUNT(setting) <= SC_MOST_CLUES, "too many clues");
  const float odds = JUDGE(hunt, target, &evidence->scene_from_model, SC_ASK_POSE, rising, setting);
  /* Kept above 0, which means that a pose was not judged at all. */
  return sc_logistic(sc_max(odds, -30));
}
