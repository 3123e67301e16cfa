// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/PolygonMesh.h>
#include <spincue/detail/cloud_layout.h>
#include <spincue/status.h>

#include <Eigen/Geometry>
#include <cstdint>
#include <string>
#include <vector>

namespace spincue {
namespace detail {

/** Whether the triangle at `tip` of a ring of corners lies inside the polygon. */
inline bool isEar(const std::vector<Eigen::Vector3d>& ring, std::size_t tip,
                  const Eigen::Vector3d& normal) {
  const auto turn = [&](const auto& from, const auto& to, const Eigen::Vector3d& point) {
    return (to - from).cross(point - from).dot(normal);
  };
  const auto& a = ring[(tip + ring.size() - 1) % ring.size()];
  const auto& b = ring[tip];
  const auto& c = ring[(tip + 1) % ring.size()];
  return turn(a, b, c) >= 0 && std::none_of(ring.begin(), ring.end(), [&](const auto& point) {
           return point != a && point != b && point != c && turn(a, b, point) > 0 &&
                  turn(b, c, point) > 0 && turn(c, a, point) >= 0;
         });
}

/** Clips ears, since a fan would cover the notch of a concave face. */
inline void addPolygon(const CloudLayout& vertices, pcl::Indices corners,
                       std::vector<std::uint32_t>& triangles) {
  const std::vector<double> packed = vertices.gather<double>(vertices.xyz, &corners);
  std::vector<Eigen::Vector3d> ring;
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    ring.emplace_back(Eigen::Vector3d(&packed[3 * i]) - Eigen::Vector3d(packed.data()));
    if (i > 0) normal += ring[i - 1].cross(ring[i]);
  }
  for (std::size_t tip = 0; ring.size() >= 3;) {
    // A face that crosses itself has no ear: after one lap, any corner will do.
    for (std::size_t tries = 0; tries < ring.size() && !isEar(ring, tip, normal); ++tries) {
      tip = (tip + 1) % ring.size();
    }
    for (const std::size_t corner : {tip + ring.size() - 1, tip, tip + 1}) {
      triangles.push_back(static_cast<std::uint32_t>(corners[corner % ring.size()]));
    }
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
    tip %= ring.size();
  }
}

/** Three vertex indices for each triangle of the mesh's faces. */
inline std::vector<std::uint32_t> trianglesOf(const pcl::PolygonMesh& mesh) {
  const CloudLayout vertices(mesh.cloud);
  std::vector<std::uint32_t> triangles;
  triangles.reserve(3 * mesh.polygons.size());
  for (const pcl::Vertices& face : mesh.polygons) {
    for (const pcl::index_t corner : face.vertices) {
      if (static_cast<std::size_t>(corner) >= vertices.size()) {
        throw Error(SPINCUE_BAD_GEOMETRY, "a face uses vertex " + std::to_string(corner) + " of " +
                                              std::to_string(vertices.size()));
      }
    }
    if (face.vertices.size() == 3) {
      triangles.insert(triangles.end(), face.vertices.begin(), face.vertices.end());
    } else if (face.vertices.size() > 3) {
      addPolygon(vertices, face.vertices, triangles);
    }
  }
  return triangles;
}

}  // namespace detail
}  // namespace spincue
