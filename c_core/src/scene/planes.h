/* Finds the planes that are too wide to be part of a model: floors, walls and tables. */
#ifndef SC_SCENE_PLANES_H
#define SC_SCENE_PLANES_H

#include "scene/pixels.h"
#include "spatial/level.h"

/* It lives in scratch memory, and takes the three steps below. */
typedef struct sc_plane_search sc_plane_search;

/* A plane must span over `width`. Cells that are marked as planar already join none. `pixels` may
 * be empty. Null on failure. */
sc_plane_search* sc_seed_planes(spincue_context* context, const sc_pixels* pixels, sc_level* level,
                                float width);

/* Sets the level's `plane_of`. A task may call this. */
void sc_grow_planes(sc_plane_search* job);

/* Sets the level's `planar`. */
bool sc_mark_planes(spincue_context* context, sc_plane_search* job);

#endif
