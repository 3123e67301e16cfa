/* Tables, floors and walls: connected flat regions too wide to be part of a model. */
#ifndef SC_SCENE_PLANES_H
#define SC_SCENE_PLANES_H

#include "scene/pixels.h"
#include "spatial/level.h"

/* Sets level->planar for the planes that are more than `width` across. If there are pixels, a
 * plane ends at a gap in them. */
bool sc_mark_planes(spincue_context* context, const sc_pixels* pixels, sc_level* level,
                    float width);

#endif
