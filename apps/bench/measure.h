// Medians, time and peak memory.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "timing/stopwatch.h"

namespace spincue::bench {

// NaN for no values.
double median(std::vector<double> values);

// Named figures, in the order of their first appearance.
using Figures = std::vector<std::pair<std::string, double>>;
// The median of each name's values.
Figures medians(const std::vector<Figures>& runs);

template <typename Work>
double millisecondsOf(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.milliseconds();
}

inline constexpr double kMegabytesPerKibibyte = 1024 / 1e6;

// Returns freed memory to the system and starts a new peak. These two need Linux and glibc.
void resetPeakMemory();
double peakMegabytes();

}  // namespace spincue::bench
