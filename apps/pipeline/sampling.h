// Evenly spread points, for where no detector's are wanted or to be had.
#pragma once

#include "pipeline/scan.h"

namespace spincue::pipeline {

// At most `count` points, at equal steps. A resampled surface is in an octree's order, so its
// points come out evenly spread.
inline Cloud thinned(const Cloud& cloud, std::size_t count) {
  if (cloud.size() <= count) return cloud;
  Cloud kept;
  for (std::size_t i = 0; i < count; ++i) kept.push_back(cloud[i * cloud.size() / count]);
  return kept;
}

// A smooth or coarsely scanned part has too few keypoints to vote with, so surface points make up
// their number.
inline Cloud toppedUp(Cloud keypoints, const Surface& surface) {
  constexpr std::size_t kLeastKeypoints = 600;
  if (keypoints.size() < kLeastKeypoints) {
    keypoints += thinned(*surface.points, kLeastKeypoints - keypoints.size());
  }
  return keypoints;
}

}  // namespace spincue::pipeline
