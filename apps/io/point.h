// Single points of the core's clouds. This header needs no library.
#pragma once

#include <spincue/spincue.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

namespace spincue::io {

using Point = std::array<double, 3>;

inline Point pointAt(const spincue_cloud& cloud, std::size_t index) {
  const char* bytes = static_cast<const char*>(cloud.points) + index * cloud.stride;
  const auto load = [&](auto xyz) {
    std::memcpy(xyz.data(), bytes, sizeof xyz);
    return Point{xyz[0], xyz[1], xyz[2]};
  };
  return cloud.scalar == SPINCUE_FLOAT64 ? load(Point{}) : load(std::array<float, 3>{});
}

// False for a missing return: a point that is not finite, or is exactly zero.
inline bool isReturn(const Point& point) {
  return std::isfinite(point[0] + point[1] + point[2]) && point != Point{};
}

}  // namespace spincue::io
