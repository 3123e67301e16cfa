#include "vote/propose.h"

#include "base/random.h"
#include "model/align.h"
#include "score/score.h"

/* Samples drawn to vote in a round, per square size of cued surface. An instance shows about a
 * third of one. */
static const float LEAST_DENSITY = 5.5F;
/* In square sizes. A model with less surface is sought more densely, so that it gets as many.
 */
static const float USUAL_AREA = 1.6F;
/* A scene with little to search gets more, up to this many in all at this density. */
static const float EASY_VOTERS = 200;
static const float MOST_DENSITY = 50;
/* Log-odds of chance added to the order of voters, which spreads them over the tile. */
static const float JITTER = 1.5F;
/* In log-odds. Samples this far under the cue's threshold still vote a little, since a half-hidden
 * part looks unlike its model. */
static const float THRESHOLD_SLACK = 0.7F;
/* In log-odds: what is worth voting from, worth aligning and worth refining. All fall by
 * EASING each time that the density grows e-fold. */
static const float LEAST_VOTER_ODDS = -1.7F;
static const float LEAST_VOTE_ODDS = -1.3F;
static const float LEAST_ROUGH_ODDS = 0.7F;
static const float EASING = 0.5F;
/* In log-odds: how much better a pose must look to be refined a second time. */
static const float RETRY_GAIN = 0.7F;
/* In sizes: the error of a raw vote, and of a rough alignment. */
static const float VOTE_TOLERANCE = 0.07F;
static const float ROUGH_TOLERANCE = 0.04F;
/* In sizes: poses this close are one cluster; centres this close compete for one object. */
static const float CLUSTER_DISTANCE = 0.1F;
static const float RIVAL_DISTANCE = 0.35F;
/* In sizes: the stretch of a bar that a vote speaks for, and that whose votes are one cluster. */
static const float BAR_FOCUS = 0.45F;
static const float BAR_STRETCH = 1.2F;
static const float PARALLEL_BARS = 0.97F; /* a cosine */
enum {
  MOST_TILE_SAMPLES = 512,
  LEAST_PARTNERS = 12,
  WEIGHT_STEPS = 16,
  MOST_RIVALS = 2,
  ROUGH_STEPS = 3
};

/* A sample's weight in the draw of voters rises with its odds. */
static float vote_weight_of(const sc_voting* voting, float priority) {
  return sc_clamp(priority - voting->threshold, 0, SC_FULL_LEAD) * (1 / SC_USUAL_LEAD);
}

/* A sample's area as it counts towards votes. */
static float sought_area(const sc_target* target) {
  return sc_sample_area(target) *
         sc_clamp(USUAL_AREA / sc_surface_area(&target->model->surface), 0.5F, 3);
}

static void set_priorities(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  const sc_target* target = &voting->query->targets[index];
  for (size_t i = begin; i < end; ++i) {
    voting->voter_sets[index].priority[i] =
        target->odds ? target->odds[target->layer->cell_of[i]] : voting->threshold + SC_USUAL_LEAD;
    voting->voter_sets[index].spent[i] = 0;
  }
}

bool sc_voting_begin(const sc_query* query, float threshold, sc_voting* voting) {
  sc_arena* keep = &query->context->keep;
  *voting = (sc_voting){query, SC_NEW(keep, sc_voter_set, query->count),
                        .threshold = sc_clamp(threshold, -3, 10) - THRESHOLD_SLACK};
  for (size_t i = 0; i < query->count && voting->voter_sets; ++i) {
    const sc_target* target = &query->targets[i];
    sc_voter_set* voter_set = &voting->voter_sets[i];
    voter_set->priority = SC_NEW(keep, float, sc_target_samples(target));
    voter_set->spent = SC_NEW(keep, uint8_t, sc_target_samples(target));
    voter_set->proposals =
        sc_arena_take(keep, sc_target_tiles(target), sizeof *voter_set->proposals);
  }
  return sc_query_parallel(query, sc_target_samples, 8192, set_priorities, voting);
}

/* A voter, and what is around it. */
typedef struct neighbourhood {
  const sc_target* target;
  sc_v3 voter;
  sc_points partners;
  sc_edge_set edges;
  float edge_length; /* in sizes: what each of those edges stands for */
} neighbourhood;

