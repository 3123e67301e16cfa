#pragma once

#include <cstdint>
#include <string>

#include "io/cloud.h"

namespace spincue::io {

// Writes binary PCD or PLY, by the path's extension, whole or not at all. `kept` is null, or has
// a 0 or 1 for each point. Triangles go only to PLY, and only with all the points.
void writeCloud(const std::string& path, const Cloud& cloud, const std::uint8_t* kept = nullptr);

}  // namespace spincue::io
