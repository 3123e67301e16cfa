// Recognizers made of PCL's own classes. This header needs no PCL.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "bench/method.h"

namespace spincue::bench {

// Lengths are in percent of the median model diameter.
struct Tuning {
  float voxel;
  float normal_radius;
  float shot_radius;
  float scene_keypoints;
  float model_keypoints;
  float grouping;
  float inlier;
  std::size_t refined;  // hypotheses per model
  std::size_t kept;     // of those, for verification
};

inline const std::map<std::string, Tuning> kTunings{
    {"laser", {1.5, 4, 15, 2.5, 3, 2.5, 1.5, 20, 3}},
    {"table", {2.5, 6, 20, 5, 5, 4, 2.5, 40, 2}},
    {"bin", {2, 5, 20, 3.5, 4, 3, 2, 150, 16}},
    {"room", {1.5, 3, 12, 3, 2.5, 3, 2, 100, 8}}};

const Tuning& tuningOf(const Suite& suite);

// Plane removal, SHOT from rendered views, a FLANN forest, geometric consistency, point-to-plane
// ICP and global verification. With no tuning given, it uses the suite's preset.
Method tunedPcl(const std::optional<Tuning>& tuning = {});

// The settings of PCL's three recognition tutorials.
Method groupingTutorial();
Method verificationTutorial();
Method alignmentTutorial();

}  // namespace spincue::bench
