/* Which way a level's normals point. */
#ifndef SC_SCENE_ORIENT_H
#define SC_SCENE_ORIENT_H

#include "spatial/tiles.h"

/* Turns every normal towards the viewpoint. */
bool sc_orient_towards(spincue_context* context, const sc_tiles* tiles, sc_v3 viewpoint);

/* The share of a spread of the normals that point towards the viewpoint. */
float sc_share_facing(const sc_points* points, sc_v3 viewpoint);

/* The share of a spread of the normals that point away from the points within `radius`. */
float sc_share_outwards(const spincue_context* context, const sc_tiles* tiles, float radius);

/* A guess for scans with no viewpoint: objects are mostly convex, so each normal is turned away
 * from the points within `radius`. */
bool sc_orient_outwards(spincue_context* context, const sc_tiles* tiles, float radius);

#endif
