// The simulator's points and meshes as clouds to search or write, and back.
#pragma once

#include "io/cloud.h"
#include "simulate/mesh.h"

namespace spincue::simulate {

Mesh meshOf(const io::Cloud& cloud);
io::Cloud cloudOf(const Mesh& mesh);
io::Cloud cloudOf(const Points& points, std::size_t width = 0);

}  // namespace spincue::simulate
