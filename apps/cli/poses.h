// The rough poses that `refine` is given, in the form of `find --json`.
#pragma once

#include <map>

#include "cli/session.h"

namespace spincue::cli {

class PoseFile {
 public:
  PoseFile(const std::string& path, const std::vector<std::string>& model_names);

  // A file with one result serves any scene. In one with several, each names its own.
  const std::vector<spincue_instance>& instancesFor(const std::string& scene) const;

 private:
  std::string path_;
  std::map<std::string, std::vector<spincue_instance>> by_scene_;
};

}  // namespace spincue::cli
