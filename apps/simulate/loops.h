// Meshes made of loops of vertices, one after another.
#pragma once

#include "simulate/mesh.h"

namespace spincue::simulate {

/// Joins each loop of `loop_size` vertices to the next, and the last loop to the first.
inline void stitchLoops(Mesh& mesh, std::uint32_t loop_size) {
  const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t start = 0; start < count; start += loop_size) {
    const std::uint32_t next_start = (start + loop_size) % count;
    for (std::uint32_t i = 0; i < loop_size; ++i) {
      const std::uint32_t j = (i + 1) % loop_size;
      mesh.triangles.push_back({start + i, start + j, next_start + j});
      mesh.triangles.push_back({start + i, next_start + j, next_start + i});
    }
  }
}

}  // namespace spincue::simulate
