#include "bench/measure.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "io/error.h"

namespace spincue::bench {

double median(std::vector<double> values) {
  if (values.empty()) return std::nan("");
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Figures medians(const std::vector<Figures>& runs) {
  Figures result;
  std::map<std::string, std::vector<double>> values;
  for (const Figures& run : runs) {
    for (const auto& [name, value] : run) {
      if (!values.contains(name)) result.emplace_back(name, 0);
      values[name].push_back(value);
    }
  }
  for (auto& [name, value] : result) value = median(values[name]);
  return result;
}

void resetPeakMemory() {
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    io::fail("cannot reset the peak of memory through /proc/self/clear_refs");
  }
}

double peakMegabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> word) return std::stod(word) * kMegabytesPerKibibyte;
  }
  io::fail("cannot read the peak of memory from /proc/self/status");
}

}  // namespace spincue::bench
