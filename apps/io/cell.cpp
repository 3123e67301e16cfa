#include "io/cell.h"

#include <algorithm>

namespace spincue::io {

void splitCells(std::string_view line, char separator, Words& cells) {
  if (separator == ' ') {
    splitWords(line, cells);
  } else {
    cells.clear();
    for (std::size_t start = 0, end = 0; start <= line.size(); start = ++end) {
      for (bool quoted = false; end < line.size() && (quoted || line[end] != separator); ++end) {
        quoted = quoted !=
                 (line[end] == '"' && (quoted || trim(line.substr(start, end - start)).empty()));
      }
      cells.push_back(trim(line.substr(start, end - start)));
    }
  }
  for (std::string_view& cell : cells) {
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool meansMissing(std::string_view cell) {
  const std::string word = lowerCase(cell);
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null";
}

std::string plainNumber(std::string_view cell) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::string_view kMinusSign = "\u2212";
  std::string plain;
  if (cell.starts_with(kMinusSign)) {
    plain = "-";
    cell.remove_prefix(kMinusSign.size());
  }
  // Where a number has both marks, the later one starts its decimals.
  const std::size_t point = cell.rfind('.');
  const std::size_t comma = cell.rfind(',');
  const bool has_both = std::max(point, comma) != std::string_view::npos;
  const std::string_view group_mark = !has_both ? " " : point < comma ? "." : ",";
  for (bool has_decimals = false; !cell.empty();) {
    std::size_t skipped = 0;
    for (const std::string_view mark :
         std::array<std::string_view, 5>{group_mark, " ", "'", "\u00A0", "\u202F"}) {
      if (!cell.starts_with(mark) || has_decimals) continue;
      const std::string_view group = cell.substr(mark.size());
      if (std::min(group.find_first_not_of(kDigits), group.size()) == 3) skipped = mark.size();
    }
    if (skipped == 0) {
      plain += cell[0];
      has_decimals = has_decimals || cell[0] == '.' || cell[0] == ',';
    }
    cell.remove_prefix(std::max<std::size_t>(skipped, 1));
  }
  return plain;
}

}  // namespace spincue::io
