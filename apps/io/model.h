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
// `inspect` may be empty, or sees the mesh or the cloud before it is trained from.
Model readModel(spincue_context* context, const std::string& path, double scale = 1,
                const ReadOptions& options = {},
                const std::function<void(const Cloud&)>& inspect = {});
Model trainModel(spincue_context* context, const Cloud& cloud);
void writeModel(spincue_context* context, const spincue_model& model, const std::string& path);

}  // namespace spincue::io
