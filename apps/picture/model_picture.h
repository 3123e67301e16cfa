#pragma once

#include <spincue/spincue.h>

#include "picture/canvas.h"

namespace spincue::picture {

// What drawModel saves.
Canvas modelPage(spincue_context* context, const spincue_model& model, const std::string& name);

}  // namespace spincue::picture
