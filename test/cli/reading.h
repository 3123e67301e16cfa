// Reads files that a test spells out.
#pragma once

#include <Eigen/Geometry>

#include "command.h"
#include "io/read.h"

namespace spincue::test {

using Rows = std::vector<io::Point>;

template <typename Number>
std::string bytesOf(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

inline io::Cloud read(const std::string& name, const std::string& bytes,
                      const io::ReadOptions& options = {}) {
  return io::readCloud(save(name, bytes), options);
}

inline void expectUnread(const std::string& name, const std::string& bytes,
                         const std::string& cause, const io::ReadOptions& options = {}) {
  try {
    read(name, bytes, options);
    ADD_FAILURE() << name << " was read, in spite of: " << cause;
  } catch (const io::FileError& error) {
    EXPECT_TRUE(mentions(error.what(), cause)) << error.what() << "\nlacks: " << cause;
  }
}

inline Rows rowsIn(const io::Cloud& cloud) {
  Rows rows;
  for (std::size_t i = 0; i < cloud.count; ++i) rows.push_back(io::pointAt(cloud.view(), i));
  return rows;
}

inline double areaOf(const io::Cloud& mesh) {
  const auto corner = [&](std::size_t i) {
    return Eigen::Vector3d(io::pointAt(mesh.view(), mesh.triangles[i]).data());
  };
  double area = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
    area += (corner(i + 1) - corner(i)).cross(corner(i + 2) - corner(i)).norm() / 2;
  }
  return area;
}

inline void expectBox(const io::Cloud& cloud, const Eigen::Vector3d& low,
                      const Eigen::Vector3d& high, double tolerance = 1e-6) {
  Eigen::AlignedBox3d box;
  for (const io::Point& point : rowsIn(cloud)) box.extend(Eigen::Vector3d(point.data()));
  EXPECT_LT((box.min() - low).norm(), tolerance) << box.min().transpose();
  EXPECT_LT((box.max() - high).norm(), tolerance) << box.max().transpose();
}

}  // namespace spincue::test