/* Of a bar, only the stretch that voted counts, since it has yet to be slid into place. */
static sc_coverage probe_near(const sc_query* query, const neighbourhood* around,
                              const sc_pose* pose, float tolerance) {
  if (!query->smooth) return (sc_coverage){0};
  const spincue_model* model = around->target->model;
  sc_probe probe = {query->smooth, &model->surface, SC_FEW_PROBES, tolerance, 0, SC_EVERYWHERE};
  if (model->long_axis.slides) {
    probe.focus = (sc_ball){around->voter, BAR_FOCUS * pose->scale};
    probe.points = (size_t)(SC_FEW_PROBES * model->surface.diameter);
  }
  return SC_PICK(query->context->isa, sc_measure_coverage)(&probe, pose);
}

/* Aligns a vote with the partners, if it looks worth that. */
static sc_proposal try_vote(const sc_voting* voting, const neighbourhood* around,
                            sc_vote_evidence vote) {
  const sc_query* query = voting->query;
  const sc_target* target = around->target;
  const spincue_isa isa = query->context->isa;
  const sc_nearest* nearest = &target->model->nearest;
  vote.coverage = probe_near(query, around, &vote.scene_from_model, VOTE_TOLERANCE);
  if (!(sc_vote_odds(query, target, &vote) > voting->least_vote_odds)) return (sc_proposal){0};
  SC_LOCAL_POINTS(near, SC_MOST_PARTNERS);
  sc_pose model_from_scene = sc_pose_inverse(&vote.scene_from_model);
  SC_PICK(isa, sc_keep_near_model)(nearest, &model_from_scene, &around->partners, &near);
  const sc_align_plan plan = {ROUGH_STEPS, 0.1F, 0.05F, query->scene.oriented, false};
  const sc_alignment aligned = SC_PICK(isa, sc_align_with_edges)(
      nearest, &near, target->edges ? &around->edges : NULL, plan, &model_from_scene);
  vote.scene_from_model = sc_pose_inverse(&model_from_scene);
  vote.coverage = probe_near(query, around, &vote.scene_from_model, ROUGH_TOLERANCE);
  vote.aligned_edges = aligned.edge_support * around->edge_length;
  const float odds = sc_rough_odds(query, target, &vote, &aligned, near.count);
  return (sc_proposal){vote.scene_from_model, around->voter, odds - voting->least_rough_odds,
                       false};
}

/* Whether refinement would bring two proposals together. For a bar, that is from anywhere on one
 * stretch of its line. */
static bool same_cluster(const spincue_model* model, const sc_proposal* a, const sc_proposal* b) {
  const sc_pose* poses[2] = {&a->scene_from_model, &b->scene_from_model};
  if (!model->long_axis.slides)
    return sc_same_placement(&model->turns, poses[0], poses[1], CLUSTER_DISTANCE);
  if (v3_distance2(a->voter, b->voter) > sc_square(BAR_STRETCH * poses[0]->scale)) return false;
  sc_v3 ways[2], feet[2];
  for (int k = 0; k < 2; ++k) {
    ways[k] = m3_apply(poses[k]->rotation, model->long_axis.direction);
    feet[k] =
        v3_along(poses[k]->shift, ways[k], v3_dot(v3_sub(a->voter, poses[k]->shift), ways[k]));
  }
  return fabsf(v3_dot(ways[0], ways[1])) > PARALLEL_BARS &&
         v3_distance2(feet[0], feet[1]) <
             sc_square(sc_min(model->long_axis.radius, CLUSTER_DISTANCE) * poses[0]->scale);
}

/* Keeps the best proposals that are not one cluster, best first. */
static void offer(const spincue_model* model, sc_proposal best[SC_PROPOSALS_PER_ROUND],
                  sc_proposal offered) {
  if (!(offered.margin > 0)) return;
  int at = 0;
  while (at < SC_PROPOSALS_PER_ROUND - 1 && best[at].margin > 0 &&
         !same_cluster(model, &offered, &best[at]))
    ++at;
  if (offered.margin <= best[at].margin) return;
  for (; at > 0 && best[at - 1].margin < offered.margin; --at) best[at] = best[at - 1];
  best[at] = offered;
}

