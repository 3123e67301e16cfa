/* Parallel rays fit a scan as well from behind as from the front. Its shape tells which is which.
 */
#ifndef SC_SCENE_BACKWARDS_H
#define SC_SCENE_BACKWARDS_H

#include "scene/pixels.h"

/* Whether the depths show dents in a backdrop, where a scan has things that stand out from one. */
bool sc_looks_from_behind(const sc_pixels* pixels, const float* depths);

/* Parallel rays from the other side, with the same pixels. */
sc_camera sc_turned_around(const sc_camera* camera, sc_v3 middle, float extent);

#endif
