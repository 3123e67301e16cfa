/* Gaps between surfaces that lie in one plane, such as the tops of packed cartons. */
#ifndef SC_SCENE_GAPS_H
#define SC_SCENE_GAPS_H

#include "scene/pixels.h"

typedef struct sc_seen_point {
  sc_v3 at;
  sc_projected pixel;
} sc_seen_point;

/* Whether the straight way between two points of a plane passes over a line of pixels with no
 * return, or deeper than `tolerance` along the normal. What lies on top of the plane is no gap. */
bool sc_crosses_gap(const sc_pixels* pixels, sc_seen_point from, sc_seen_point to, sc_v3 normal,
                    float tolerance);

#endif
