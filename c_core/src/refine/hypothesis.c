#include "refine/hypothesis.h"

#include "base/sort.h"
#include "model/align.h"
#include "model/sliding.h"
#include "refine/bar.h"
#include "refine/inliers.h"
#include "score/judge.h"
#include "score/score.h"

enum {
  MOST_SAMPLES = 96,
  MOST_VOXELS = 512,
  MOST_EDGES = 640,
  LEAST_SAMPLES = 8,
  SAMPLE_STEPS = 8,
  VOXEL_STEPS = 4
};
/* In sizes: what a model may differ from the real part by, and the most noise allowed for. */
constexpr float LEAST_TOLERANCE = 0.008F;
constexpr float MOST_TOLERANCE = 0.04F;
/* In deviations of the scan's noise. */
constexpr float NOISE_TOLERANCE = 2.5F;

/* A bar claims points within this share of its radius, or if more, this share of its tolerance. */
constexpr float BAR_REACH = 0.15F;
constexpr float LEAST_BAR_REACH = 0.5F;

/* In sizes: how far a rough pose may be off. */
constexpr float FIRST_REACH = 0.07F;
/* In log-odds: what is worth inspecting. */
constexpr float LEAST_FIT_ODDS = -2;
/* No score could make up for more of the surface than this being seen through. */
constexpr float MOST_PIERCED = 0.25F;

/* The flatter samples show the noise without curvature. In sizes. */
static float noise_of(const sc_target* target, const sc_near* near) {
  enum { TAKEN = 48 };
  float roughness[TAKEN];
  const size_t count = sc_fewer(TAKEN, near->count);
  for (size_t k = 0; k < count; ++k)
    roughness[k] = sc_sample_roughness(target, near->index[near->count * k / count]);
  return sc_quantile(roughness, count, 0.25F);
}

/* Copies a spread of the samples' voxels, with the samples' normals. */
static void copy_voxels(const sc_layer* layer, const sc_near* near, sc_points* voxels) {
  const sc_level* level = &layer->level;
  const size_t count = sc_fewer(near->count, MOST_VOXELS / 4);
  voxels->count = 0;
  for (size_t done = 0; done < count && voxels->count + 8 <= MOST_VOXELS; ++done) {
    const uint32_t sample = near->index[near->count * done / count];
    const uint32_t cell = layer->cell_of[sample];
    unsigned octants = level->sampled[cell];
    for (uint32_t skip = layer->tiles.source[sample] - level->sample_start[cell]; skip > 0; --skip)
      octants &= octants - 1;
    const uint32_t first = 8 * (uint32_t)__builtin_ctz(octants);
    size_t voxel = level->voxels.start[cell] + sc_bits_below(level->voxels.occupied[cell], first);
    const unsigned planar = (unsigned)(level->planar[cell] >> first);
    for (unsigned left = level->voxels.occupied[cell] >> first & 255; left;
         left &= left - 1, ++voxel) {
      sc_set(voxels->at, voxels->count, sc_get(level->voxels.at, voxel));
      sc_set(voxels->normal, voxels->count, sc_get(layer->tiles.points.normal, sample));
      voxels->count += !(planar & left & -left);
    }
  }
}

/* Keeps a spread of the samples that are within the hypothesis's tolerance. */
static void keep_inliers(spincue_isa isa, const sc_target* target, const sc_near* near,
                         const sc_pose* model_from_scene, sc_hypothesis* hypothesis) {
  SC_LOCAL_POINTS(samples, SC_KEPT_INLIERS);
  SC_PICK(isa, sc_tiles_copy)(&target->layer->tiles, near, SC_KEPT_INLIERS, &samples);
  uint32_t on[SC_KEPT_INLIERS + SC_MAX_LANES];
  hypothesis->inlier_count =
      SC_PICK(isa, sc_points_on_model)(&target->model->nearest, model_from_scene, samples.at, 0,
                                       samples.count, hypothesis->tolerance, on);
  const sc_vectors inliers = {hypothesis->inliers[0], hypothesis->inliers[1],
                              hypothesis->inliers[2]};
  memset(hypothesis->inliers, 0, sizeof hypothesis->inliers);
  for (size_t k = 0; k < hypothesis->inlier_count; ++k)
    sc_set(inliers, k, sc_get(samples.at, on[k]));
}

