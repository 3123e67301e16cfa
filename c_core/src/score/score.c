/* Works out the features of `fit` and `pose`. After any change to them, run spincue-fit. */
#include "score/score.h"

#include <string.h>

#include "score/peers.h"
#include "score/scan_quality.h"
#include "score/subject.h"

/* A pose that fits this fully stays hopeful, so that the last pass may prove it. */
constexpr float FULL_FIT = 0.88F;
constexpr float UNPIERCED = 0.01F;

/* 0 without pixels, and about that for fine ones. */
static float pixel_size(const sc_query* query, const sc_target* target, sc_v3 at) {
  if (!query->smooth) return 0;
  const sc_camera* camera = &query->smooth->camera;
  const float depth = sc_max(sc_camera_project(camera, at).depth, 0);
  return logf(1 + 200 * sc_camera_footprint(camera, depth) / target->size);
}

/* Rough clutter must not pass for noise, so the sensor's noise bounds the roughness. */
static float noise_of(const sc_evidence* evidence, float scan_noise) {
  return sc_min(evidence->roughness, 1.5F * scan_noise);
}

static sc_fit_features fit_features(const sc_query* query, const sc_target* target,
                                    const sc_evidence* evidence) {
  const sc_coverage* seen = &evidence->seen.coverage;
  const sc_alignment* fit = &evidence->alignment;
  const float scan_noise = sc_noise_at(query, target, evidence->scene_from_model.shift);
  const float noise = noise_of(evidence, scan_noise);
  return (sc_fit_features){{
      .closeness = fit->closeness,
      .inliers = evidence->inliers,
      .residual_over_noise = logf((fit->rms + 0.001F) / (noise + 0.002F)),
      .normal_spread = sc_normal_spread(fit),
      .stability = logf(fit->stability + 1e-9F),
      .matched_area = logf(evidence->matched + 0.01F),
      .fitting = seen->fitting,
      .log_fitting = logf(seen->fitting + 0.02F),
      .pierced = sqrtf(seen->pierced + 0.003F),
      .grazed = sqrtf(seen->grazed + 0.01F),
      .buried = sqrtf(seen->buried + 0.01F),
      .unseen = seen->unseen,
      .unknown = seen->unknown,
      .unseen_square = seen->unseen_square,
      .facing_area = logf(seen->area + 0.02F),
      .roughness = logf(evidence->roughness + 0.001F),
      .scan_noise = logf(scan_noise + 0.001F),
      .model_closed = target->model->surface.closed,
      .model_creases = sc_crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
      .model_area = sc_log_area(target),
  }};
}

float sc_fit_odds(const sc_query* query, const sc_target* target, const sc_evidence* evidence) {
  const sc_fit_features features = fit_features(query, target, evidence);
  return sc_judge(SC_ASK_FIT, features.values,
                  &(sc_subject){query, target, &evidence->scene_from_model});
}

float sc_score(const sc_query* query, const sc_target* target, const sc_evidence* evidence,
               sc_misfit* misfit) {
  const sc_coverage* seen = &evidence->seen.coverage;
  const sc_border* border = &evidence->seen.border;
  const sc_outline* outline = &evidence->outline;
  const sc_spill* spill = &evidence->seen.spill;
  const sc_likeness* likeness = evidence->seen.likeness;
  const sc_alignment* fit = &evidence->alignment;
  const float clearance = evidence->ground.clearance;
  /* A plane that is seen on one side only may end there, like a table beside a chair. */
  const float ground = sc_clamp((evidence->ground.surrounded - 0.4F) / 0.35F, 0, 1);
  const float noise =
      noise_of(evidence, sc_noise_at(query, target, evidence->scene_from_model.shift));
  const sc_pose* pose = &evidence->scene_from_model;
  const sc_scan_quality around = SC_PICK(query->context->isa, sc_measure_scan_quality)(
      &query->scene.pixels, pose->shift, pose->scale);
  sc_pose_features features = {{
      .border_length = logf(border->length + 0.1F),
      .outline_length = sqrtf((border->falls + 0.6F * border->ends) * border->length),
      .border_falls = sqrtf(border->falls + 0.02F),
      .border_ends = border->ends,
      .border_rises = sqrtf(border->rises + 0.02F),
      .border_stands = border->stands,
      .border_joined = sqrtf(border->bends + border->runs_on + 0.02F),
      .border_runs_on = border->runs_on,
      .joined_fringe = sqrtf(spill->joined.fringe + 0.003F),
      .joined_beyond = logf(spill->joined.beyond + 0.02F),
      .convex_fringe = sqrtf(spill->convex.fringe + 0.003F),
      .convex_beyond = logf(spill->convex.beyond + 0.02F),
      .matched_view = logf(spill->matched + 0.005F),
      .fine_correlation = likeness[0].correlation,
      .middle_correlation = likeness[1].correlation,
      .coarse_correlation = likeness[2].correlation,
      .fine_covariance = logf(likeness[0].shared + 2e-6F),
      .middle_covariance = logf(likeness[1].shared + 4e-6F),
      .coarse_covariance = logf(likeness[2].shared + 6e-6F),
      .rests_on_ground = ground * sc_clamp(1.5F - fabsf(clearance) / 0.04F, 0, 1),
      .sunk_in_ground = ground * sc_clamp((-clearance - 0.04F) / 0.06F, 0, 1),
      .has_viewpoint = query->scene.has_viewpoint,
      .matched_creases = sqrtf(outline->matched),
      .matched_crease_share = sc_min(outline->matched / (outline->exposed + 0.1F), 1),
      .unmatched_creases = sqrtf(sc_max(outline->exposed - outline->matched, 0)),
      .crossing_edges = sqrtf(outline->crossing),
      .enclosed = outline->enclosed,
      .weakest_side = outline->weakest,
      .pixel_size = pixel_size(query, target, evidence->scene_from_model.shift),
      .scan_sharpness = around.sharpness,
      .lost_around = sqrtf(around.lost),
      .has_ground = evidence->ground.found,
      .ground_waviness = evidence->ground.found
                             ? logf((evidence->ground.waviness + 0.001F) / (noise + 0.001F))
                             : 0,
  }};
  const sc_fit_features shared = fit_features(query, target, evidence);
  memcpy(features.values, shared.values, sizeof shared.values);
  memcpy(features.values + SC_FIRST_SILHOUETTE, evidence->silhouette, sizeof evidence->silhouette);
  const float odds = sc_judge(SC_ASK_POSE, features.values,
                              &(sc_subject){query, target, &evidence->scene_from_model});
  *misfit = (sc_misfit){
      odds,
      seen->fitting > FULL_FIT && seen->pierced < UNPIERCED ? SC_LEAST_HOPEFUL_SCORE : 0,
      {[SC_MISFIT_RESIDUAL] = logf(fit->rms + 0.001F),
       [SC_MISFIT_PIERCED] = sqrtf(seen->pierced + seen->grazed + 0.01F),
       [SC_MISFIT_UNSEEN] = seen->unseen,
       [SC_MISFIT_BORDER] = features.named.border_joined,
       [SC_MISFIT_CREASES] = 1 - features.named.matched_crease_share}};
  return sc_score_of(misfit, odds);
}
