#pragma once

#include "bench/peers/clouds.h"

namespace spincue::bench {

// The radii of PCL's documentation, in point spacings.
inline constexpr double kIssSalientSpacings = 6;
inline constexpr double kIssPeakSpacings = 4;

struct IssKeypoints {
  pcl::Indices indices;
  std::vector<double> saliency;  // of every point
};

// pcl::ISSKeypoint3D at those radii. Points must be finite.
IssKeypoints issKeypoints(const Cloud::ConstPtr& cloud, double spacing, int threads);

}  // namespace spincue::bench
