#include "vote/voter.h"

#include "model/align.h"
#include "score/screen.h"
#include "vote/cluster.h"

/* In sizes: the error of a nudged vote, and of a rough alignment. */
constexpr float NUDGED_TOLERANCE = 0.03F;
constexpr float ROUGH_TOLERANCE = 0.025F;
/* In sizes: the stretch of a bar that a vote speaks for. */
constexpr float BAR_FOCUS = 0.45F;
/* In sizes, of a rough alignment. */
constexpr float FIRST_REACH = 0.09F;
constexpr float LAST_REACH = 0.05F;
enum {
  LEAST_PARTNERS = 5,
  FEW_CELLS = 80,
  MOST_FINE_PARTNERS = 112,
  NUDGED_STEPS = 2,
  RAW_STEPS = 3
};

/* A voter, and what is around it. */
typedef struct neighbourhood {
  const sc_target* target;
  sc_v3 voter;
  sc_points partners;
  sc_edge_set edges;
  float edge_length; /* in sizes: what each of those edges stands for */
} neighbourhood;

/* Of a bar, only the stretch that voted counts, since it has yet to be slid into place. */
static sc_probe probe_near(const sc_query* query, const neighbourhood* around, float tolerance) {
  const spincue_model* model = around->target->model;
  sc_probe probe = {query->smooth, model, SC_FEW_PROBES, tolerance, 0, SC_EVERYWHERE};
  if (model->long_axis.slides) {
    probe.focus = (sc_ball){around->voter, BAR_FOCUS * around->target->size};
    probe.points = (size_t)(SC_FEW_PROBES * model->surface.diameter);
  }
  return probe;
}

/* Aligns a vote with the partners, if it looks worth that. */
static sc_proposal try_vote(const sc_voting* voting, const neighbourhood* around,
                            sc_vote_evidence vote) {
  const sc_query* query = voting->query;
  const sc_target* target = around->target;
  const spincue_isa isa = query->context->isa;
  const sc_nearest* nearest = &target->model->nearest;
  if (query->smooth) {
    const sc_probe probe = probe_near(query, around, NUDGED_TOLERANCE);
    vote.seen = SC_PICK(isa, sc_glance_at)(&probe, &vote.scene_from_model);
  }
  if (!(sc_vote_odds(query, target, &vote) > voting->least_vote_odds)) return (sc_proposal){};

  SC_LOCAL_POINTS(near, SC_MOST_PARTNERS);
  sc_pose model_from_scene = sc_pose_inverse(&vote.scene_from_model);
  SC_PICK(isa, sc_keep_near_model)(nearest, &model_from_scene, &around->partners, &near);
  const sc_align_plan plan = {query->smooth ? NUDGED_STEPS : RAW_STEPS, FIRST_REACH, LAST_REACH,
                              query->scene.oriented, false};
  const sc_alignment aligned = SC_PICK(isa, sc_align_with_edges)(
      nearest, &near, target->edges ? &around->edges : nullptr, plan, &model_from_scene);
  vote.scene_from_model = sc_pose_inverse(&model_from_scene);
  if (query->smooth) {
    const sc_probe probe = probe_near(query, around, ROUGH_TOLERANCE);
    vote.seen.coverage = SC_PICK(isa, sc_measure_coverage)(&probe, &vote.scene_from_model);
  }
  vote.aligned_edges = aligned.edge_support * around->edge_length;
  const float odds = sc_rough_odds(query, target, &vote, &aligned, near.count);
  return (sc_proposal){vote.scene_from_model, around->voter, odds - voting->least_rough_odds,
                       false};
}

/* Where the coarse samples are few, as on a scrap of a hidden part, all of their cells' samples
 * serve. Returns the area that each partner stands for. */
static float copy_partners(spincue_isa isa, const sc_target* target, const sc_near* near,
                           sc_points* partners) {
  const sc_layer* layer = target->layer;
  if (near->count >= FEW_CELLS) {
    return sc_coarse_area(target) *
           SC_PICK(isa, sc_tiles_copy)(&layer->coarse, near, SC_MOST_PARTNERS, partners);
  }
  sc_near fine;
  fine.count = 0;
  for (size_t k = 0; k < near->count; ++k) {
    const uint32_t* start = layer->level.sample_start + layer->coarse.source[near->index[k]];
    for (uint32_t sample = start[0]; sample < start[1]; ++sample) {
      fine.index[fine.count] = layer->tiled[sample];
      fine.count += layer->tiled[sample] != SC_NONE;
    }
  }
  return sc_sample_area(target) *
         SC_PICK(isa, sc_tiles_copy)(&layer->tiles, &fine, MOST_FINE_PARTNERS, partners);
}

void sc_vote_from(const sc_voting* voting, size_t index, size_t tile, size_t voter) {
  const sc_query* query = voting->query;
  const spincue_isa isa = query->context->isa;
  const sc_target* target = &query->targets[index];
  const float* priority = voting->voter_sets[index].priority;
  const sc_tiles* tiles = &target->layer->coarse;
  const sc_reference reference = {sc_get(tiles->points.at, voter),
                                  sc_get(tiles->points.normal, voter), target->size};
  const sc_ball reach = {reference.at, SC_PAIR_REACH * target->size};
  sc_near near;
  SC_PICK(isa, sc_tiles_near)(tiles, reach, priority, voting->threshold, &near);
  if (near.count < LEAST_PARTNERS) return;
  const bool unlikely =
      target->screened && sc_voter_odds(query, target, voter, &near) < voting->least_voter_odds;
  /* Where a find is challenged, every sample that is drawn votes. */
  if (unlikely && priority[voter] < voting->threshold + SC_FULL_LEAD) return;

  SC_LOCAL_POINTS(partners, SC_MOST_PARTNERS);
  SC_LOCAL_POINTS(edges, SC_MOST_EDGE_PARTNERS);
  const float area = copy_partners(isa, target, &near, &partners);
  neighbourhood around = {
      target, reference.at, partners, {.creases = &target->model->creases, .points = edges}, 0};
  if (target->edges) {
    SC_PICK(isa, sc_tiles_near)(target->edges, reach, nullptr, 0, &near);
    around.edge_length = sc_edge_length(target) * SC_PICK(isa, sc_tiles_copy)(target->edges, &near,
                                                                              SC_MOST_EDGE_PARTNERS,
                                                                              &around.edges.points);
    around.edges.towards = sc_camera_towards(&query->smooth->camera, reference.at);
  }

  sc_peak peaks[SC_PEAKS];
  const size_t count = SC_PICK(isa, sc_vote)(&target->model->pairs, &target->model->turns,
                                             reference, &partners, &around.edges.points, peaks);
  for (size_t i = 0; i < count; ++i) {
    const sc_vote_evidence vote = {
        peaks[i],
        peaks[i].scene_from_model,
        .roughness = target->layer->coarse_roughness[voter] / target->size,
        .area = area,
        .partners = (float)(partners.count + around.edges.points.count),
        .edges = around.edge_length * (float)around.edges.points.count};
    sc_offer(voting, index, tile, try_vote(voting, &around, vote));
  }
}
