/* Works out the features of `voter`, `vote` and `rough`. After any change to them, run spincue-fit.
 */
#include "score/screen.h"

#include <string.h>

#include "score/subject.h"

enum { REGION_SAMPLES = 16 };

float sc_voter_odds(const sc_query* query, const sc_target* target, size_t voter,
                    const sc_near* near) {
  const sc_layer* layer = target->layer;
  const sc_points* points = &layer->coarse.points;
  const sc_v3 at = sc_get(points->at, voter);
  const sc_v3 own = sc_get(points->normal, voter);
  sc_v3 normal = {0, 0, 0};
  sc_v3 middle = {0, 0, 0};
  float roughness = 0;
  float odds = 0;
  for (size_t k = 0; k < REGION_SAMPLES; ++k) {
    const uint32_t other = near->index[near->count * k / REGION_SAMPLES];
    normal = v3_add(normal, sc_get(points->normal, other));
    middle = v3_add(middle, v3_sub(sc_get(points->at, other), at));
    roughness += layer->coarse_roughness[other];
    odds += target->odds[layer->coarse.source[other]];
  }
  normal = v3_scale(normal, 1.0F / REGION_SAMPLES);
  middle = v3_scale(middle, 1.0F / REGION_SAMPLES / target->size);
  const sc_voter_features features = {{
      .cue_odds = target->odds[layer->coarse.source[voter]],
      .region_cue_odds = odds / REGION_SAMPLES,
      .roughness = logf(layer->coarse_roughness[voter] / target->size + 0.002F),
      .region_roughness = logf(roughness / REGION_SAMPLES / target->size + 0.002F),
      .region_area = logf((float)near->count * sc_coarse_area(target)),
      .region_flatness = v3_length(normal),
      .normal_agreement = v3_dot(normal, own),
      .centroid_distance = v3_length(middle),
      .centroid_height = v3_dot(middle, own),
      .has_viewpoint = query->scene.has_viewpoint,
      .facing = query->smooth ? v3_dot(sc_camera_towards(&query->smooth->camera, at), own) : 0,
      .scan_noise = logf(sc_noise_at(query, target, at) + 0.001F),
      .model_area = sc_log_area(target),
      .model_creases = sc_crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
  }};
  const sc_pose there = {m3_about(own), at, target->size};
  return sc_judge(SC_ASK_VOTER, features.values, &(sc_subject){query, target, &there});
}

static sc_vote_features vote_features(const sc_query* query, const sc_target* target,
                                      const sc_vote_evidence* vote) {
  const sc_coverage* seen = &vote->seen.coverage;
  const sc_peak* peak = &vote->peak;
  return (sc_vote_features){{
      .support = vote->seen.support,
      .fitting = seen->fitting,
      .pierced = sqrtf(seen->pierced),
      .buried = sqrtf(seen->buried),
      .voted_area = sqrtf(peak->votes * vote->area),
      .voted_share = sqrtf(peak->votes / vote->partners),
      .surprise = sqrtf(peak->votes) - sqrtf(peak->chance),
      .cast_share = peak->casters / vote->partners,
      .unseen = seen->unseen,
      .unknown = seen->unknown,
      .unseen_square = seen->unseen_square,
      .facing_area = sqrtf(seen->area),
      .roughness = logf(vote->roughness + 0.002F),
      .has_viewpoint = query->scene.has_viewpoint,
      .model_area = sc_log_area(target),
      .model_creases = sc_crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
      .edges_around = sqrtf(vote->edges),
  }};
}

float sc_vote_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote) {
  const sc_vote_features features = vote_features(query, target, vote);
  return sc_judge(SC_ASK_VOTE, features.values,
                  &(sc_subject){query, target, &vote->scene_from_model});
}

float sc_rough_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote,
                    const sc_alignment* alignment, size_t points) {
  sc_rough_features features = {{
      .aligned_area = logf(alignment->support * vote->area + 0.005F),
      .closeness = alignment->closeness,
      .residual = logf(alignment->rms + 0.002F),
      .normal_spread = sc_normal_spread(alignment),
      .stability = logf(alignment->stability + 1e-9F),
      .inliers = alignment->support / (float)(points + 1),
      .aligned_edges = sqrtf(vote->aligned_edges),
  }};
  const sc_vote_features shared = vote_features(query, target, vote);
  memcpy(features.values, shared.values, sizeof shared.values);
  return sc_judge(SC_ASK_ROUGH, features.values,
                  &(sc_subject){query, target, &vote->scene_from_model});
}
