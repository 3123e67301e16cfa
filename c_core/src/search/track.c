#include "search/track.h"

#include "base/sort.h"
#include "query/instance.h"
#include "search/follow.h"
#include "search/tracker.h"

/* In diameters: how far a part may be from where it was expected. After a miss it must be where
 * it was, or the part that lay under a picked one would get its id. */
constexpr float MOST_JUMP = 0.5F;
constexpr float MOST_DRIFT = 0.1F;
/* A part whose score falls by this much may have moved further than refinement reaches. */
constexpr float WORRYING_DROP = 0.1F;
/* In cells of a layer: a little more than its coarse samples are apart. */
constexpr float CHANGE_CELL = 1.1F;

bool sc_track_begin(const spincue_tracker* tracker, sc_scope* scope, sc_search_plan* plan) {
  const sc_history* past = &tracker->now;
  spincue_context* context = scope->query->context;
  if (past->searches == 0) return true;
  sc_hypothesis* seeds = SC_ZEROS(&context->keep, sc_hypothesis, past->track_count);
  sc_hypothesis* doubts = SC_NEW(&context->keep, sc_hypothesis, past->track_count);
  if (!sc_tracker_check(tracker, scope->query) || !sc_ok(context)) return false;
  for (size_t i = 0; i < past->track_count; ++i) {
    seeds[i].target = past->tracks[i].last.model;
    seeds[i].scene_from_model = sc_expected_pose(scope, &past->tracks[i]);
  }
  if (!sc_assess_seeds(scope->query, seeds, past->track_count)) return false;
  for (size_t i = 0; i < past->track_count; ++i) {
    const sc_track* followed = &past->tracks[i];
    if (followed->misses > 0 || seeds[i].score > followed->last.score - WORRYING_DROP) continue;
    doubts[scope->doubt_count] = seeds[i];
    doubts[scope->doubt_count++].scene_from_model = sc_scope_local_pose(scope, followed->last);
  }
  scope->doubts = doubts;
  if (past->layer_count == scope->query->scene.layer_count)
    scope->searched =
        (sc_searched){past->samples, sc_earlier_from_scene(past, scope), past->searches};
  plan->seeds = seeds;
  plan->seed_count = past->track_count;
  return true;
}

/* Infinite if the find cannot be that part. */
static float distance_to(const sc_scope* scope, const sc_hypothesis* found,
                         const sc_track* followed, const sc_pose expected[2]) {
  if (found->target != followed->last.model || followed->misses > SC_MOST_MISSES) return INFINITY;
  const spincue_model* model = scope->query->targets[found->target].model;
  const float most = followed->misses > 0 ? MOST_DRIFT : MOST_JUMP;
  const sc_pose* pose = &found->scene_from_model;
  float least = INFINITY;
  for (int k = 0; k < 2; ++k) {
    if (v3_distance2(pose->shift, expected[k].shift) <
        sc_square(most * model->surface.diameter * pose->scale))
      least = sc_min(least, sc_symmetric_distance(model, pose, &expected[k]));
  }
  return least < most ? least : INFINITY;
}

/* Pairs each track with a find or SC_NONE. A track takes its nearest, unless a nearer track has
 * it. Null on failure. */
