#include "bench/peers/global_verification.h"

#include <pcl/common/centroid.h>
#include <pcl/common/transforms.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "simulate/random.h"

namespace spincue::bench {
namespace {

constexpr float kNothing = std::numeric_limits<float>::infinity();
constexpr float kRegularizer = 3;
constexpr float kClutterRegularizer = 2;
constexpr float kClutterRadius = 3;   // in voxels
constexpr float kLeastFacing = 0.2F;  // cosine; sensors lose surfaces that are steeper
// The rest are PCL's defaults, with lengths in units of its resolution.
constexpr float kOccupancyWeight = 4;
constexpr float kOccupancyCell = 2;
constexpr float kSmoothAngle = 0.2F;
constexpr float kSmoothCurvature = 0.045F;
constexpr std::size_t kSmallestSegment = 20;

using Weights = std::vector<std::pair<pcl::index_t, float>>;

float facing(const pcl::PointNormal& a, const pcl::PointNormal& b) {
  return std::max(0.0F, a.getNormalVector3fMap().dot(b.getNormalVector3fMap()));
}

// The cost of a subset, updated as hypotheses are switched on and off.
class Subset {
 public:
  struct Member {
    Weights explained;
    Weights clutter;
    std::vector<std::size_t> cells;  // of the occupancy grid
    float own_gain;
  };

  Subset(std::vector<Member> members, std::size_t scene_points, std::size_t cells)
      : members_(std::move(members)),
        active_(members_.size()),
        claims_(scene_points),
        clutter_(scene_points),
        occupants_(cells) {}

  void flip(std::size_t index) {
    const Member& member = members_[index];
    active_[index] = !active_[index];
    const int sign = active_[index] ? 1 : -1;
    cost_ -= sign * member.own_gain;
    for (const auto& [point, weight] : member.explained) {
      cost_ -= pointCost(point);
      claims_[point] += sign;
      cost_ += pointCost(point);
    }
    for (const auto& [point, weight] : member.clutter) {
      clutter_[point] += sign * weight;
      if (claims_[point] == 0) cost_ += sign * weight;
    }
    for (const std::size_t cell : member.cells) {
      cost_ -= kOccupancyWeight * conflicts(occupants_[cell]);
      occupants_[cell] += sign;
      cost_ += kOccupancyWeight * conflicts(occupants_[cell]);
    }
  }
  double cost() const { return cost_; }
  const std::vector<bool>& active() const { return active_; }

 private:
  static int conflicts(int claims) { return claims > 1 ? claims : 0; }
  double pointCost(pcl::index_t point) const {
    return claims_[point] == 0 ? clutter_[point] : conflicts(claims_[point]);
  }

  std::vector<Member> members_;
  std::vector<bool> active_;
  std::vector<int> claims_;
  std::vector<double> clutter_;
  std::vector<int> occupants_;
  double cost_ = 0;
};

std::vector<bool> anneal(Subset subset) {
  constexpr int kSweeps = 60;
  constexpr double kFirstTemperature = 1000;
  constexpr double kCooling = 0.87;
  simulate::Random random(1);
  std::vector<bool> best = subset.active();
  double least = subset.cost();
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    const double temperature = kFirstTemperature * std::pow(kCooling, sweep);
    for (std::size_t step = 0; step < best.size(); ++step) {
      // Half of the moves flip two, so that a hypothesis can take a rival's place.
      std::vector<std::size_t> move{step};
      if (random.below(2) == 0) move.push_back(random.below(best.size()));
      const double before = subset.cost();
      for (const std::size_t index : move) subset.flip(index);
      if (random.uniform() > std::exp((before - subset.cost()) / temperature)) {
        for (const std::size_t index : move) subset.flip(index);
      } else if (subset.cost() < least) {
        least = subset.cost();
        best = subset.active();
      }
    }
  }
  return best;
}

}  // namespace

