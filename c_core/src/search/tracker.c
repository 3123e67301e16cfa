#include "search/tracker.h"

#include <stdlib.h>

#include "query/instance.h"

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

bool sc_tracker_check(const spincue_tracker* tracker, const sc_query* query) {
  const sc_history* past = &tracker->now;
  bool same = past->model_count == query->count;
  for (size_t i = 0; i < query->count && same; ++i) {
    const sc_frame* frame = &query->targets[i].model->frame;
    same = frame->unit == past->model_frames[i].unit;
    for (int axis = 0; axis < 3; ++axis)
      same &= frame->origin[axis] == past->model_frames[i].origin[axis];
  }
  return same || sc_fail(query->context, SPINCUE_INVALID_ARGUMENT,
                         "the tracker follows other models: make a new one for these");
}

void sc_tracker_commit(spincue_tracker* tracker) {
  sc_history past = tracker->now;
  if (tracker->followed) {
    memcpy(past.tracks, tracker->followed, past.track_count * sizeof *past.tracks);
    ++tracker->now.scans_since;
    return;
  }
  tracker->now = tracker->next;
  tracker->next = past;
}

sc_pose sc_earlier_from_scene(const sc_history* past, const sc_scope* scope) {
  const sc_frame* frame = &scope->query->scene.frame;
  sc_motion earlier_from_now = scope->base_from_scene;
  sc_move_pose(&past->scene_from_base, earlier_from_now.m);
  double origin[3] = {frame->origin[0], frame->origin[1], frame->origin[2]};
  sc_move_point(&earlier_from_now, origin);
  return (sc_pose){sc_rotation_of(earlier_from_now.m), sc_frame_local(&past->frame, origin),
                   (float)(frame->unit / past->frame.unit)};
}

sc_pose sc_expected_pose(const sc_scope* scope, const sc_track* track) {
  spincue_instance moved = track->last;
  for (int axis = 0; axis < 3; ++axis)
    moved.scene_from_model[4 * axis + 3] += (1 + track->misses) * track->step[axis];
  return sc_scope_local_pose(scope, moved);
}

void sc_advance_track(const sc_scope* scope, sc_track* track, sc_hypothesis* found) {
  const sc_query* query = scope->query;
  const sc_pose last = sc_scope_local_pose(scope, track->last);
  sc_pose* pose = &found->scene_from_model;
  found->id = track->last.id;
  *pose = sc_nearest_symmetric(&query->targets[found->target].model->group, pose, last.rotation);
  const sc_frame per_scan = {.unit = query->scene.frame.unit / (1 + track->misses)};
  sc_frame_world(&per_scan, v3_sub(pose->shift, last.shift), track->step);
  sc_move_direction(&scope->base_from_scene, track->step);
  track->last = sc_scope_instance(scope, found);
  track->misses = 0;
}
