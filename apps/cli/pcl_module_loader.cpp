#include "cli/pcl_module.h"
#include "io/module.h"

namespace spincue::cli {

PclPipeline loadPclPipeline(const std::vector<const spincue_model*>& models,
                            const pipeline::Options& options) {
  void* entry = io::loadModule("pcl_pipeline", "spincue_make_pcl_pipeline");
  PclPipeline made;
  reinterpret_cast<decltype(&spincue_make_pcl_pipeline)>(entry)(models, options, made);
  return made;
}

}  // namespace spincue::cli
