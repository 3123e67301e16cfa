// Counts what searches found, missed and made up.
#pragma once

#include <ostream>

#include "fit/truth.h"

namespace spincue::fit {

struct Count {
  std::size_t instances = 0;  // of which at least half is in sight
  std::size_t found = 0;
  std::size_t false_reports = 0;
};

// How many of the reports in each range of scores were right.
class Calibration {
 public:
  void add(float score, bool right);
  void print(std::ostream& out) const;

 private:
  static constexpr std::array kEdges{0.1F, 0.3F, 0.5F, 0.7F, 0.85F, 0.95F, 0.99F, 1.0F};
  struct Range {
    std::size_t reports = 0, right = 0;
    double scores = 0;
  };
  std::array<Range, kEdges.size() - 1> ranges_;
};

class Tally {
 public:
  void add(const std::vector<spincue_instance>& reports, const Trial& trial, const Parts& parts,
           const View& view);
  [[nodiscard]] const Count& total() const { return total_; }
  void print(std::ostream& out) const;

 private:
  Count total_;
  std::array<Count, kPlaceNames.size()> places_;
  std::array<Count, kCameraNames.size()> cameras_;
  std::array<Count, kFamilyNames.size()> families_;
  Calibration calibration_;
};

}  // namespace spincue::fit