static uint32_t* pair_tracks(const sc_history* past, const sc_scope* scope, const sc_finds* finds) {
  spincue_context* context = scope->query->context;
  uint32_t* find_of = SC_NEW(&context->scratch, uint32_t, past->track_count);
  float* nearness = SC_NEW(&context->scratch, float, past->track_count);
  bool* taken = SC_ZEROS(&context->scratch, bool, finds->count);
  if (!sc_ok(context)) return nullptr;
  for (size_t t = 0; t < past->track_count; ++t) {
    const sc_track* followed = &past->tracks[t];
    /* It has moved on, or it has stopped. */
    const sc_pose expected[2] = {sc_expected_pose(scope, followed),
                                 sc_scope_local_pose(scope, followed->last)};
    find_of[t] = SC_NONE;
    nearness[t] = -INFINITY;
    for (uint32_t i = 0; i < finds->count; ++i) {
      const float distance = distance_to(scope, &finds->hypotheses[i], followed, expected);
      if (-distance <= nearness[t]) continue;
      nearness[t] = -distance;
      find_of[t] = i;
    }
  }
  const uint32_t* order = sc_rank(context, &context->scratch, nearness, past->track_count);
  if (!order) return nullptr;
  for (size_t rank = 0; rank < past->track_count; ++rank) {
    uint32_t* find = &find_of[order[rank]];
    if (*find != SC_NONE && taken[*find]) *find = SC_NONE;
    if (*find != SC_NONE) taken[*find] = true;
  }
  return find_of;
}

static bool note_searched(const sc_scope* scope, sc_history* next) {
  const sc_scene* scene = &scope->query->scene;
  next->samples = SC_NEW(&next->memory, sc_cell_set, scene->layer_count);
  if (!sc_arena_ok(scope->query->context, &next->memory)) return false;
  for (; next->layer_count < scene->layer_count; ++next->layer_count) {
    const sc_layer* layer = &scene->layers[next->layer_count];
    const sc_points* samples = &layer->coarse.points;
    sc_cell_set* set = &next->samples[next->layer_count];
    const float cell = layer->level.bins.grid.size;
    if (!sc_cell_set_create(scope->query->context, &next->memory, CHANGE_CELL * cell,
                            samples->count, set))
      return false;
    for (size_t i = 0; i < samples->count; ++i) {
      const sc_v3 sample = sc_get(samples->at, i);
      if (sc_scope_reaches(scope, sample, SC_CELLS_PER_DIAMETER / 2 * cell))
        sc_cell_set_add(set, sample);
    }
  }
  return true;
}

bool sc_track_match(spincue_tracker* tracker, const sc_scope* scope,
                    const spincue_find_options* options, const sc_findings* findings,
                    sc_finds* finds) {
  const sc_query* query = scope->query;
  const sc_history* past = &tracker->now;
  sc_history* next = &tracker->next;
  tracker->followed = nullptr;
  sc_arena_reset(&next->memory);
  *next = (sc_history){.memory = next->memory,
                       .searches = past->searches + 1,
                       .last_id = past->last_id,
                       .model_count = query->count,
                       .frame = query->scene.frame,
                       .scene_from_base = scope->scene_from_base};
  next->model_frames = SC_NEW(&next->memory, sc_frame, query->count);
  next->tracks = SC_NEW(&next->memory, sc_track, past->track_count + finds->count);
  const uint32_t* find_of = pair_tracks(past, scope, finds);
  if (!sc_arena_ok(query->context, &next->memory) || !find_of) return false;
  for (size_t i = 0; i < query->count; ++i) next->model_frames[i] = query->targets[i].model->frame;

  for (size_t i = 0; i < finds->count; ++i) finds->hypotheses[i].id = 0;
  for (size_t t = 0; t < past->track_count; ++t) {
    sc_track followed = past->tracks[t];
    if (find_of[t] != SC_NONE) {
      sc_advance_track(scope, &followed, &finds->hypotheses[find_of[t]]);
      followed.detail = finds->hypotheses[find_of[t]].detail;
    } else if (++followed.misses > SC_MOST_MISSES) {
      continue;
    }
    next->tracks[next->track_count++] = followed;
  }
  for (size_t i = 0; i < finds->count; ++i) {
    if (finds->hypotheses[i].id != 0) continue;
    finds->hypotheses[i].id = ++next->last_id;
    next->tracks[next->track_count++] =
        (sc_track){.last = sc_scope_instance(scope, &finds->hypotheses[i]),
                   .detail = finds->hypotheses[i].detail};
  }
  return findings->stopped_early || query->context->timed_out ||
         (note_searched(scope, next) &&
          sc_prepare_to_follow(scope, options, findings->best_scores, next));
}
