// spincue as a method of the benchmark.
#pragma once

#include <spincue/spincue.h>

#include "bench/command.h"
#include "bench/method.h"
#include "io/model.h"
#include "pipeline/pipeline.h"

namespace spincue::bench {

// A suite's models, trained, and a context to seek them with.
struct Trained {
  Trained(const std::vector<Part>& parts, int threads);
  void check(spincue_status status) const { io::check(status, context.get()); }
  // Saves each model under its part's name, and returns the command's `-m` arguments.
  std::vector<std::string> saveAsArguments(const std::vector<Part>& parts,
                                           const ScratchFolder& folder) const;

  io::Context context;
  std::vector<io::Model> models;
  std::vector<const spincue_model*> handles;
};

// The built-in recognizer at its defaults. Its answers' one detail is the serial milliseconds.
Method builtIn();
Method withoutCue();
Method withoutCueStep(const std::string& name, spincue_cue_step step);
// The recognition paper's pipeline. Its answers' details are the keypoints and those matched.
Method paperPipeline(const std::string& name, const pipeline::Options& options = {});
// The example of a SHOT pipeline, with or without the filter in front.
Method shotExample(bool use_cue);

}  // namespace spincue::bench
