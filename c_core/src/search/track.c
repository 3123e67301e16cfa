#include "search/track.h"

#include <stdlib.h>

#include "base/sort.h"
#include "search/instance.h"

/* In scans: how long a part may be hidden, as by the gripper, and keep its id. */
enum { MOST_MISSES = 10 };
/* In diameters: how far a part may be from where it was expected. After a miss it must be where
 * it was, or the part that lay under a picked one would get its id. */
static const float MOST_JUMP = 0.5F;
static const float MOST_DRIFT = 0.1F;
/* A part whose score falls by this much may have moved further than refinement reaches. */
static const float WORRYING_DROP = 0.1F;
/* In cells of a layer: a little more than its samples are apart. */
static const float CHANGE_CELL = 0.6F;

typedef struct track {
  spincue_instance last; /* in the base's frame, where it holds while the sensor moves */
  double step[3];        /* of its centre, between its last two scans */
  int misses;
} track;

typedef struct history {
  sc_arena memory;
  size_t scans;
  uint64_t last_id;
  size_t model_count;
  sc_frame* model_frames; /* they tell the models apart */
  size_t track_count;
  track* tracks;

  size_t layer_count; /* 0 unless the last search ran to its end */
  sc_cell_set* searched;
  sc_frame frame;
  sc_motion scene_from_base;
} history;

struct spincue_tracker {
  history now, next; /* a call that fails changes nothing */
};

spincue_status spincue_tracker_create(spincue_tracker** tracker) {
  if (!tracker) return SPINCUE_INVALID_ARGUMENT;
  *tracker = calloc(1, sizeof **tracker);
  return *tracker ? SPINCUE_OK : SPINCUE_OUT_OF_MEMORY;
}

void spincue_tracker_destroy(spincue_tracker* tracker) {
  if (!tracker) return;
  sc_arena_destroy(&tracker->now.memory);
  sc_arena_destroy(&tracker->next.memory);
  free(tracker);
}

static bool check_models(const history* past, const sc_hunt* hunt) {
  bool same = past->model_count == hunt->count;
  for (size_t i = 0; i < hunt->count && same; ++i) {
    const sc_frame* frame = &hunt->targets[i].model->frame;
    same = frame->unit == past->model_frames[i].unit;
    for (int axis = 0; axis < 3; ++axis)
      same &= frame->origin[axis] == past->model_frames[i].origin[axis];
  }
  return same || sc_fail(hunt->context, SPINCUE_INVALID_ARGUMENT,
                         "the tracker follows other models: make a new one for these");
}

/* As on a conveyor, a part is expected to move on as it did. */
static sc_pose expected_pose(const sc_scope* scope, const track* followed) {
  spincue_instance moved = followed->last;
  for (int axis = 0; axis < 3; ++axis)
    moved.scene_from_model[4 * axis + 3] += (1 + followed->misses) * followed->step[axis];
  return sc_scope_local_pose(scope, moved);
}

static sc_searched searched_before(const history* past, const sc_scope* scope) {
  const sc_scene* scene = &scope->hunt->scene;
  if (past->layer_count != scene->layer_count) return (sc_searched){0};
  sc_motion earlier_from_now = scope->base_from_scene;
  sc_move_pose(&past->scene_from_base, earlier_from_now.m);
  double origin[3];
  sc_frame_world(&scene->frame, (sc_v3){0, 0, 0}, origin);
  sc_move_point(&earlier_from_now, origin);
  const sc_pose pose = {sc_rotation_of(earlier_from_now.m), sc_frame_local(&past->frame, origin),
                        (float)(scene->frame.unit / past->frame.unit)};
  return (sc_searched){past->searched, pose, past->scans};
}

bool sc_track_begin(const spincue_tracker* tracker, sc_scope* scope, sc_search_plan* plan) {
  const history* past = &tracker->now;
  spincue_context* context = scope->hunt->context;
  if (past->scans == 0) return true;
  sc_hypothesis* seeds = SC_ZEROS(&context->keep, sc_hypothesis, past->track_count);
  sc_hypothesis* doubts = SC_NEW(&context->keep, sc_hypothesis, past->track_count);
  if (!check_models(past, scope->hunt) || !sc_ok(context)) return false;
  for (size_t i = 0; i < past->track_count; ++i) {
    seeds[i].target = past->tracks[i].last.model;
    seeds[i].scene_from_model = expected_pose(scope, &past->tracks[i]);
  }
  if (!sc_assess_seeds(scope->hunt, seeds, past->track_count)) return false;
  for (size_t i = 0; i < past->track_count; ++i) {
    const track* followed = &past->tracks[i];
    if (followed->misses > 0 || seeds[i].score > followed->last.score - WORRYING_DROP) continue;
    doubts[scope->doubt_count] = seeds[i];
    doubts[scope->doubt_count++].scene_from_model = sc_scope_local_pose(scope, followed->last);
  }
  scope->doubts = doubts;
  scope->searched = searched_before(past, scope);
  plan->seeds = seeds;
  plan->seed_count = past->track_count;
  return true;
}

