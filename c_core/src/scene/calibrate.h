/* An organized cloud shows its camera, whatever frame it has been moved into. */
#ifndef SC_SCENE_CALIBRATE_H
#define SC_SCENE_CALIBRATE_H

#include "scene/camera.h"
#include "scene/sample.h"

/* Fits a pinhole with a lens, at `stated` if that serves, or else parallel rays, which may point
 * backwards. False if the rows and columns are those of neither. */
bool sc_calibrate(spincue_context* context, const sc_scan_sample* sample, size_t width,
                  size_t height, sc_v3 stated, sc_camera* camera);

#endif
