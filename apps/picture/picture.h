// PNG pictures of results, drawn with no display.
#pragma once

#include <spincue/spincue.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "picture/surface.h"

namespace spincue::picture {

struct Instance {
  const spincue_model* model;
  std::string name;
  spincue_instance found;
};

struct Rejection {
  Instance candidate;
  std::string objection;
};

// What was learnt about a scene. A part that was not sought is unset, or empty.
struct Findings {
  spincue_scene_report scene{};
  std::optional<std::vector<float>> scores;  // the cue's, for each point
  std::vector<std::uint8_t> kept;            // by the cue, for each point
  std::vector<std::uint32_t> labels;         // for each point: 1 + its instance or keypoint, or 0
  std::vector<float> deviations;             // for each point, from its instance's model
  std::optional<std::vector<Instance>> instances;
  std::vector<Rejection> rejections;
  std::optional<std::vector<spincue_keypoint>> keypoints;
};

// The scan from the sensor's side, and next to it a panel for each kind of finding.
void drawScene(const spincue_cloud& scene, const Findings& findings, const std::string& path);

// The model from three sides, with its keypoints, and the spin images at a few of them.
void drawModel(spincue_context* context, const spincue_model& model, const std::string& name,
               const std::string& path);

struct TaughtScan {
  std::string name;
  spincue_cloud points;
  spincue_scene_report measured;
  std::vector<std::uint8_t> labels;  // a spincue_teach_label for each point
  bool is_joined;
};

// What was kept of each scan, above the model's picture.
void drawTeaching(spincue_context* context, const spincue_model& model, const std::string& name,
                  const std::vector<TaughtScan>& scans, const std::string& path);

}  // namespace spincue::picture
