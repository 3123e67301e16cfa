// The recognition paper's pipeline, built from PCL's classes and spincue's adapters.
// This header needs no PCL.
#pragma once

#include <spincue/spincue.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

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
  std::vector<std::pair<std::string, double>> stage_milliseconds;
  double milliseconds =
      0;  // all stages, less the time spent learning ASDK's count for another detector
};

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
