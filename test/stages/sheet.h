// A sheet with three Gaussian bumps, whose points are about 1 apart.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "wrapper/world.h"

namespace spincue::test {

struct Bump {
  float x, y, width, height;
};

/// Strongest first.
inline constexpr std::array<Bump, 3> kBumps{
    {{30, 35, 5, 3.5F}, {85, 40, 7, -4.2F}, {55, 85, 9, 4.5F}}};
inline constexpr int kSheetSide = 120;

template <typename PointT>
struct Sheet {
  Sheet() {
    std::mt19937 random(1);
    const auto jitter = [&] { return static_cast<float>(random() % 1000) / 2000; };
    simulate::Points places;
    for (int i = 0; i < kSheetSide * kSheetSide; ++i) {
      const int row = i / kSheetSide;
      Eigen::Vector3f place(i % kSheetSide, row, 100);
      for (int axis = 0; axis < 2; ++axis) place[axis] += jitter();
      Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();
      for (const Bump& bump : kBumps) {
        const Eigen::Vector2f offset =
            (place.head<2>() - Eigen::Vector2f(bump.x, bump.y)) / bump.width;
        const float rise = bump.height * std::exp(-offset.squaredNorm() / 2);
        place.z() += rise;
        normal.head<2>() += offset * rise / bump.width;
      }
      places.push_back(place);
      normals->emplace_back().getNormalVector3fMap() = normal.normalized();
    }
    points = cloudOf<PointT>(places);
  }

  typename pcl::PointCloud<PointT>::Ptr points;
  pcl::PointCloud<pcl::Normal>::Ptr normals = pcl::make_shared<pcl::PointCloud<pcl::Normal>>();
};

}  // namespace spincue::test
