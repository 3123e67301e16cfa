/* Gaps between surfaces that lie in one plane, such as the tops of packed cartons. */
#ifndef SC_SCENE_GAPS_H
#define SC_SCENE_GAPS_H

#include "scene/pixels.h"

/* Whether the straight way between two points of a plane passes over a line of pixels with no
 * return, or deeper than `tolerance` along the normal. What lies on top of the plane is no gap. */
bool sc_crosses_gap(const sc_pixels* pixels, sc_v3 from, sc_v3 to, sc_v3 normal, float tolerance);

#endif
