/* Works out the features that features.h lists. After any change to them, run spincue-fit. */
#include "score/score.h"

#include "score/scan_quality.h"
#include "score/subject.h"
#include "search/instance.h"

/* A diameter in sizes, a share of a bar's ends, and a share of its border. */
static const float SLENDER = 1.3F;
static const float UNSEEN_ENDS = 0.1F;
static const float RUNNING_ON = 0.004F;
/* In log-odds: too low for a crowd of peers to lift. */
static const float RULED_OUT = -5;
enum { REGION_SAMPLES = 24 };

spincue_instance sc_subject_instance(const sc_subject* subject) {
  const sc_query* query = subject->query;
  return sc_instance_of(query, (size_t)(subject->target - query->targets), subject->pose, 0);
}

static float scan_noise(const sc_target* target) { return target->layer->noise / target->size; }

static float model_area(const sc_target* target) {
  return sc_surface_area(&target->model->surface);
}

/* 0 where edges cannot be used. */
static float crease_length(const sc_target* target) {
  return target->edges ? logf(1 + SC_CREASE_SPACING * (float)target->model->creases.points.count)
                       : 0;
}

/* 0 without pixels, and about that for fine ones. */
static float pixel_size(const sc_query* query, const sc_target* target, sc_v3 at) {
  if (!query->smooth) return 0;
  const sc_camera* camera = &query->smooth->camera;
  const float depth = sc_max(sc_camera_project(camera, at).depth, 0);
  return logf(1 + 200 * sc_camera_footprint(camera, depth) / target->size);
}

/* 0 where all that is matched is one plane. */
static float normal_spread(const sc_alignment* alignment) {
  return 1 - v3_dot(alignment->mean_normal, alignment->mean_normal);
}

float sc_voter_odds(const sc_query* query, const sc_target* target, size_t sample,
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
  middle = v3_scale(middle, 1.0F / REGION_SAMPLES / target->size);
  const sc_scene* scene = &query->scene;
  const sc_voter_features features = {{
      .cue_odds = target->odds[target->layer->cell_of[sample]],
      .region_cue_odds = odds / REGION_SAMPLES,
      .roughness = logf(sc_sample_roughness(target, sample) + 0.002F),
      .region_roughness = logf(roughness / REGION_SAMPLES + 0.002F),
      .region_area = logf((float)near->count * sc_sample_area(target)),
      .region_flatness = v3_length(normal),
      .normal_agreement = v3_dot(normal, own),
      .centroid_distance = v3_length(middle),
      .centroid_height = v3_dot(middle, own),
      .has_viewpoint = scene->has_viewpoint,
      .facing = query->smooth ? v3_dot(sc_camera_towards(&query->smooth->camera, at), own) : 0,
      .scan_noise = logf(scan_noise(target) + 0.001F),
      .model_area = logf(model_area(target)),
      .model_creases = crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
  }};
  const sc_pose there = {m3_about(own), at, target->size};
  return sc_judge(SC_ASK_VOTER, features.values, &(sc_subject){query, target, &there});
}

float sc_vote_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote) {
  const sc_coverage* seen = &vote->coverage;
  const sc_vote_features features = {{
      .fitting = seen->fitting,
      .pierced = sqrtf(seen->pierced),
      .buried = sqrtf(seen->buried),
      .voted_area = logf(vote->votes * vote->area),
      .voted_share = logf(vote->share),
      .votes = logf(vote->votes),
      .unseen = seen->unseen,
      .unknown = seen->unknown,
      .unseen_square = seen->unseen_square,
      .facing_area = logf(seen->area + 0.01F),
      .roughness = logf(vote->roughness + 0.002F),
      .has_viewpoint = query->scene.has_viewpoint,
      .model_area = logf(model_area(target)),
      .model_creases = crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
      .edges_around = sqrtf(vote->edges),
  }};
  return sc_judge(SC_ASK_VOTE, features.values,
                  &(sc_subject){query, target, &vote->scene_from_model});
}

