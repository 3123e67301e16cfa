#include "io/table_layout.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace spincue::io {
namespace {

// Commas come last, since beside any other separator they are decimal commas.
constexpr std::string_view kSeparators = ";\t| ,";
constexpr std::size_t kMostTitleLines = 1000;

bool isNumber(std::string_view cell) { return parseNumber(cell).has_value(); }

// "X (mm)", "//X", "Easting" and "Points:0" all become "x"; other names keep their spelling.
std::string fieldName(std::string_view cell) {
  static const std::map<std::string, std::string> known{{"x", "x"},
                                                        {"y", "y"},
                                                        {"z", "z"},
                                                        {"easting", "x"},
                                                        {"northing", "y"},
                                                        {"elevation", "z"},
                                                        {"east", "x"},
                                                        {"north", "y"},
                                                        {"height", "z"},
                                                        {"points0", "x"},
                                                        {"points1", "y"},
                                                        {"points2", "z"},
                                                        {"posx", "x"},
                                                        {"posy", "y"},
                                                        {"posz", "z"},
                                                        {"xmm", "x"},
                                                        {"ymm", "y"},
                                                        {"zmm", "z"},
                                                        {"xm", "x"},
                                                        {"ym", "y"},
                                                        {"zm", "z"},
                                                        {"nx", "normal_x"},
                                                        {"ny", "normal_y"},
                                                        {"nz", "normal_z"},
                                                        {"normalx", "normal_x"},
                                                        {"normaly", "normal_y"},
                                                        {"normalz", "normal_z"},
                                                        {"r", "red"},
                                                        {"g", "green"},
                                                        {"b", "blue"},
                                                        {"red", "red"},
                                                        {"green", "green"},
                                                        {"blue", "blue"},
                                                        {"intensity", "intensity"}};
  std::string key = lowerCase(cell.substr(0, cell.find_first_of("([")));
  key.erase(
      std::remove_if(key.begin(), key.end(), [](unsigned char c) { return std::isalnum(c) == 0; }),
      key.end());
  if (const auto found = known.find(key); found != known.end()) return found->second;
  std::string name(cell);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c <= ' '; }, '_');
  return name;
}

std::vector<std::string> namesIn(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of("#/%"), line.size()));
  Words cells;
  splitCells(line, separator, cells);
  std::vector<std::string> names;
  for (const std::string_view cell : cells) {
    const bool is_unit = separator == ' ' && !cell.empty() && (cell[0] == '(' || cell[0] == '[');
    if (!is_unit) names.push_back(fieldName(cell));
  }
  return names;
}

// Takes the line as the header if it names all three axes.
bool takeHeader(std::string_view line, TableLayout& layout) {
  for (const char separator : std::string_view(";\t|, ")) {
    const std::vector<std::string> names = namesIn(line, separator);
    std::array<std::size_t, 3> axes{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string name(1, "xyz"[axis]);
      axes[axis] = std::find(names.begin(), names.end(), name) - names.begin();
    }
    if (*std::max_element(axes.begin(), axes.end()) < names.size()) {
      layout = {separator, names, axes, true, line, layout.promised_rows};
      return true;
    }
  }
  return false;
}

// Takes the line as the first row if some separator puts numbers where the axes can be.
bool takeRow(std::string_view line, TableLayout& layout, Words& cells) {
  for (const char separator : kSeparators) {
    splitCells(line, separator, cells);
    // Without a header, a point's name may come first.
    const std::size_t first = cells.empty() || isNumber(cells[0]) ? 0 : 1;
    const auto axes = layout.has_named_axes ? layout.axes : std::array{first, first + 1, first + 2};
    if (std::all_of(axes.begin(), axes.end(), [&](std::size_t column) {
          return column < cells.size() && (isNumber(cells[column]) ||
                                           (layout.has_named_axes && meansMissing(cells[column])));
        })) {
      layout.separator = separator;
      layout.axes = axes;
      return true;
    }
  }
  return false;
}

// A line of nothing but digits and punctuation, with enough of them, is a bad row and no title.
bool looksLikeRow(std::string_view line) {
  if (line.find_first_not_of("0123456789+-.,;|eE\"' \t") != std::string_view::npos) return false;
  Words cells;
  return std::any_of(kSeparators.begin(), kSeparators.end(), [&](char separator) {
    splitCells(line, separator, cells);
    return cells.size() >= 3;
  });
}

}  // namespace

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

bool isComment(std::string_view line) {
  line = trim(line);
  return (startsWith(line, "#") && !startsWith(line, "#N/A")) || startsWith(line, "//") ||
         startsWith(line, "%");
}

bool readTableLayout(Lines& lines, TableLayout& layout) {
  Words cells;
  std::string_view last_title;
  for (std::size_t titles = 0; titles < kMostTitleLines && lines.next(); ++titles) {
    const std::string_view line = lines.line();
    if (line.find('\0') != std::string_view::npos) fail("is binary data, not text");
    if (!isComment(line) && takeRow(line, layout, cells)) {
      if (cells[0] == "v") fail("holds OBJ data: rename it to .obj");
      if (!layout.has_named_axes && namesIn(last_title, layout.separator).size() == cells.size()) {
        layout.header_line = last_title;
        layout.names = namesIn(last_title, layout.separator);
      }
      if (layout.names.empty()) layout.names.resize(cells.size());
      return true;
    }
    if (takeHeader(line, layout)) continue;
    if (looksLikeRow(line)) lines.fail(quote(line), " is not a row of x, y and z");
    const std::string_view bare = trim(line.substr(0, line.find_last_not_of(";,\t") + 1));
    if (const auto count = parseCount(bare)) {
      layout.promised_rows = count;
    } else if (!bare.empty()) {
      last_title = line;
    }
  }
  // A header or a count of 0, with nothing after it, is an empty scan.
  const bool ends_on_header =
      layout.has_named_axes && last_title.data() < layout.header_line.data();
  if (lines.next() || (!ends_on_header && layout.promised_rows != 0U)) {
    fail("holds no rows of x, y and z");
  }
  layout.names.resize(std::max<std::size_t>(layout.names.size(), 3));
  return false;
}

}  // namespace spincue::io
