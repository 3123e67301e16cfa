/* Which models a scan could show at all. */
#ifndef SC_SCENE_SCALE_H
#define SC_SCENE_SCALE_H

#include "scene/scene.h"

/* Sets `skipped` for each model that is too small or too large for the scan. Fails if the unit of
 * every one must differ from the scan's. */
bool sc_check_scales(spincue_context* context, const sc_scene* scene, const sc_model_size* sizes,
                     size_t count, bool* skipped);

#endif
