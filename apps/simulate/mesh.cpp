#include "simulate/mesh.h"

#include <algorithm>

#include "simulate/random.h"

namespace spincue::simulate {
namespace {

double triangleArea(const Mesh& mesh, const std::array<std::uint32_t, 3>& corners) {
  const Eigen::Vector3f& origin = mesh.vertices[corners[0]];
  return (mesh.vertices[corners[1]] - origin).cross(mesh.vertices[corners[2]] - origin).norm() / 2;
}

}  // namespace

double diameter(const Points& points) {
  if (points.empty()) {
    return 0;
  }
  // The farthest pair is extreme along its own direction, so try many directions.
  constexpr int kDirections = 500;
  Random random(0);
  float longest = 0;
  for (int i = 0; i < kDirections; ++i) {
    const Eigen::Vector3f axis = random.direction().cast<float>();
    const auto ends = std::minmax_element(
        points.begin(), points.end(),
        [&](const auto& left, const auto& right) { return left.dot(axis) < right.dot(axis); });
    longest = std::max(longest, (*ends.second - *ends.first).norm());
  }
  return longest;
}

Eigen::Vector3d centroid(const Points& points) {
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (const auto& point : points) {
    sum += point.cast<double>();
  }
  return sum / static_cast<double>(points.size());
}

double area(const Mesh& mesh) {
  double sum = 0;
  for (const auto& corners : mesh.triangles) {
    sum += triangleArea(mesh, corners);
  }
  return sum;
}

Mesh scaled(Mesh mesh, double factor) {
  for (auto& vertex : mesh.vertices) {
    vertex *= static_cast<float>(factor);
  }
  return mesh;
}

Mesh moved(Mesh mesh, const Eigen::Isometry3d& pose) {
  for (auto& vertex : mesh.vertices) {
    vertex = (pose * vertex.cast<double>()).cast<float>();
  }
  return mesh;
}

void append(Mesh& mesh, const Mesh& more) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (const auto& [a, b, c] : more.triangles) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
}

Points sampleSurface(const Mesh& mesh, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  const double density = static_cast<double>(count) / area(mesh);
  Points samples;
  samples.reserve(count);
  double due = 0.5;
  for (const auto& corners : mesh.triangles) {
    due += density * triangleArea(mesh, corners);
    while (static_cast<double>(samples.size() + 1) <= due) {
      const auto across = static_cast<float>(std::sqrt(random.uniform()));
      const auto along = static_cast<float>(random.uniform());
      samples.emplace_back(
          (1 - across) * mesh.vertices[corners[0]] +
          across * ((1 - along) * mesh.vertices[corners[1]] + along * mesh.vertices[corners[2]]));
    }
  }
  return samples;
}

}  // namespace spincue::simulate