static void vote_from(const sc_voting* voting, size_t index, size_t sample, sc_proposal* best) {
  const spincue_isa isa = voting->query->context->isa;
  const sc_target* target = &voting->query->targets[index];
  const sc_tiles* tiles = &target->layer->tiles;
  const sc_reference reference = {sc_get(tiles->points.at, sample),
                                  sc_get(tiles->points.normal, sample), target->size};
  sc_near near;
  SC_LOCAL_POINTS(partners, SC_MOST_PARTNERS);
  SC_PICK(isa, sc_tiles_near)
  (tiles, (sc_ball){reference.at, SC_PAIR_REACH * target->size}, voting->voter_sets[index].priority,
   voting->threshold, &near);
  if (near.count < LEAST_PARTNERS) return;
  const bool unlikely = target->screened && sc_voter_odds(voting->query, target, sample, &near) <
                                                voting->least_voter_odds;
  /* Where a find is challenged, every sample that is drawn votes. */
  if (unlikely && voting->voter_sets[index].priority[sample] < voting->threshold + SC_FULL_LEAD)
    return;
  const float area = sc_sample_area(target) *
                     SC_PICK(isa, sc_tiles_copy)(tiles, &near, SC_MOST_PARTNERS, &partners);
  SC_LOCAL_POINTS(edges, SC_MOST_EDGE_PARTNERS);
  neighbourhood around = {
      target, reference.at, partners, {.creases = &target->model->creases, .points = edges}, 0};
  if (target->edges) {
    SC_PICK(isa, sc_tiles_near)
    (target->edges, (sc_ball){reference.at, SC_PAIR_REACH * target->size}, NULL, 0, &near);
    around.edge_length = sc_edge_length(target) * SC_PICK(isa, sc_tiles_copy)(target->edges, &near,
                                                                              SC_MOST_EDGE_PARTNERS,
                                                                              &around.edges.points);
    around.edges.towards = sc_camera_towards(&voting->query->smooth->camera, reference.at);
  }
  sc_peak peaks[SC_PEAKS];
  const size_t count = SC_PICK(isa, sc_vote)(&target->model->pairs, &target->model->turns,
                                             reference, &partners, &around.edges.points, peaks);
  for (size_t i = 0; i < count; ++i) {
    const sc_vote_evidence vote = {
        peaks[i].scene_from_model,
        sc_sample_roughness(target, sample),
        area,
        peaks[i].votes,
        .share = peaks[i].votes / (float)(partners.count + around.edges.points.count),
        .edges = around.edge_length * (float)around.edges.points.count};
    offer(target->model, best, try_vote(voting, &around, vote));
  }
}

static void vote_in_tiles(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  const sc_voter_set* voter_set = &voting->voter_sets[index];
  const sc_target* target = &voting->query->targets[index];
  const sc_grid* grid = &target->layer->tiles.grid;
  for (size_t tile = begin; tile < end; ++tile) {
    sc_proposal* best = voter_set->proposals[tile] + (size_t)voting->round * SC_PROPOSALS_PER_ROUND;
    memset(best, 0, SC_PROPOSALS_PER_ROUND * sizeof *best);
    if (sc_out_of_time(voting->query->context)) continue;
    uint64_t random = tile * SC_ROUNDS + (uint64_t)voting->round;
    uint32_t samples[MOST_TILE_SAMPLES];
    float order[MOST_TILE_SAMPLES];
    size_t count = 0;
    float weight = 0;
    for (uint32_t i = grid->start[tile]; i < grid->start[tile + 1] && count < MOST_TILE_SAMPLES;
         ++i) {
      const bool open = !voter_set->spent[i] && voter_set->priority[i] > voting->threshold;
      weight += open ? vote_weight_of(voting, voter_set->priority[i]) : 0;
      samples[count] = i;
      count += open;
    }
    /* By area, so that a model gets as many votes in a fine layer as in a coarse one. */
    const float wanted = voting->density * weight * sought_area(target) + sc_random_unit(&random);
    for (size_t k = 0; k < count && wanted >= 1; ++k)
      order[k] = voter_set->priority[samples[k]] + JITTER * sc_random_unit(&random);
    for (size_t voters = sc_fewer((size_t)wanted, count); voters > 0; --voters) {
      size_t top = 0;
      for (size_t k = 1; k < count; ++k) top = order[k] > order[top] ? k : top;
      order[top] = -INFINITY;
      voter_set->spent[samples[top]] = 1;
      vote_from(voting, index, samples[top], best);
    }
  }
}

