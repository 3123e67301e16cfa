#include "cli/labels.h"

#include <algorithm>
#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

#include "io/point.h"
#include "picture/surface.h"

namespace spincue::cli {
namespace {

namespace geometry = boost::geometry;

struct Ball {
  Eigen::Vector3d centre;
  double radius;
  std::uint32_t label;
};

// Each point takes the lowest label among the balls that hold it.
std::vector<std::uint32_t> labelInside(const std::vector<Ball>& balls, const spincue_cloud& scene) {
  using Corner = geometry::model::point<double, 3, geometry::cs::cartesian>;
  using Entry = std::pair<geometry::model::box<Corner>, const Ball*>;
  const auto corner = [](const Eigen::Vector3d& point) {
    return Corner(point.x(), point.y(), point.z());
  };
  std::vector<Entry> boxes;
  for (const Ball& ball : balls) {
    const Eigen::Vector3d reach = Eigen::Vector3d::Constant(ball.radius);
    boxes.push_back({{corner(ball.centre - reach), corner(ball.centre + reach)}, &ball});
  }
  const geometry::index::rtree<Entry, geometry::index::linear<16>> tree(boxes);
  std::vector<std::uint32_t> labels(scene.count);
  for (std::size_t i = 0; i < scene.count; ++i) {
    const io::Point stored = io::pointAt(scene, i);
    if (!io::isReturn(stored)) continue;
    const Eigen::Vector3d point(stored.data());
    boxes.clear();
    tree.query(geometry::index::intersects(corner(point)), std::back_inserter(boxes));
    for (const auto& [box, ball] : boxes) {
      const bool is_inside = (point - ball->centre).norm() <= ball->radius;
      if (is_inside && (labels[i] == 0 || ball->label < labels[i])) labels[i] = ball->label;
    }
  }
  return labels;
}

}  // namespace

std::vector<std::uint32_t> labelPoints(const std::vector<const spincue_model*>& models,
                                       const std::vector<spincue_instance>& instances,
                                       const spincue_cloud& scene) {
  std::vector<Ball> balls;
  for (std::uint32_t i = 0; i < instances.size(); ++i) {
    const picture::Surface surface(*models[instances[i].model], picture::poseOf(instances[i]));
    for (const Eigen::Vector3d& point : surface.points) {
      balls.push_back({point, surface.spacing, i + 1});
    }
  }
  return labelInside(balls, scene);
}

std::vector<std::uint32_t> labelPoints(const std::vector<spincue_keypoint>& keypoints,
                                       const spincue_cloud& scene) {
  std::vector<Ball> balls;
  balls.reserve(keypoints.size());
  for (std::uint32_t i = 0; i < keypoints.size(); ++i) {
    balls.push_back({Eigen::Vector3d(keypoints[i].position), keypoints[i].scale, i + 1});
  }
  return labelInside(balls, scene);
}

}  // namespace spincue::cli
