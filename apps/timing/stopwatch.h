#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

namespace spincue {

// Milliseconds by stage, in the order of each stage's first lap.
using StageTimes = std::vector<std::pair<std::string, double>>;

// Runs from its construction.
class Stopwatch {
 public:
  double milliseconds() const { return between(start_, Clock::now()); }
  const StageTimes& stages() const { return stages_; }

  // Adds the time since the last lap to `stage`.
  void lap(const std::string& stage) {
    const auto known =
        std::ranges::find_if(stages_, [&](const auto& entry) { return entry.first == stage; });
    double& total = (known == stages_.end() ? stages_.emplace_back(stage, 0) : *known).second;
    const Clock::time_point now = Clock::now();
    total += between(std::exchange(last_lap_, now), now);
  }

  // Leaves the time since the last lap out of the stages and the total.
  void skipLap() {
    const Clock::time_point now = Clock::now();
    start_ += now - std::exchange(last_lap_, now);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static double between(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double, std::milli>(to - from).count();
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_lap_ = start_;
  StageTimes stages_;
};

}  // namespace spincue