template <typename PointT>
RangeImage::RangeImage(const pcl::PointCloud<PointT>& cloud, const Eigen::Vector3f& sensor,
                       float spacing) {
  constexpr float kMostPixels = 1000;
  Eigen::Vector4f centre = Eigen::Vector4f::UnitZ();
  pcl::compute3DCentroid(cloud, centre);
  const Eigen::Vector3f ahead = centre.head<3>() - sensor;
  view_from_world_ = Eigen::Quaternionf::FromTwoVectors(ahead, Eigen::Vector3f::UnitZ()) *
                     Eigen::Translation3f(-sensor);
  bounds_.extend(Eigen::Vector2f::Zero());
  for (const PointT& point : cloud) bounds_.extend(project(point.getVector3fMap()));
  // The projection halves angles, so these pixels are half a spacing wide.
  pixel_ = std::max(spacing / ahead.norm() / 4, bounds_.sizes().maxCoeff() / kMostPixels);
  const Eigen::Array2i size = (bounds_.sizes() / pixel_).array().template cast<int>() + 1;
  ranges_.setConstant(size.x(), size.y(), kNothing);
  for (const PointT& point : cloud) {
    const float range = (point.getVector3fMap() - sensor).norm();
    const Eigen::Array2f at = (project(point.getVector3fMap()) - bounds_.min()) / pixel_;
    const float reach = std::min(kMostPixels, spacing / 4 / range / pixel_);
    const Eigen::Array2i low = (at - reach).cast<int>().max(0);
    const Eigen::Array2i span = (at + reach).cast<int>().min(size - 1) - low + 1;
    auto disc = ranges_.block(low.x(), low.y(), span.x(), span.y());
    disc = disc.min(range);
  }
}

// Stereographic, so that a wide scan fits.
Eigen::Vector2f RangeImage::project(const Eigen::Vector3f& point) const {
  const Eigen::Vector3f local = view_from_world_ * point;
  return local.head<2>() / std::max(local.norm() + local.z(), 1e-9F);
}

float RangeImage::depthBehind(const Eigen::Vector3f& point) const {
  const Eigen::Vector2f direction = project(point);
  if (!bounds_.contains(direction)) return std::nanf("");
  const Eigen::Vector2i at = ((direction - bounds_.min()) / pixel_).cast<int>();
  const float range = ranges_(at.x(), at.y());
  return range == kNothing ? std::nanf("") : (view_from_world_ * point).norm() - range;
}

GlobalVerification::GlobalVerification(const Cloud& scan, OrientedCloud::ConstPtr scene,
                                       float voxel, float inlier_distance)
    : sensor_(scan.sensor_origin_.head<3>()),
      seen_(scan, sensor_, voxel),
      scene_(std::move(scene)),
      tree_(fastTree<pcl::PointNormal>()),
      voxel_(voxel),
      inlier_distance_(inlier_distance) {
  tree_->setInputCloud(scene_);
}

OrientedCloud::Ptr GlobalVerification::facingSensor(const OrientedCloud& placed) const {
  const RangeImage itself(placed, sensor_, voxel_);
  auto front = std::make_shared<OrientedCloud>();
  for (const pcl::PointNormal& point : placed) {
    if (point.getNormalVector3fMap().dot((sensor_ - point.getVector3fMap()).normalized()) >
            kLeastFacing &&
        itself.depthBehind(point.getVector3fMap()) < 2 * voxel_) {
      front->push_back(point);
    }
  }
  return front;
}

GlobalVerification::Hypothesis GlobalVerification::measure(const OrientedCloud& model,
                                                           const Eigen::Matrix4f& pose) const {
  Hypothesis hypothesis;
  hypothesis.placed = std::make_shared<OrientedCloud>();
  pcl::transformPointCloudWithNormals(model, *hypothesis.placed, pose);
  std::unordered_map<pcl::index_t, float> weights;
  pcl::Indices near;
  std::vector<float> squared;
  const OrientedCloud::Ptr front = facingSensor(*hypothesis.placed);
  for (const pcl::PointNormal& point : *front) {
    const float behind = seen_.depthBehind(point.getVector3fMap());
    if (std::isnan(behind) || behind > 2 * inlier_distance_) continue;
    if (tree_->radiusSearch(point, inlier_distance_, near, squared) == 0) ++hypothesis.outliers;
    for (const pcl::index_t index : near) {
      weights[index] = std::max(weights[index], facing(point, (*scene_)[index]));
    }
  }
  hypothesis.explained.assign(weights.begin(), weights.end());
  std::ranges::sort(hypothesis.explained);
  hypothesis.gain = -1 - kRegularizer * hypothesis.outliers;
  for (const auto& [index, weight] : hypothesis.explained) hypothesis.gain += weight;
  return hypothesis;
}