/* Copies the scan's edges that are near the model. Null if there are none to be had. */
static const sc_edge_set* copy_edges(const sc_query* query, const sc_target* target,
                                     const sc_pose* model_from_scene, float reach, size_t most,
                                     sc_edge_set* edges) {
  if (!target->edges || !query->smooth) return nullptr;
  sc_near near;
  sc_list_on_model(query->context->isa, target, target->edges, model_from_scene, reach, &near);
  SC_PICK(query->context->isa, sc_tiles_copy)(target->edges, &near, most, &edges->points);
  edges->towards =
      sc_camera_towards(&query->smooth->camera, sc_pose_inverse(model_from_scene).shift);
  return edges;
}

static void align_samples(const sc_query* query, const sc_target* target, int steps,
                          sc_pose* model_from_scene) {
  const spincue_isa isa = query->context->isa;
  sc_near near;
  SC_LOCAL_POINTS(samples, MOST_SAMPLES);
  SC_LOCAL_POINTS(edge_points, MOST_SAMPLES);
  sc_edge_set edges = {.creases = &target->model->creases, .points = edge_points};
  sc_list_on_model(isa, target, &target->layer->coarse, model_from_scene, 1.3F * FIRST_REACH,
                   &near);
  SC_PICK(isa, sc_tiles_copy)(&target->layer->coarse, &near, MOST_SAMPLES, &samples);
  const sc_align_plan plan = {steps, FIRST_REACH, MOST_TOLERANCE, query->scene.oriented, false};
  SC_PICK(isa, sc_align_with_edges)
  (&target->model->nearest, &samples,
   copy_edges(query, target, model_from_scene, 1.3F * FIRST_REACH, MOST_SAMPLES, &edges), plan,
   model_from_scene);
}

/* The coarse half of refinement. False if the pose is then plainly wrong. */
static bool align_coarsely(const sc_query* query, const sc_target* target,
                           sc_pose* model_from_scene) {
  const spincue_isa isa = query->context->isa;
  if (query->smooth && target->model->long_axis.slides) {
    align_samples(query, target, SAMPLE_STEPS / 2, model_from_scene);
    sc_pose placed = sc_pose_inverse(model_from_scene);
    sc_place_bar(isa, target->model, query->smooth, &placed);
    *model_from_scene = sc_pose_inverse(&placed);
  }
  align_samples(query, target, SAMPLE_STEPS, model_from_scene);
  const sc_pose pose = sc_pose_inverse(model_from_scene);
  const sc_probe probe = {query->smooth,  target->model,      SC_FEW_PROBES,
                          MOST_TOLERANCE, MOST_TOLERANCE / 2, SC_EVERYWHERE};
  return !query->smooth || SC_PICK(isa, sc_measure_coverage)(&probe, &pose).pierced <= MOST_PIERCED;
}

/* The sensor's place or, for parallel rays or a scan without a viewpoint, one far off on the side
 * that was scanned. */
static sc_v3 viewpoint_of(const sc_query* query, const sc_pose* pose, sc_v3 mean_normal) {
  if (!query->smooth)
    return v3_along(pose->shift, m3_apply(pose->rotation, v3_unit(mean_normal)), 20 * pose->scale);
  const sc_camera* camera = &query->smooth->camera;
  return camera->projection == SC_PARALLEL
             ? v3_along(pose->shift, camera->basis.z, -200 * pose->scale)
             : camera->origin;
}

void sc_assess(const sc_query* query, sc_assessment how, sc_hypothesis* hypothesis) {
  sc_assess_with_evidence(query, how, hypothesis, nullptr);
}

