#pragma once

#include "bench/peers/clouds.h"

namespace spincue::bench {

struct IssKeypoints {
  pcl::Indices indices;
  std::vector<double> saliency;  // of every point
};

// pcl::ISSKeypoint3D at the radii of PCL's documentation, 6 and 4 spacings. Points must be finite.
IssKeypoints issKeypoints(const Cloud::ConstPtr& cloud, double spacing, int threads);

}  // namespace spincue::bench
