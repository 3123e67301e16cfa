// Models from files, and to them.
#pragma once

#include <spincue/spincue.h>

#include <memory>
#include <string>

#include "io/context.h"
#include "io/read.h"

namespace spincue::io {

using Model = std::shared_ptr<spincue_model>;

// Loads a .cue file, or trains from any other. `scale` multiplies the model's coordinates.
Model readModel(spincue_context* context, const std::string& path, double scale = 1,
                const ReadOptions& options = {});
Model trainModel(spincue_context* context, const Cloud& cloud);
void writeModel(spincue_context* context, const spincue_model& model, const std::string& path);

}  // namespace spincue::io
