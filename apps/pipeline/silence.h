#pragma once

#include <pcl/console/print.h>

namespace spincue::pipeline {

// PCL prints an error for every frame, group or alignment that comes to nothing, as many do.
// This holds them back while it lives.
class Silence {
 public:
  Silence() { pcl::console::setVerbosityLevel(pcl::console::L_ALWAYS); }
  ~Silence() { pcl::console::setVerbosityLevel(level_); }

 private:
  pcl::console::VERBOSITY_LEVEL level_ = pcl::console::getVerbosityLevel();
};

}  // namespace spincue::pipeline