void sc_assess_with_evidence(const sc_query* query, sc_assessment how, sc_hypothesis* hypothesis,
                             sc_evidence* kept) {
  const spincue_isa isa = query->context->isa;
  const sc_scene* scene = &query->scene;
  const sc_target* target = &query->targets[hypothesis->target];
  const sc_nearest* nearest = &target->model->nearest;
  sc_pose model_from_scene = sc_pose_inverse(&hypothesis->scene_from_model);
  hypothesis->score = hypothesis->explained = 0;
  hypothesis->detail = (sc_detail){};
  const bool refine = how != SC_AS_GIVEN;
  sc_near near;
  SC_LOCAL_POINTS(points, MOST_VOXELS);
  if (refine && !align_coarsely(query, target, &model_from_scene)) return;
  sc_list_on_model(isa, target, &target->layer->tiles, &model_from_scene, MOST_TOLERANCE, &near);
  if (near.count < LEAST_SAMPLES) return;

  const float roughness = noise_of(target, &near);
  const float tolerance = sc_min(LEAST_TOLERANCE + NOISE_TOLERANCE * roughness, MOST_TOLERANCE);
  sc_evidence evidence = {.roughness = roughness};
  copy_voxels(target->layer, &near, &points);
  const float reach = 1.5F * tolerance;
  SC_LOCAL_POINTS(edge_points, MOST_EDGES);
  sc_edge_set edge_set = {.creases = &target->model->creases, .points = edge_points};
  const sc_edge_set* edges =
      copy_edges(query, target, &model_from_scene, 1.5F * MOST_TOLERANCE, MOST_EDGES, &edge_set);
  if (refine) {
    const sc_align_plan plan = {VOXEL_STEPS, sc_max(reach, 0.035F), reach, scene->oriented, false};
    SC_PICK(isa, sc_align_with_edges)(nearest, &points, edges, plan, &model_from_scene);
    if (!edges) sc_settle_sliding(isa, nearest, &points, scene->oriented, &model_from_scene);
  }
  sc_pose stepped = model_from_scene;
  evidence.alignment = SC_PICK(isa, sc_align_with_edges)(
      nearest, &points, edges, (sc_align_plan){1, reach, reach, scene->oriented, false}, &stepped);
  evidence.inliers = evidence.alignment.support / sc_max((float)points.count, 1);
  evidence.matched = evidence.inliers * (float)near.count * sc_sample_area(target);
  hypothesis->scene_from_model = sc_pose_inverse(&model_from_scene);
  hypothesis->scene_from_model.scale = target->size;
  evidence.scene_from_model = hypothesis->scene_from_model;

  const sc_pose* pose = &hypothesis->scene_from_model;
  if (query->smooth) {
    const sc_probe probe = sc_full_probe(query->smooth, target->model, tolerance);
    evidence.seen.coverage = SC_PICK(isa, sc_measure_coverage)(&probe, pose);
    if (how == SC_SCREENED && !(sc_fit_odds(query, target, &evidence) > LEAST_FIT_ODDS)) return;
  }
  const sc_v3 viewpoint = viewpoint_of(query, pose, evidence.alignment.mean_normal);
  evidence.ground = sc_find_ground(isa, target, pose, query->smooth ? viewpoint : pose->shift);
  if (edges) {
    evidence.outline = SC_PICK(isa, sc_compare_outline)(target->model, pose, query->smooth, edges,
                                                        sc_edge_length(target), tolerance);
  }
  const sc_inspection inspection = {query->smooth,
                                    target,
                                    *pose,
                                    viewpoint,
                                    tolerance,
                                    evidence.ground,
                                    evidence.seen.coverage,
                                    edges ? &edges->points : nullptr};
  sc_profiles profiles;
  evidence.seen = SC_PICK(isa, sc_inspect)(&inspection, &profiles);
  sc_judge_silhouette(isa, &profiles, evidence.silhouette);
  hypothesis->score = sc_score(query, target, &evidence, &hypothesis->misfit);
  const sc_coverage* seen = &evidence.seen.coverage;
  hypothesis->visible = seen->fitting + seen->pierced + seen->grazed + seen->unseen + seen->unknown;
  if (kept) *kept = evidence;
  hypothesis->tolerance = tolerance;
  hypothesis->explained = evidence.matched * sc_square(target->size);
  keep_inliers(isa, target, &near, &model_from_scene, hypothesis);
}

/* A bar's curve adds to its tolerance, which would then reach far round the next bar. */
static float claimed_reach(const spincue_model* model, float tolerance) {
  if (!model->long_axis.slides) return tolerance;
  return sc_clamp(BAR_REACH * model->long_axis.radius, LEAST_BAR_REACH * tolerance, tolerance);
}

float sc_share_on(const sc_query* query, const sc_hypothesis* own, const sc_hypothesis* other) {
  const sc_pose model_from_scene = sc_pose_inverse(&other->scene_from_model);
  const sc_vectors inliers = {(float*)own->inliers[0], (float*)own->inliers[1],
                              (float*)own->inliers[2]};
  uint32_t on[SC_KEPT_INLIERS + SC_MAX_LANES];
  const spincue_model* model = query->targets[other->target].model;
  const size_t shared = SC_PICK(query->context->isa, sc_points_on_model)(
      &model->nearest, &model_from_scene, inliers, 0, own->inlier_count,
      claimed_reach(model, other->tolerance), on);
  return (float)shared / sc_max((float)own->inlier_count, 1);
}
