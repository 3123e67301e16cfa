#pragma once

#include <string>
#include <vector>

namespace spincue::bench {

struct Mark {
  std::string method;
  double milliseconds = 0;
  double recall_percent = 0;
  std::size_t false_reports = 0;
};

// One suite. Every panel lists the same methods in the same order.
struct Panel {
  std::string title;
  std::vector<Mark> marks;
  std::size_t instances = 0;
};

// An SVG document.
std::string plotRecallAgainstTime(const std::vector<Panel>& panels);

}  // namespace spincue::bench
