#include <dlfcn.h>

#include <filesystem>

#include "cli/pcl_module.h"
#include "io/error.h"

namespace spincue::cli {

PclPipeline loadPclPipeline(const std::vector<const spincue_model*>& models,
                            const pipeline::Options& options) {
  // Relative to the program, so that an installed prefix can be moved.
  const std::filesystem::path path =
      std::filesystem::canonical("/proc/self/exe").parent_path() / SPINCUE_PCL_MODULE;
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "spincue_make_pcl_pipeline") : nullptr;
  if (entry == nullptr) io::fail("cannot load the PCL pipeline: ", dlerror());
  PclPipeline made;
  reinterpret_cast<decltype(&spincue_make_pcl_pipeline)>(entry)(models, options, made);
  return made;
}

}  // namespace spincue::cli
