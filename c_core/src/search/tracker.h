/* What a tracker remembers. Poses are in the base's frame, where they hold while the sensor moves.
 */
#ifndef SC_SEARCH_TRACKER_H
#define SC_SEARCH_TRACKER_H

#include "search/scope.h"

typedef struct sc_track {
  spincue_instance last;
  double step[3]; /* of its centre, between its last two scans */
  int misses;

  /* As the last search left it. */
  spincue_instance searched;
  sc_detail detail;
  float share, rms; /* of its fit to the pixels */
} sc_track;

/* The last scan that was searched. */
typedef struct sc_history {
  sc_arena memory;
  size_t searches;
  uint64_t last_id;
  size_t model_count;
  sc_frame* model_frames; /* they tell the models apart */
  size_t track_count;
  sc_track* tracks;

  sc_frame frame;
  sc_motion scene_from_base;
  /* The rest is empty unless the search ran to its end. */
  size_t layer_count;
  sc_cell_set* samples; /* per layer */
  sc_pixels pixels;
  spincue_find_options options;
  float* best_scores;
  bool* skipped;
  double voxel;
  int scans_since;
} sc_history;

/* A call prepares `next` or `followed`, so that one that fails changes nothing. */
struct spincue_tracker {
  sc_history now, next;
  const sc_track* followed; /* the same tracks, a scan later; null after a search */
};

/* In scans: how long a part may be hidden, as by the gripper, and keep its id. */
enum { SC_MOST_MISSES = 10 };

/* Fails the call unless these are the models of the tracker's earlier calls. */
bool sc_tracker_check(const spincue_tracker* tracker, const sc_query* query);
void sc_tracker_commit(spincue_tracker* tracker);

/* From this scan's local frame to that of the last search. */
sc_pose sc_earlier_from_scene(const sc_history* past, const sc_scope* scope);
/* As on a conveyor, a part is expected to move on as it did. */
sc_pose sc_expected_pose(const sc_scope* scope, const sc_track* track);
/* Moves a track to its find. That gets the track's id, and the symmetric pose nearest its last. */
void sc_advance_track(const sc_scope* scope, sc_track* track, sc_hypothesis* found);

#endif