/* Infinite if the find cannot be that part. */
static float distance_to(const sc_scope* scope, const sc_hypothesis* found, const track* followed,
                         const sc_pose expected[2]) {
  if (found->target != followed->last.model) return INFINITY;
  const spincue_model* model = scope->hunt->targets[found->target].model;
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
static uint32_t* pair_tracks(const history* past, const sc_scope* scope, const sc_finds* finds) {
  spincue_context* context = scope->hunt->context;
  uint32_t* find_of = SC_NEW(&context->scratch, uint32_t, past->track_count);
  float* nearness = SC_NEW(&context->scratch, float, past->track_count);
  bool* taken = SC_ZEROS(&context->scratch, bool, finds->count);
  if (!sc_ok(context)) return NULL;
  for (size_t t = 0; t < past->track_count; ++t) {
    const track* followed = &past->tracks[t];
    /* It has moved on, or it has stopped. */
    const sc_pose expected[2] = {expected_pose(scope, followed),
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
  if (!order) return NULL;
  for (size_t rank = 0; rank < past->track_count; ++rank) {
    uint32_t* find = &find_of[order[rank]];
    if (*find != SC_NONE && taken[*find]) *find = SC_NONE;
    if (*find != SC_NONE) taken[*find] = true;
  }
  return find_of;
}

static track track_of(const sc_scope* scope, const sc_hypothesis* found) {
  track made = {
      .last = sc_instance_of(scope->hunt, found->target, &found->scene_from_model, found->score)};
  sc_move_pose(&scope->base_from_scene, made.last.scene_from_model);
  made.last.id = found->id;
  return made;
}

static track follow(const sc_scope* scope, const track* followed, sc_hypothesis* found) {
  const sc_pose last = sc_scope_local_pose(scope, followed->last);
  found->id = followed->last.id;
  found->scene_from_model = sc_nearest_symmetric(&scope->hunt->targets[found->target].model->group,
                                                 &found->scene_from_model, last.rotation);
  track made = track_of(scope, found);
  const sc_v3 moved = v3_sub(found->scene_from_model.shift, last.shift);
  const sc_frame per_scan = {.unit = scope->hunt->scene.frame.unit / (1 + followed->misses)};
  sc_frame_world(&per_scan, moved, made.step);
  sc_move_direction(&scope->base_from_scene, made.step);
  return made;
}

static bool note_searched(const sc_scope* scope, history* next) {
  const sc_scene* scene = &scope->hunt->scene;
  next->searched = SC_NEW(&next->memory, sc_cell_set, scene->layer_count);
  if (!sc_arena_ok(scope->hunt->context, &next->memory)) return false;
  for (; next->layer_count < scene->layer_count; ++next->layer_count) {
    const sc_layer* layer = &scene->layers[next->layer_count];
    const sc_points* samples = &layer->tiles.points;
    sc_cell_set* set = &next->searched[next->layer_count];
    const float cell = layer->level.bins.grid.size;
    if (!sc_cell_set_create(scope->hunt->context, &next->memory, CHANGE_CELL * cell, samples->count,
                            set))
      return false;
    for (size_t i = 0; i < samples->count; ++i) {
      const sc_v3 sample = sc_get(samples->at, i);
      if (sc_scope_reaches(scope, sample, SC_CELLS_PER_DIAMETER / 2 * cell))
        sc_cell_set_add(set, sample);
    }
  }
  return true;
}

bool sc_track_match(spincue_tracker* tracker, const sc_scope* scope, bool search_was_whole,
                    sc_finds* finds) {
  const sc_hunt* hunt = scope->hunt;
  const history* past = &tracker->now;
  history* next = &tracker->next;
  sc_arena_reset(&next->memory);
  *next = (history){.memory = next->memory,
                    .scans = past->scans + 1,
                    .last_id = past->last_id,
                    .model_count = hunt->count,
                    .frame = hunt->scene.frame,
                    .scene_from_base = scope->scene_from_base};
  next->model_frames = SC_NEW(&next->memory, sc_frame, hunt->count);
  next->tracks = SC_NEW(&next->memory, track, past->track_count + finds->count);
  const uint32_t* find_of = pair_tracks(past, scope, finds);
  if (!sc_arena_ok(hunt->context, &next->memory) || !find_of) return false;
  for (size_t i = 0; i < hunt->count; ++i) next->model_frames[i] = hunt->targets[i].model->frame;

  for (size_t i = 0; i < finds->count; ++i) finds->hypotheses[i].id = 0;
  for (size_t t = 0; t < past->track_count; ++t) {
    track followed = past->tracks[t];
    if (find_of[t] != SC_NONE) {
      followed = follow(scope, &followed, &finds->hypotheses[find_of[t]]);
    } else if (++followed.misses > MOST_MISSES) {
      continue;
    }
    next->tracks[next->track_count++] = followed;
  }
  for (size_t i = 0; i < finds->count; ++i) {
    if (finds->hypotheses[i].id != 0) continue;
    finds->hypotheses[i].id = ++next->last_id;
    next->tracks[next->track_count++] = track_of(scope, &finds->hypotheses[i]);
  }
  return !search_was_whole || note_searched(scope, next);
}

void sc_track_commit(spincue_tracker* tracker) {
  const history past = tracker->now;
  tracker->now = tracker->next;
  tracker->next = past;
}
