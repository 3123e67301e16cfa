// The PCL pipeline lives in a module, because loading PCL's recognition libraries would triple
// the start-up time of every command.
#pragma once

#include <functional>

#include "pipeline/types.h"

namespace spincue::cli {

using PclPipeline = std::function<pipeline::Result(const spincue_cloud& scene)>;

// Loads the module and trains a pipeline in it.
PclPipeline loadPclPipeline(const std::vector<const spincue_model*>& models,
                            const pipeline::Options& options);

// The module's one entry point.
extern "C" __attribute__((visibility("default"))) void spincue_make_pcl_pipeline(
    const std::vector<const spincue_model*>& models, const pipeline::Options& options,
    PclPipeline& made);

}  // namespace spincue::cli
