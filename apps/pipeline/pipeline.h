// The recognition paper's pipeline, built from PCL's classes and spincue's adapters.
// This header needs no PCL.
#pragma once

#include <spincue/spincue.h>

#include <memory>
#include <vector>

#include "pipeline/types.h"

namespace spincue::pipeline {

class Pipeline {
 public:
  // Describes the models' training views. The models must outlive the pipeline.
  // Throws std::runtime_error if that fails.
  explicit Pipeline(const std::vector<const spincue_model*>& models, const Options& options = {});
  ~Pipeline();

  Result find(const spincue_cloud& scene) const;

 private:
  struct Trained;
  std::unique_ptr<const Trained> trained_;
};

}  // namespace spincue::pipeline
