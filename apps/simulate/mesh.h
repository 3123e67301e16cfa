#pragma once

#include <Eigen/Geometry>
#include <array>
#include <cstdint>
#include <vector>

namespace spincue::simulate {

/// Packed x, y, z: `data()` and a stride of 12 bytes make a spincue_cloud.
using Points = std::vector<Eigen::Vector3f>;

/// The simulator's meshes are closed and wound outwards.
struct Mesh {
  Points vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// The largest distance between two points, at most 0.5% short.
double diameter(const Points& points);
Eigen::Vector3d centroid(const Points& points);
double area(const Mesh& mesh);
Mesh scaled(Mesh mesh, double factor);
Mesh moved(Mesh mesh, const Eigen::Isometry3d& pose);
void append(Mesh& mesh, const Mesh& more);
/// `count` points spread over the surface by area.
Points sampleSurface(const Mesh& mesh, std::size_t count, std::uint64_t seed = 1);

}  // namespace spincue::simulate