static bool stands_out(const sc_voting* voting, size_t index, const sc_proposal* proposal) {
  const sc_target* target = &voting->query->targets[index];
  const sc_pose* pose = &proposal->scene_from_model;
  const size_t first = (size_t)voting->round * SC_PROPOSALS_PER_ROUND;
  const sc_proposal* rivals[MOST_RIVALS + 1];
  int rival_count = 0;
  const float reach = (target->model->nearest.radius + RIVAL_DISTANCE / 2) * target->size;
  sc_row_walk walk = sc_grid_rows(&target->layer->tiles.grid, pose->shift, reach);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (size_t tile = row.begin; tile < row.end; ++tile) {
      for (size_t slot = 0; slot < first + SC_PROPOSALS_PER_ROUND; ++slot) {
        const sc_proposal* other = &voting->voter_sets[index].proposals[tile][slot];
        const bool earlier = slot < first;
        const bool better = other->margin > proposal->margin ||
                            (other->margin == proposal->margin && other < proposal);
        if (earlier ? !other->chosen || other->margin < proposal->margin - RETRY_GAIN : !better)
          continue;
        if (same_cluster(target->model, proposal, other)) return false;
        if (!better || target->model->long_axis.slides ||
            v3_distance2(pose->shift, other->scene_from_model.shift) >
                sc_square(RIVAL_DISTANCE * target->size))
          continue;
        bool known = false;
        for (int k = 0; k < rival_count; ++k)
          known |= same_cluster(target->model, rivals[k], other);
        if (!known) rivals[rival_count++] = other;
        if (rival_count > MOST_RIVALS) return false;
      }
    }
  }
  return true;
}

static void choose_in_tiles(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  for (size_t tile = begin; tile < end; ++tile) {
    sc_proposal* own =
        voting->voter_sets[index].proposals[tile] + (size_t)voting->round * SC_PROPOSALS_PER_ROUND;
    for (int k = 0; k < SC_PROPOSALS_PER_ROUND; ++k) {
      own[k].chosen = own[k].margin > 0 && stands_out(voting, index, &own[k]);
    }
  }
}

static void count_cued(void* data, size_t index, size_t begin, size_t end) {
  const sc_voting* voting = data;
  sc_voter_set* voter_set = &voting->voter_sets[index];
  size_t count = 0;
  for (size_t i = begin; i < end; ++i)
    count += (size_t)(WEIGHT_STEPS * vote_weight_of(voting, voter_set->priority[i]));
  voter_set->cued += count;
}

/* `area` is that of the cued surface, in square sizes. */
static void set_effort(sc_voting* voting, float area) {
  voting->density = sc_clamp(EASY_VOTERS / area, LEAST_DENSITY, MOST_DENSITY);
  const float ease = EASING * logf(voting->density / LEAST_DENSITY);
  voting->least_voter_odds = LEAST_VOTER_ODDS + (voting->threshold + THRESHOLD_SLACK) - ease;
  voting->least_vote_odds = LEAST_VOTE_ODDS - ease;
  voting->least_rough_odds = LEAST_ROUGH_ODDS - ease;
}

bool sc_voting_round(sc_voting* voting, int round) {
  const sc_query* query = voting->query;
  for (size_t i = 0; i < query->count; ++i) voting->voter_sets[i].cued = 0;
  sc_query_parallel(query, sc_target_samples, 16384, count_cued, voting);
  float area = 1e-3F;
  for (size_t i = 0; i < query->count; ++i)
    area += (float)voting->voter_sets[i].cued / WEIGHT_STEPS * sought_area(&query->targets[i]);
  set_effort(voting, area);
  voting->round = round;
  return sc_query_parallel(voting->query, sc_target_tiles, 1, vote_in_tiles, voting) &&
         sc_query_parallel(voting->query, sc_target_tiles, 32, choose_in_tiles, voting);
}
