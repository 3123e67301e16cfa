#pragma once

#include <string>

#include "timing/stopwatch.h"

namespace spincue::cli {

// A bar on standard error, if that is a terminal, once the command has run for a second.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void setSubject(std::string subject) { subject_ = std::move(subject); }
  void show(const char* stage, double done);
  // Call before printing anything else.
  void erase();

 private:
  bool on_terminal_;
  bool is_shown_ = false;
  Stopwatch running_;
  double next_milliseconds_ = 1000;
  std::string subject_;
};

}  // namespace spincue::cli
