// One scene's search, by either pipeline.
#pragma once

#include "cli/pcl_module.h"
#include "cli/session.h"
#include "picture/picture.h"

namespace spincue::cli {

struct SearchResult {
  std::vector<spincue_instance> instances;
  Report report;
};

class Search {
 public:
  explicit Search(Session& session);

  // Searches a scene, and writes the views that the options ask for.
  SearchResult run(const std::string& path, const io::Cloud& scene);

 private:
  Session& session_;
  PclPipeline pcl_pipeline_;  // empty for the built-in one
};

}  // namespace spincue::cli
