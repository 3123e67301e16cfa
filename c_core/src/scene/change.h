/* What a scan shows that an earlier one did not. */
#ifndef SC_SCENE_CHANGE_H
#define SC_SCENE_CHANGE_H

#include "base/context.h"
#include "scene/pixels.h"

typedef enum sc_change_kind {
  SC_NEARER,  /* something has come */
  SC_FURTHER, /* something has gone */
  SC_UNSEEN   /* the earlier scan had no return there */
} sc_change_kind;

typedef struct sc_changes {
  size_t count;
  sc_vectors at;
  uint32_t* pixel;
  uint8_t* kind;
} sc_changes;

/* A copy of the camera and the depths alone. */
bool sc_keep_depths(spincue_context* context, sc_arena* arena, const sc_pixels* pixels,
                    sc_pixels* kept);

/* Looks at every `step`th pixel of every `step`th row, and lists those that differ by more than the
 * noise and `least`. The list is in the scratch arena. */
bool sc_list_changes(spincue_context* context, const sc_pixels* now, const sc_pixels* earlier,
                     const sc_pose* earlier_from_now, int step, float least, sc_changes* changes);

#endif