float sc_rough_odds(const sc_query* query, const sc_target* target, const sc_vote_evidence* vote,
                    const sc_alignment* alignment, size_t points) {
  const sc_coverage* seen = &vote->coverage;
  const sc_rough_features features = {{
      .fitting = seen->fitting,
      .pierced = sqrtf(seen->pierced),
      .buried = sqrtf(seen->buried),
      .aligned_area = logf(alignment->support * vote->area + 0.005F),
      .closeness = alignment->closeness,
      .residual = logf(alignment->rms + 0.002F),
      .normal_spread = normal_spread(alignment),
      .stability = logf(alignment->stability + 1e-9F),
      .inliers = alignment->support / (float)(points + 1),
      .voted_area = logf(vote->votes * vote->area),
      .voted_share = logf(vote->share),
      .unseen = seen->unseen,
      .unknown = seen->unknown,
      .unseen_square = seen->unseen_square,
      .facing_area = logf(seen->area + 0.01F),
      .roughness = logf(vote->roughness + 0.002F),
      .has_viewpoint = query->scene.has_viewpoint,
      .model_area = logf(model_area(target)),
      .model_creases = crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
      .edges_around = sqrtf(vote->edges),
      .aligned_edges = sqrtf(vote->aligned_edges),
  }};
  return sc_judge(SC_ASK_ROUGH, features.values,
                  &(sc_subject){query, target, &vote->scene_from_model});
}

/* A slender bar that shows neither end, and whose surface runs on, could lie anywhere on a rail. */
static bool is_piece_of_rail(const sc_target* target, const sc_evidence* evidence) {
  return target->edges && target->model->long_axis.slides &&
         target->model->surface.diameter > SLENDER && evidence->outline.enclosed < UNSEEN_ENDS &&
         evidence->seen.border.runs_on > RUNNING_ON;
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
  /* Rough clutter must not pass for noise, so the whole scan's estimate bounds the local one. */
  const float noise = sc_min(evidence->roughness, scan_noise(target));
  const sc_pose* pose = &evidence->scene_from_model;
  const sc_scan_quality around =
      sc_measure_scan_quality(&query->scene.pixels, pose->shift, pose->scale);
  const sc_pose_features features = {{
      .closeness = fit->closeness,
      .inliers = evidence->inliers,
      .residual_over_noise = logf((fit->rms + 0.001F) / (noise + 0.002F)),
      .normal_spread = normal_spread(fit),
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
      .model_closed = target->model->surface.closed,
      .model_area = logf(model_area(target)),
      .model_creases = crease_length(target),
      .model_is_bar = target->model->long_axis.slides,
      .matched_creases = sqrtf(outline->matched),
      .matched_crease_share = sc_min(outline->matched / (outline->exposed + 0.1F), 1),
      .unmatched_creases = sqrtf(sc_max(outline->exposed - outline->matched, 0)),
      .crossing_edges = sqrtf(outline->crossing),
      .enclosed = outline->enclosed,
      .weakest_side = outline->weakest,
      .pixel_size = pixel_size(query, target, evidence->scene_from_model.shift),
      .facing_area = logf(seen->area + 0.02F),
      .roughness = logf(evidence->roughness + 0.001F),
      .scan_noise = logf(scan_noise(target) + 0.001F),
      .scan_sharpness = around.sharpness,
      .lost_around = sqrtf(around.lost),
      .has_ground = evidence->ground.found,
      .ground_waviness = evidence->ground.found
                             ? logf((evidence->ground.waviness + 0.001F) / (noise + 0.001F))
                             : 0,
  }};
  float odds = sc_judge(SC_ASK_POSE, features.values,
                        &(sc_subject){query, target, &evidence->scene_from_model});
  if (is_piece_of_rail(target, evidence)) odds = sc_min(odds, RULED_OUT);
  *misfit = (sc_misfit){odds,
                        {[SC_MISFIT_RESIDUAL] = logf(fit->rms + 0.001F),
                         [SC_MISFIT_PIERCED] = sqrtf(seen->pierced + seen->grazed + 0.01F),
                         [SC_MISFIT_UNSEEN] = seen->unseen,
                         [SC_MISFIT_BORDER] = features.named.border_joined,
                         [SC_MISFIT_CREASES] = 1 - features.named.matched_crease_share}};
  return sc_score_of(odds);
}
