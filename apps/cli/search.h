// One scene's search, by either pipeline, or the refinement of poses in it.
#pragma once

#include "cli/pcl_module.h"
#include "cli/session.h"
#include "picture/picture.h"

namespace spincue::cli {

struct SearchResult {
  // Their `covered_by` lasts only until the session's next call.
  std::vector<spincue_instance> instances;
  Report report;
};

// Each call writes the views that the options ask for.
class Search {
 public:
  explicit Search(Session& session);

  SearchResult run(const std::string& path, const io::Cloud& scene);
  SearchResult refine(const std::string& path, const io::Cloud& scene,
                      const std::vector<spincue_instance>& rough);

 private:
  SearchResult runPcl(const std::string& path, const io::Cloud& scene);
  // With room for what the views show of each point, if there are any.
  picture::Findings findingsFor(const io::Cloud& scene) const;
  picture::Instance inScene(const spincue_instance& instance) const;
  void show(const std::string& path, const io::Cloud& scene, picture::Findings& findings,
            SearchResult& found) const;

  Session& session_;
  PclPipeline pcl_pipeline_;                  // empty for the built-in one
  std::shared_ptr<spincue_tracker> tracker_;  // empty without --track
};

}  // namespace spincue::cli
