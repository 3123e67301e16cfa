#include "fit/tally.h"

#include <algorithm>
#include <iomanip>

namespace spincue::fit {
namespace {

constexpr double kLeastVisible = 0.5;

void printRow(std::ostream& out, const char* name, const Count& count) {
  out << std::left << std::setw(18) << name << std::right << std::setw(10) << count.instances
      << std::setw(8) << count.found << std::setw(8) << count.false_reports << '\n';
}

template <typename Names, typename Counts>
void printRows(std::ostream& out, const Names& names, const Counts& counts) {
  for (std::size_t i = 0; i < names.size(); ++i) printRow(out, names.at(i), counts.at(i));
  out << '\n';
}

}  // namespace

void Calibration::add(float score, bool right) {
  if (!(score >= kEdges.front())) return;
  Range& range =
      ranges_.at(std::upper_bound(kEdges.begin(), kEdges.end() - 1, score) - kEdges.begin() - 1);
  ++range.reports;
  range.right += right ? 1 : 0;
  range.scores += score;
}

void Calibration::print(std::ostream& out) const {
  out << "score          reports   mean score   share right\n" << std::fixed;
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const Range& range = ranges_.at(i);
    if (range.reports == 0) continue;
    const auto reports = static_cast<double>(range.reports);
    out << std::setprecision(2) << kEdges.at(i) << " to " << kEdges.at(i + 1) << std::setw(10)
        << range.reports << std::setprecision(3) << std::setw(13) << range.scores / reports
        << std::setw(14) << static_cast<double>(range.right) / reports << '\n';
  }
}

void Tally::add(const std::vector<spincue_instance>& reports, const Trial& trial,
                const Parts& parts, const View& view) {
  const auto count = [&](std::size_t model, std::size_t Count::* what) {
    ++(total_.*what);
    ++(places_.at(static_cast<std::size_t>(view.place)).*what);
    ++(cameras_.at(static_cast<std::size_t>(view.camera)).*what);
    ++(families_.at(static_cast<std::size_t>(trial.models[model].family)).*what);
  };
  const auto& truth = view.scan.truth;
  for (const simulate::Placement& placed : truth) {
    if (placed.visible >= kLeastVisible) count(placed.model, &Count::instances);
  }
  std::vector<bool> taken(truth.size() + 1);
  for (const spincue_instance& report : reports) {
    const Verdict verdict = verdictOn(report, true, parts, view);
    if (verdict.answer == Answer::kNeither) continue;
    const bool right = verdict.answer == Answer::kRight && !taken[verdict.body];
    if (right) taken[verdict.body] = true;
    calibration_.add(report.score, right);
    if (!right || truth[verdict.body - 1].visible >= kLeastVisible)
      count(view.sought[report.model], right ? &Count::found : &Count::false_reports);
  }
}

void Tally::print(std::ostream& out) const {
  out << "                   instances   found   false\n";
  printRows(out, kFamilyNames, families_);
  printRows(out, kPlaceNames, places_);
  printRows(out, kCameraNames, cameras_);
  printRow(out, "all", total_);
  out << '\n';
  calibration_.print(out);
}

}  // namespace spincue::fit
