// Clocks, memory and child processes.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace spincue::bench {

// NaN for no values.
double median(std::vector<double> values);

// Named figures, in the order of their first appearance.
using Figures = std::vector<std::pair<std::string, double>>;
// The median of each name's values.
Figures medians(const std::vector<Figures>& runs);

class Stopwatch {
 public:
  // Adds the time since the last lap to `stage`.
  void lap(const std::string& stage);
  const Figures& stages() const { return stages_; }
  double milliseconds() const { return since(start_); }

 private:
  using Clock = std::chrono::steady_clock;
  static double since(Clock::time_point then) {
    return std::chrono::duration<double, std::milli>(Clock::now() - then).count();
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_lap_ = start_;
  Figures stages_;
};

template <typename Work>
double millisecondsOf(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.milliseconds();
}

// Returns freed memory to the system and starts a new peak. These two need Linux and glibc.
void resetPeakMemory();
double peakMegabytes();

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct CommandRun {
  std::string output;
  double milliseconds = 0;    // from start to exit
  double peak_megabytes = 0;  // at least what this process holds at the time
};

// Runs the `spincue` program that was built with this one. Throws if it fails.
CommandRun runSpincue(std::vector<std::string> arguments);

}  // namespace spincue::bench
