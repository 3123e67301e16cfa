// What the pipeline takes and gives. This header needs no PCL.
#pragma once

#include <spincue/spincue.h>

#include <string>
#include <vector>

#include "timing/stopwatch.h"

namespace spincue::pipeline {

// The alternatives to ASDK and SPCA are for comparison, and keep as many as those would.
enum class Keypoints { ASDK, UNIFORM, ISS };
enum class Words { SPCA, ALL, RANDOM, FREQUENT };
enum class Grouping { HOUGH, GEOMETRIC_CONSISTENCY };

struct Options {
  bool use_cue = true;
  Keypoints keypoints = Keypoints::ASDK;
  Words words = Words::SPCA;
  Grouping grouping = Grouping::HOUGH;
  float cue_threshold = spincue_cue_defaults().threshold;
  float min_score = spincue_verify_defaults().min_score;
  int threads = 0;  // 0: all cores
};

struct Result {
  spincue_status status = SPINCUE_OK;
  std::string message;                      // why it failed
  std::vector<spincue_instance> instances;  // best first
  std::vector<float> best_scores;           // per model: its best candidate's, reported or not
  std::size_t keypoints = 0;                // in the scene, over all models
  std::size_t matched_keypoints = 0;        // those of them whose word was kept
  StageTimes stage_milliseconds;
  // All stages, less the time spent learning ASDK's count for another detector.
  double milliseconds = 0;
};

}  // namespace spincue::pipeline
