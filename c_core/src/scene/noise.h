/* How noisy a scan is. */
#ifndef SC_SCENE_NOISE_H
#define SC_SCENE_NOISE_H

#include "spatial/level.h"

/* The deviation of the voxels along the surface's normal, in the level's local unit. */
float sc_scan_noise(const sc_level* level);

#endif
