#pragma once

#include "simulate/sensor.h"

namespace spincue::simulate {

/// An unorganized scan of a hall with `parts` copies of the models, taken in turn, among crates,
/// drums, partitions and other machinery. It is merged from a station in each 3 m bay, in a world
/// frame with z up. Points are about 4.5 mm apart, so more points mean more bays. Models should
/// be 200 to 500 mm across. The scan has no labels.
Scan hallScan(const std::vector<Mesh>& models, std::size_t parts, std::size_t points,
              std::uint64_t seed);

}  // namespace spincue::simulate
