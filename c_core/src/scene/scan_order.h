/* A scan that has lost its grid, but not the order of its points, still shows its camera. */
#ifndef SC_SCENE_SCAN_ORDER_H
#define SC_SCENE_SCAN_ORDER_H

#include "scene/camera.h"
#include "scene/sample.h"

/* Sets the camera's projection, origin and basis. Parallel rays may point backwards. False if the
 * points do not come row by row. */
bool sc_camera_from_order(spincue_context* context, const sc_source* source,
                          const sc_scan_sample* sample, sc_camera* camera);

#endif
