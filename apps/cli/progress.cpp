#include "cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "io/error.h"

namespace spincue::cli {
namespace {

constexpr int kBarWidth = 24;
constexpr double kMillisecondsPerFrame = 100;
constexpr const char* kEraseLine = "\r\033[K";
// A line that wrapped could not be erased.
constexpr const char* kWrapOff = "\033[?7l";
constexpr const char* kWrapOn = "\033[?7h";

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(const char* stage, double done) {
  if (!on_terminal_ || running_.milliseconds() < next_milliseconds_) return;
  next_milliseconds_ = running_.milliseconds() + kMillisecondsPerFrame;
  done = std::clamp(done, 0.0, 1.0);
  std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
  bar.resize(kBarWidth, '.');
  std::cerr << io::join(kEraseLine, kWrapOff, '[', bar, "] ", std::setw(3),
                        static_cast<int>(100 * done), "% ", stage, ": ", subject_, kWrapOn);
  is_shown_ = true;
}

void ProgressBar::erase() {
  if (is_shown_) std::cerr << kEraseLine;
  is_shown_ = false;
}

}  // namespace spincue::cli
