/* How noisy a scan is. */
#ifndef SC_SCENE_NOISE_H
#define SC_SCENE_NOISE_H

#include "scene/pixels.h"
#include "spatial/level.h"

/* The deviation of the voxels along the surface's normal, in the level's local unit. */
float sc_scan_noise(const sc_level* level);

/* Sets the pixels' usual depth and noise from the depths below `limit`, which may hold strays. */
void sc_measure_depth_noise(const float* depths, float limit, sc_pixels* pixels);

#endif
