#include "io/table_layout.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace spincue::io {
namespace {

// Commas come last, since beside any other separator they are decimal commas.
constexpr std::string_view kSeparators = ";\t| ,";
constexpr std::size_t kMostTitleLines = 1000;

struct Title {
  std::string_view text;
  std::size_t line = 0;
};

[[noreturn]] void refuse(const Title& title) {
  fail("line ", title.line, ": ", quote(title.text), " is not a row of x, y and z");
}

bool isNumber(std::string_view cell) { return parseNumber(plainNumber(cell)).has_value(); }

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

// The first three cells that are not empty, after the point's name if there is one.
std::array<std::size_t, 3> likelyAxes(const Words& cells) {
  std::array<std::size_t, 3> axes{};
  std::size_t column = cells.empty() || isNumber(cells[0]) ? 0 : 1;
  for (std::size_t& axis : axes) {
    while (column < cells.size() && cells[column].empty()) ++column;
    axis = column++;
  }
  return axes;
}

// Takes the line as the first row if some separator puts numbers where the axes can be.
bool takeRow(std::string_view line, TableLayout& layout, Words& cells) {
  for (const char separator : kSeparators) {
    splitCells(line, separator, cells);
    const auto axes = layout.has_named_axes ? layout.axes : likelyAxes(cells);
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

// A skipped line with numbers under two of the axes is a damaged row, not a title.
void checkTitles(const std::vector<Title>& titles, const TableLayout& layout) {
  Words cells;
  for (const Title& title : titles) {
    splitCells(title.text, layout.separator, cells);
    if (isComment(title.text) || cells.size() < 3) continue;
    const auto is_number = [&](std::size_t i) { return i < cells.size() && isNumber(cells[i]); };
    if (std::count_if(layout.axes.begin(), layout.axes.end(), is_number) >= 2) refuse(title);
  }
}

}  // namespace

bool isComment(std::string_view line) {
  line = trim(line);
  return (startsWith(line, "#") && !startsWith(line, "#N/A")) || startsWith(line, "//") ||
         startsWith(line, "%");
}

bool readTableLayout(Lines& lines, TableLayout& layout) {
  Words cells;
  std::vector<Title> titles;
  while (titles.size() < kMostTitleLines && lines.next()) {
    const std::string_view line = lines.line();
    if (line.find('\0') != std::string_view::npos) fail("is binary data, not text");

    if (!isComment(line) && takeRow(line, layout, cells)) {
      if (cells[0] == "v") fail("holds OBJ data: rename it to .obj");
      checkTitles(titles, layout);
      const std::string_view above = titles.empty() ? "" : titles.back().text;
      if (!layout.has_named_axes && namesIn(above, layout.separator).size() == cells.size()) {
        layout.header_line = above;
        layout.names = namesIn(above, layout.separator);
      }
      if (layout.names.empty()) layout.names.resize(cells.size());
      return true;
    }
    const std::string_view bare = trim(line.substr(0, line.find_last_not_of(";,\t") + 1));
    if (takeHeader(line, layout)) {
      titles.clear();
    } else if (const auto count = parseCount(bare)) {
      layout.promised_rows = count;
    } else if (!bare.empty()) {
      titles.push_back({line, lines.lineNumber()});
    }
  }
  // A header or a count of 0, with nothing after it, is an empty scan.
  if (!titles.empty() && layout.promised_rows != 0U) refuse(titles[0]);
  if (lines.next() || (!layout.has_named_axes && layout.promised_rows != 0U)) {
    fail("holds no rows of x, y and z");
  }
  layout.names.resize(std::max<std::size_t>(layout.names.size(), 3));
  return false;
}

}  // namespace spincue::io
