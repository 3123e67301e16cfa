#include "cli/pcl_module.h"

#include "pipeline/pipeline.h"

namespace spincue::cli {

void spincue_make_pcl_pipeline(const std::vector<const spincue_model*>& models,
                               const pipeline::Options& options, PclPipeline& made) {
  const auto trained = std::make_shared<const pipeline::Pipeline>(models, options);
  made = [trained](const spincue_cloud& scene) { return trained->find(scene); };
}

}  // namespace spincue::cli
