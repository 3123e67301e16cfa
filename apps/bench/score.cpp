#include "bench/score.h"

#include <pcl/kdtree/kdtree_flann.h>
#include <pcl/point_types.h>

#include <algorithm>

#include "simulate/pose_error.h"
#include "simulate/random.h"

namespace spincue::bench {
namespace {

// The farthest that `slip` moves any probe, under the best of the part's symmetries: BOP's MSSD
// (Hodan et al. 2020).
double largestDisplacement(const Part& part, const Points& probes, const Eigen::Isometry3d& slip) {
  std::vector<Eigen::Isometry3d> symmetries = part.symmetries;
  symmetries.push_back(Eigen::Isometry3d::Identity());
  const int spins = part.revolved ? 720 : 1;
  double least = std::numeric_limits<double>::infinity();
  for (const Eigen::Isometry3d& symmetry : symmetries) {
    for (int spin = 0; spin < spins; ++spin) {
      const Eigen::Isometry3d equal =
          symmetry * Eigen::AngleAxisd(2 * simulate::kPi * spin / spins, Eigen::Vector3d::UnitZ());
      double largest = 0;
      for (auto probe = probes.begin(); probe != probes.end() && largest < least; ++probe) {
        const Eigen::Vector3d at = probe->cast<double>();
        largest = std::max(largest, (slip * at - equal * at).norm());
      }
      least = std::min(least, largest);
    }
  }
  return least;
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  instances += other.instances;
  found += other.found;
  false_reports += other.false_reports;
  errors.insert(errors.end(), other.errors.begin(), other.errors.end());
  return *this;
}

struct NearestPoint::Tree : pcl::KdTreeFLANN<pcl::PointXYZ> {};

NearestPoint::NearestPoint(const Points& points) {
  if (points.empty()) return;
  auto cloud = std::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
  for (const auto& point : points) cloud->emplace_back(point.x(), point.y(), point.z());
  auto tree = std::make_shared<Tree>();
  tree->setInputCloud(cloud);
  tree_ = tree;
}

double NearestPoint::distance(const Eigen::Vector3d& point) const {
  if (!tree_) return std::numeric_limits<double>::infinity();
  pcl::Indices index(1);
  std::vector<float> squared(1);
  tree_->nearestKSearch(pcl::PointXYZ(point.x(), point.y(), point.z()), 1, index, squared);
  return std::sqrt(squared[0]);
}

Scorer::Scorer(const Suite& suite) : suite_(suite) {
  constexpr std::size_t kProbes = 400;
  for (const Part& part : suite.parts) {
    Points& probes = probes_.emplace_back();
    for (std::size_t i = 0; i < part.surface.size(); i += part.surface.size() / kProbes + 1) {
      probes.push_back(part.surface[i]);
    }
    // The farthest point is a vertex.
    const Points vertices = suite.exact > 0 ? meshOf(part.cloud).vertices : Points();
    for (std::size_t i = 0; i < vertices.size(); i += vertices.size() / kProbes + 1) {
      probes.push_back(vertices[i]);
    }
    surfaces_.emplace_back(part.surface);
    Eigen::AlignedBox3d& bounds = bounds_.emplace_back();
    for (const Eigen::Vector3f& point : part.surface) bounds.extend(point.cast<double>());
    centres_.push_back(simulate::centroid(part.surface));
  }
}

double Scorer::error(const Instance& detection, const Truth& truth) const {
  const Part& part = suite_.parts[truth.part];
  const Eigen::Isometry3d slip = truth.scene_from_model.inverse() * detection.scene_from_model;
  const Eigen::Vector3d& centre = centres_[truth.part];
  if (detection.model != truth.part || !((slip * centre - centre).norm() <= part.diameter)) {
    return std::numeric_limits<double>::infinity();
  }
  if (suite_.exact > 0) return largestDisplacement(part, probes_[truth.part], slip) / part.diameter;
  const auto distance = [&](const Eigen::Vector3d& at) {
    return surfaces_[truth.part].distance(at);
  };
  return simulate::poseError(slip, probes_[truth.part], part.symmetric, distance) / part.diameter;
}

Tally Scorer::score(const Frame& frame, Instances detections) const {
  std::ranges::stable_sort(detections,
                           [](const Instance& a, const Instance& b) { return a.score > b.score; });
  std::vector<Truth> unmatched = frame.truth;
  Tally tally;
  for (const Truth& truth : unmatched) tally.instances += truth.counts ? 1 : 0;
  for (const Instance& detection : detections) {
    std::vector<double> errors(unmatched.size());
    std::ranges::transform(unmatched, errors.begin(),
                           [&](const Truth& truth) { return error(detection, truth); });
    const auto least = std::ranges::min_element(errors);
    if (least != errors.end() &&
        *least < (suite_.exact > 0 ? suite_.exact : simulate::kRightPose)) {
      const auto match = unmatched.begin() + (least - errors.begin());
      if (match->counts) tally.errors.push_back(*least);
      unmatched.erase(match);
    } else if (!frame.isUnlabelled(detection.scene_from_model * centres_[detection.model])) {
      ++tally.false_reports;
    }
  }
  tally.found = tally.errors.size();
  return tally;
}

bool Scorer::covers(const Truth& truth, const Eigen::Vector3d& point) const {
  const Eigen::Vector3d local = truth.scene_from_model.inverse() * point;
  // The tree is slow for a point that is far from all of the surface.
  return bounds_[truth.part].exteriorDistance(local) < suite_.surface_tolerance &&
         surfaces_[truth.part].distance(local) < suite_.surface_tolerance;
}

}  // namespace spincue::bench
