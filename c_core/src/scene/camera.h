/* An organized cloud shows where its camera was, whatever frame it has been moved into. */
#ifndef SC_SCENE_CAMERA_H
#define SC_SCENE_CAMERA_H

#include "spatial/cloud.h"

/* False if the rows and columns are not those of a pinhole camera, or leave its place open. */
bool sc_locate_camera(spincue_context* context, const spincue_cloud* cloud, const sc_survey* survey,
                      double position[3]);

#endif
