// What the command line asked for.
#pragma once

#include <spincue/spincue.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "io/read.h"
#include "pipeline/types.h"

namespace spincue::cli {

enum ExitCode { kSuccess = 0, kBadInput = 1, kBadUsage = 2 };

class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  std::vector<std::string> inputs;  // the positional files
  std::vector<std::string> models;
  std::vector<double> model_scales;  // none, one for all models, or one each
  io::ReadOptions reading;
  std::string poses;  // the file of rough ones

  std::string output;
  std::string seen;  // the coloured cloud
  std::string png;
  bool joins_inputs = false;  // into one output, where other commands write one for each
  bool json = false;
  bool verbose = false;

  spincue_context_options context = spincue_context_defaults();
  spincue_find_options find = spincue_find_defaults();
  bool has_base = false;  // find.base_from_scene was given
  bool track = false;
  spincue_keypoint_options keypoints = spincue_keypoint_defaults();
  bool use_pcl_pipeline = false;
  pipeline::Grouping grouping = pipeline::Grouping::HOUGH;
};

}  // namespace spincue::cli
