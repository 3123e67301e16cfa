#include "pipeline/locate.h"

#include <pcl/common/io.h>
#include <pcl/recognition/cg/geometric_consistency.h>
#include <pcl/recognition/cg/hough_3d.h>
#include <pcl/registration/icp.h>
#include <spincue/hypothesis_verification.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "pipeline/finite_plane_fit.h"
#include "pipeline/silence.h"

namespace spincue::pipeline {
namespace {

// Lengths are in model diameters.
constexpr double kHoughBin = 0.08;  // a frame's error of 10 degrees moves a vote about this far
constexpr double kHoughVotes = 2;   // interpolated, so about five matches
constexpr double kConsistency = 0.03;
constexpr int kGroupSize = 4;
constexpr double kLargestRegion = 4;  // its accumulator takes a few megabytes
constexpr double kInlierDistance = 0.06;
constexpr double kSamePose = 0.1;

// ICP is the dearest stage. More poses go on only if they have half of the best one's support, as
// the copies in a full bin do.
constexpr std::size_t kUsualPoses = 20;
constexpr std::size_t kMostPoses = 80;
constexpr std::size_t kIcpPoints = 150;
constexpr int kIcpSteps = 6;
constexpr std::array<double, 3> kIcpReaches{0.06, 0.03, 0.015};

using OrientedCloud = pcl::PointCloud<pcl::PointNormal>;
using Transforms = std::vector<Eigen::Matrix4f, Eigen::aligned_allocator<Eigen::Matrix4f>>;

// Hough's accumulator is dense over the box of all votes, so the matches are halved until each
// region is small. Halves overlap by a diameter: some region holds all of any instance's matches.
void splitIntoRegions(const pcl::Correspondences& matches, const Cloud& scene, double diameter,
                      std::vector<pcl::Correspondences>& regions) {
  if (matches.size() < 3) return;
  Eigen::AlignedBox3f box;
  for (const auto& match : matches) box.extend(scene[match.index_match].getVector3fMap());
  int axis = 0;
  if (box.sizes().maxCoeff(&axis) <= kLargestRegion * diameter) {
    regions.push_back(matches);
    return;
  }
  for (const float side : {-1.0F, 1.0F}) {
    pcl::Correspondences half;
    for (const auto& match : matches) {
      const float offset = scene[match.index_match].getVector3fMap()[axis] - box.center()[axis];
      if (side * offset > -diameter / 2) half.push_back(match);
    }
    splitIntoRegions(half, scene, diameter, regions);
  }
}

template <typename Grouper>
Transforms recognize(Grouper& grouper, const pcl::Correspondences& matches) {
  grouper.setModelSceneCorrespondences(pcl::make_shared<pcl::Correspondences>(matches));
  Transforms transforms;
  grouper.recognize(transforms);
  return transforms;
}

Transforms groupByHough(const FramedPoints& model, const FramedPoints& scene,
                        const pcl::Correspondences& matches, double diameter) {
  pcl::Hough3DGrouping<pcl::PointXYZ, pcl::PointXYZ> hough;
  hough.setHoughBinSize(kHoughBin * diameter);
  hough.setHoughThreshold(kHoughVotes);
  hough.setUseInterpolation(true);
  hough.setUseDistanceWeight(false);
  hough.setInputCloud(model.points);
  hough.setInputRf(model.frames);
  hough.setSceneCloud(scene.points);
  hough.setSceneRf(scene.frames);
  return recognize(hough, matches);
}

Transforms groupByConsistency(const FramedPoints& model, const FramedPoints& scene,
                              const pcl::Correspondences& matches, double diameter) {
  pcl::GeometricConsistencyGrouping<pcl::PointXYZ, pcl::PointXYZ> consistency;
  consistency.setGCSize(kConsistency * diameter);
  consistency.setGCThreshold(kGroupSize);
  consistency.setInputCloud(model.points);
  consistency.setSceneCloud(scene.points);
  return recognize(consistency, matches);
}

struct Supported {
  Eigen::Isometry3f pose;
  std::size_t support;  // distinct keypoints, on the side that has fewer
};

// Fits a pose again to all the matches that agree with it: PCL's comes from three of them.
// The identity that PCL gives when its RANSAC fails is agreed with by none, and so goes no further.
std::optional<Supported> support(const Eigen::Isometry3f& pose, const Cloud& model,
                                 const Cloud& scene, const pcl::Correspondences& matches,
                                 double diameter) {
  Eigen::Matrix3Xf from(3, matches.size());
  Eigen::Matrix3Xf to(3, matches.size());
  Eigen::Index count = 0;
  std::set<pcl::index_t> model_points, scene_points;
  for (const auto& match : matches) {
    from.col(count) = model[match.index_query].getVector3fMap();
    to.col(count) = scene[match.index_match].getVector3fMap();
    if (!((pose * from.col(count) - to.col(count)).norm() < kInlierDistance * diameter)) continue;
    model_points.insert(match.index_query);
    scene_points.insert(match.index_match);
    ++count;
  }
  const std::size_t distinct = std::min(model_points.size(), scene_points.size());
  if (distinct < 3) return {};
  const Eigen::Matrix4d fitted =
      Eigen::umeyama(from.leftCols(count).cast<double>(), to.leftCols(count).cast<double>(), false);
  return Supported{Eigen::Isometry3f(fitted.cast<float>()), distinct};
}

bool isAmong(const Eigen::Isometry3f& pose, const Poses& poses, double distance, double diameter) {
  return std::ranges::any_of(poses, [&](const Eigen::Isometry3f& other) {
    const double turn = (pose.linear() - other.linear()).norm() * diameter / 4;
    return turn + (pose.translation() - other.translation()).norm() < distance * diameter;
  });
}

// The leading points of the view that best faces the sensor.
OrientedCloud::Ptr facingPoints(const std::vector<View>& views, const Eigen::Vector3f& to_sensor) {
  const auto& view = *std::ranges::max_element(views, [&](const View& a, const View& b) {
    return a.direction.dot(to_sensor) < b.direction.dot(to_sensor);
  });
  auto points = pcl::make_shared<OrientedCloud>();
  for (std::size_t i = 0; i < std::min(view.surface.size(), kIcpPoints); ++i) {
    points->emplace_back((*view.surface.points)[i].x, (*view.surface.points)[i].y,
                         (*view.surface.points)[i].z);
    points->back().getNormalVector3fMap() = (*view.surface.normals)[i].getNormalVector3fMap();
  }
  return points;
}

// From the model's centre towards the sensor or, with no sensor, towards the nearest scanned point.
Eigen::Vector3f seenFrom(const Eigen::Isometry3f& pose, const Scan& scan,
                         const pcl::search::KdTree<pcl::PointNormal>& tree) {
  if (scan.has_viewpoint) return pose.inverse() * scan.points->sensor_origin_.head<3>();
  pcl::PointNormal centre;
  centre.getVector3fMap() = pose.translation();
  pcl::Indices nearest;
  std::vector<float> distances;
  tree.nearestKSearch(centre, 1, nearest, distances);
  return pose.inverse() * (*tree.getInputCloud())[nearest[0]].getVector3fMap();
}

std::optional<Eigen::Isometry3f> align(Eigen::Isometry3f pose,
                                       const OrientedCloud::ConstPtr& source,
                                       const pcl::search::KdTree<pcl::PointNormal>::Ptr& tree,
                                       double diameter) {
  pcl::IterativeClosestPoint<pcl::PointNormal, pcl::PointNormal> icp;
  icp.setTransformationEstimation(pcl::make_shared<FinitePlaneFit>());
  icp.setInputSource(source);
  icp.setInputTarget(tree->getInputCloud());
  icp.setSearchMethodTarget(tree, true);
  icp.setMaximumIterations(kIcpSteps);
  icp.setTransformationEpsilon(std::pow(1e-3 * diameter, 2));
  icp.setTransformationRotationEpsilon(std::cos(2e-3));
  for (const double reach : kIcpReaches) {
    icp.setMaxCorrespondenceDistance(reach * diameter);
    OrientedCloud aligned;
    icp.align(aligned, pose.matrix());
    pose = icp.getFinalTransformation();
    if (!icp.hasConverged() || !pose.matrix().allFinite()) return {};
  }
  return pose;
}

}  // namespace

Poses group(Grouping grouping, const FramedPoints& model, const FramedPoints& scene,
            const pcl::Correspondences& matches, double diameter) {
  const Silence silence;
  std::vector<pcl::Correspondences> regions;
  splitIntoRegions(matches, *scene.points, diameter, regions);
  std::vector<Supported> found;
  for (const pcl::Correspondences& region : regions) {
    const auto grouper = grouping == Grouping::HOUGH ? groupByHough : groupByConsistency;
    for (const Eigen::Matrix4f& transform : grouper(model, scene, region, diameter)) {
      const auto fitted =
          support(Eigen::Isometry3f(transform), *model.points, *scene.points, region, diameter);
      if (fitted) found.push_back(*fitted);
    }
  }
  std::ranges::stable_sort(
      found, [](const Supported& a, const Supported& b) { return a.support > b.support; });
  Poses poses;
  for (const Supported& candidate : found) {
    const bool strong = 2 * candidate.support >= found[0].support;
    if (poses.size() >= (strong ? kMostPoses : kUsualPoses)) break;
    if (!isAmong(candidate.pose, poses, kSamePose, diameter)) poses.push_back(candidate.pose);
  }
  return poses;
}

Poses refine(const Poses& poses, const std::vector<View>& views, const Surface& surface,
             const Scan& scan, double diameter, int threads) {
  if (poses.empty()) return {};
  const Silence silence;
  const auto target = pcl::make_shared<OrientedCloud>();
  pcl::concatenateFields(*surface.points, *surface.normals, *target);
  const auto tree = pcl::make_shared<pcl::search::KdTree<pcl::PointNormal>>();
  tree->setInputCloud(target);

  std::vector<std::optional<Eigen::Isometry3f>> aligned(poses.size());
#pragma omp parallel for schedule(dynamic) num_threads(threadCount(threads))
  for (std::size_t i = 0; i < poses.size(); ++i) {
    aligned[i] =
        align(poses[i], facingPoints(views, seenFrom(poses[i], scan, *tree)), tree, diameter);
  }
  Poses refined;
  for (const auto& pose : aligned) {
    if (pose && !isAmong(*pose, refined, kSamePose / 10, diameter)) refined.push_back(*pose);
  }
  return refined;
}

void verify(const std::vector<Model>& models, const std::vector<Poses>& poses, const Scan& scan,
            const Options& options, Result& result) {
  Instances hypotheses;
  for (std::size_t model = 0; model < models.size(); ++model) {
    const Eigen::Translation3d centring(-Eigen::Vector3d(models[model].getInfo().centre));
    for (const Eigen::Isometry3f& pose : poses[model]) {
      // ICP's many float products leave the rotation slightly skewed.
      const Eigen::Quaterniond turn = Eigen::Quaterniond(pose.linear().cast<double>()).normalized();
      hypotheses.push_back(
          {model, Eigen::Translation3d(pose.translation().cast<double>()) * turn * centring});
    }
  }
  HypothesisVerification<pcl::PointXYZ, pcl::PointXYZ> verifier;
  verifier.setNumberOfThreads(options.threads);
  verifier.setMinScore(options.min_score);
  verifier.setSceneCloud(scan.points);
  verifier.addModels(models, hypotheses);
  verifier.verify();
  check(verifier);
  std::vector<bool> accepted;
  verifier.getMask(accepted);

  result.best_scores.assign(models.size(), 0);
  for (std::size_t i = 0; i < hypotheses.size(); ++i) {
    Instance& hypothesis = hypotheses[i];
    hypothesis.score = verifier.getScores()[i];
    hypothesis.scene_from_model.pretranslate(scan.origin);
    result.best_scores[hypothesis.model] =
        std::max(result.best_scores[hypothesis.model], hypothesis.score);
    if (accepted[i]) result.instances.push_back(toCore(hypothesis));
  }
  std::ranges::stable_sort(result.instances,
                           [](const auto& a, const auto& b) { return a.score > b.score; });
}

}  // namespace spincue::pipeline