// For each scene point, the index of its smooth segment's first point, or -1.
std::vector<int> GlobalVerification::smoothSegments() const {
  std::vector<int> segments(scene_->size(), -1);
  std::vector<bool> taken(scene_->size());
  pcl::Indices near;
  std::vector<float> squared;
  const auto take = [&](pcl::index_t index, pcl::Indices& segment) {
    if (taken[index] || (*scene_)[index].curvature > kSmoothCurvature) return;
    taken[index] = true;
    segment.push_back(index);
  };
  for (std::size_t seed = 0; seed < scene_->size(); ++seed) {
    pcl::Indices segment;
    take(seed, segment);
    for (std::size_t next = 0; next < segment.size(); ++next) {
      const pcl::PointNormal& point = (*scene_)[segment[next]];
      tree_->radiusSearch(point, 2 * inlier_distance_, near, squared);
      for (const pcl::index_t index : near) {
        if (facing(point, (*scene_)[index]) > std::cos(kSmoothAngle)) take(index, segment);
      }
    }
    if (segment.size() < kSmallestSegment) continue;
    for (const pcl::index_t index : segment) segments[index] = seed;
  }
  return segments;
}

// Unexplained scene points near the explained ones, weighted by how surely they continue them.
Weights GlobalVerification::clutterAround(const Hypothesis& hypothesis,
                                          const std::vector<int>& segments) const {
  const float radius = kClutterRadius * voxel_;
  std::vector<bool> counted(scene_->size());
  for (const auto& [index, weight] : hypothesis.explained) counted[index] = true;
  Weights clutter;
  pcl::Indices near;
  std::vector<float> squared;
  for (const auto& [source, weight] : hypothesis.explained) {
    const pcl::PointNormal& point = (*scene_)[source];
    tree_->radiusSearch(point, radius, near, squared);
    for (std::size_t i = 0; i < near.size(); ++i) {
      if (counted[near[i]]) continue;
      counted[near[i]] = true;
      const bool continues = segments[source] >= 0 && segments[source] == segments[near[i]];
      const float nearness = 1 - squared[i] / (radius * radius);
      clutter.emplace_back(
          near[i], continues ? kClutterRegularizer : nearness * facing(point, (*scene_)[near[i]]));
    }
  }
  return clutter;
}

std::vector<bool> GlobalVerification::select(const std::vector<Hypothesis>& hypotheses) const {
  if (hypotheses.empty()) return {};
  const std::vector<int> segments = smoothSegments();
  std::map<std::array<int, 3>, std::size_t> cell_numbers;
  std::vector<Subset::Member> members;
  for (const Hypothesis& hypothesis : hypotheses) {
    std::set<std::size_t> cells;
    for (const pcl::PointNormal& point : *hypothesis.placed) {
      const Eigen::Array3i cell =
          (point.getArray3fMap() / (kOccupancyCell * voxel_)).floor().cast<int>();
      cells.insert(cell_numbers.try_emplace({cell.x(), cell.y(), cell.z()}, cell_numbers.size())
                       .first->second);
    }
    members.push_back({hypothesis.explained,
                       clutterAround(hypothesis, segments),
                       {cells.begin(), cells.end()},
                       hypothesis.gain});
  }
  return anneal(Subset(std::move(members), scene_->size(), cell_numbers.size()));
}

}  // namespace spincue::bench
