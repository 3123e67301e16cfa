#pragma once

#include <cmath>
#include <iomanip>
#include <ostream>
#include <string>
#include <vector>

#include "bench/measure.h"
#include "io/error.h"

namespace spincue::bench {

// Three significant digits, or a dash for a figure that does not exist.
inline std::string figure(double value) {
  if (!std::isfinite(value)) return "-";
  const double size = std::abs(value);
  return io::join(std::fixed, std::setprecision(size >= 100 ? 0 : size >= 10 ? 1 : 2), value);
}

inline std::string listOf(const Figures& figures) {
  std::string text;
  for (const auto& [name, value] : figures) {
    text += io::join(text.empty() ? "" : ", ", name, ' ', figure(value));
  }
  return text;
}

// A Markdown table that shows each row as soon as it is measured.
class Table {
 public:
  Table(std::ostream& out, const std::vector<std::string>& columns) : out_(out) {
    for (const std::string& column : columns) out_ << "| " << column << ' ';
    out_ << "|\n";
    for (std::size_t i = 0; i < columns.size(); ++i) out_ << "|---";
    out_ << "|\n" << std::flush;
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() { out_ << '\n' << std::flush; }

  template <typename... Cells>
  void row(const Cells&... cells) {
    ((out_ << "| " << cells << ' '), ...) << '|' << std::endl;
  }

 private:
  std::ostream& out_;
};

}  // namespace spincue::bench
