#include "bench/peers/iss.h"

#include <pcl/keypoints/iss_3d.h>

namespace spincue::bench {
namespace {

struct Iss : pcl::ISSKeypoint3D<pcl::PointXYZ, pcl::PointXYZ> {
  using ISSKeypoint3D::third_eigen_value_;
};

}  // namespace

IssKeypoints issKeypoints(const Cloud::ConstPtr& cloud, double spacing, int threads) {
  if (cloud->empty()) return {};
  Iss detector;
  detector.setSearchMethod(fastTree<pcl::PointXYZ>());
  detector.setSalientRadius(kIssSalientSpacings * spacing);
  detector.setNonMaxRadius(kIssPeakSpacings * spacing);
  detector.setNumberOfThreads(threads);
  detector.setInputCloud(cloud);
  Cloud keypoints;
  detector.compute(keypoints);
  return {detector.getKeypointsIndices()->indices,
          {detector.third_eigen_value_, detector.third_eigen_value_ + cloud->size()}};
}

}  // namespace spincue::bench
