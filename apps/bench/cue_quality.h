#pragma once

#include <cstdint>
#include <vector>

#include "bench/score.h"

namespace spincue::bench {

// What a filter kept of one model in one scan. Unlabelled regions are left out.
struct CueQuality {
  double object_share = 0;  // of the scan's points
  double kept_share = 0;
  double concentration = 0;       // the cueing paper's r: the object's share after over before
  std::vector<double> coverages;  // the kept share of each instance that counts
};

// `kept` has a 0 or 1 for each point of the scan.
CueQuality judgeCue(const Scorer& scorer, const Frame& frame, std::size_t part,
                    const io::Cloud& scan, const std::vector<std::uint8_t>& kept);

}  // namespace spincue::bench
