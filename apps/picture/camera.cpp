#include "picture/camera.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "io/point.h"

namespace spincue::picture {
namespace {

using Eigen::Vector3d;
using Points = std::vector<Vector3d>;

constexpr std::size_t kSampleSize = 50000;
constexpr double kStrayShare = 0.002;  // at each end of each axis
// A sensor's own view is used if the scan's directions from it stay within these angles' cosines.
constexpr double kWidestView = 0.4;
constexpr double kNarrowestView = 0.9995;

Points sampleOf(const spincue_cloud& scene) {
  Points sample;
  const std::size_t step = (scene.count / kSampleSize) | 1U;  // odd, to cross an image's columns
  for (std::size_t i = 0; i < scene.count; i += step) {
    const io::Point point = io::pointAt(scene, i);
    if (io::isReturn(point)) sample.emplace_back(point.data());
  }
  return sample;
}

// The box of the points, strays aside.
Eigen::AlignedBox3d bulkOf(Points points) {
  Eigen::AlignedBox3d box;
  const auto strays = static_cast<std::size_t>(kStrayShare * static_cast<double>(points.size()));
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(points,
                      [&](const Vector3d& a, const Vector3d& b) { return a[axis] < b[axis]; });
    box.min()[axis] = points[strays][axis];
    box.max()[axis] = points[points.size() - 1 - strays][axis];
  }
  return box;
}

bool aimFromSensor(const Points& sample, const Vector3d& eye, Camera& camera) {
  Points directions;
  for (const Vector3d& point : sample) directions.push_back((point - eye).normalized());
  Vector3d ahead = bulkOf(directions).center().normalized();
  for (Vector3d& direction : directions) direction = Vector3d::Constant(direction.dot(ahead));
  const double widest = bulkOf(directions).min().x();
  if (!(widest > kWidestView && widest < kNarrowestView)) return false;
  // In a camera's own frame the scan lies along z: with y down if ahead is +z, and up if -z.
  if (eye.isZero() && std::abs(ahead.z()) > 0.8) {
    ahead = Vector3d(0, 0, ahead.z() > 0 ? 1 : -1);
    const auto is_ahead = [&](const Vector3d& point) { return point.dot(ahead) > 0; };
    if (!std::ranges::all_of(sample, is_ahead)) return false;
  }
  camera.aim(eye, ahead,
             std::abs(ahead.z()) > 0.95 ? Vector3d(0, -ahead.z(), 0) : Vector3d::UnitZ());
  return true;
}

// Along the direction in which the scan is thinnest, from the side on which things stand up.
void aimFromAbove(const Points& sample, Camera& camera) {
  const Eigen::AlignedBox3d box = bulkOf(sample);
  const double size = box.diagonal().norm() > 0 ? box.diagonal().norm() : 1;
  Points bulk;
  for (const Vector3d& point : sample) {
    if (box.contains(point)) bulk.emplace_back((point - box.center()) / size);
  }
  Eigen::Map<Eigen::Matrix3Xd> offsets(reinterpret_cast<double*>(bulk.data()), 3, bulk.size());
  offsets.colwise() -= offsets.rowwise().mean().eval();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  const Eigen::Matrix3d axes =
      solver.computeDirect(offsets.lazyProduct(offsets.transpose())).eigenvectors();
  Vector3d up = axes.col(0);
  const bool is_z_up = std::abs(up.z()) > 0.9;
  if ((is_z_up ? up.z() : up.transpose().lazyProduct(offsets).array().cube().sum()) < 0) up = -up;
  const Vector3d ahead = (0.5 * axes.col(1) - up).normalized();
  camera.aim(box.center() - 2 * size * ahead, ahead, up);
}

}  // namespace

void Camera::aim(const Vector3d& eye, const Vector3d& ahead, const Vector3d& up) {
  const Vector3d right = ahead.cross(up).normalized();
  camera_from_world.linear() << right.transpose(), ahead.cross(right).transpose(),
      ahead.transpose();
  camera_from_world.translation() = -camera_from_world.linear() * eye;
}

Camera cameraFor(const spincue_cloud& scene, const spincue_scene_report& measured, int width) {
  Camera camera;
  camera.width = width;
  camera.height = width * 3 / 4;
  const Points sample = sampleOf(scene);
  if (sample.empty()) return camera;
  if (!measured.has_viewpoint || !aimFromSensor(sample, Vector3d(measured.viewpoint), camera)) {
    aimFromAbove(sample, camera);
  }

  Points projected;
  for (const Vector3d& point : sample) {
    const Vector3d seen = camera.project(point);
    if (seen.z() > 0 && seen.allFinite()) projected.push_back(seen);
  }
  if (projected.empty()) return camera;
  const Eigen::AlignedBox3d box = bulkOf(projected);
  const Eigen::Vector2d size = box.sizes().head<2>().cwiseMax(1e-6);
  camera.height = static_cast<int>(width * std::clamp(size.y() / size.x(), 0.5, 1.25));
  camera.focal = std::min(width / size.x(), camera.height / size.y());
  camera.centre = Eigen::Vector2d(width, camera.height) / 2 - camera.focal * box.center().head<2>();
  return camera;
}

}  // namespace spincue::picture
