#include "io/table_layout.h"

#include <algorithm>
#include <cctype>

namespace spincue::io {
namespace {

// Commas come last, since beside any other separator they are decimal commas.
constexpr std::string_view kSeparators = ";\t| ,";
constexpr std::size_t kMostTitleLines = 1000;

// How headers spell x, y and z, the surest first. A spelling has only letters and digits.
constexpr std::array<std::string_view, 3> kAxisSpellings{
    "x xmm xm posx pointx xcoordinate points0 pointsmxyz0 easting east",
    "y ymm ym posy pointy ycoordinate points1 pointsmxyz1 northing north",
    "z zmm zm posz pointz zcoordinate points2 pointsmxyz2 elevation height"};
// The other fields that spincue knows, each followed by its spellings.
constexpr std::array<std::string_view, 7> kFieldSpellings{"normal_x normalx nx",
                                                          "normal_y normaly ny",
                                                          "normal_z normalz nz",
                                                          "red r",
                                                          "green g",
                                                          "blue b",
                                                          "intensity"};
// Where only spaces part its words, these tell a header from a title.
constexpr std::string_view kColumnWords =
    " x y z u v id index row col time timestamp intensity range azimuth theta phi lat lon latitude "
    "longitude ";

struct Title {
  std::string_view text;
  std::size_t line = 0;
};

bool isNumber(std::string_view cell) { return parseNumber(plainNumber(cell)).has_value(); }

// "X (mm)" and "//X" are both spelt "x".
std::string spellingOf(std::string_view cell) {
  std::string key = lowerCase(cell.substr(0, cell.find_first_of("([")));
  const auto is_mark = [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; };
  std::erase_if(key, is_mark);
  return key;
}

std::string fieldName(std::string_view cell) {
  Words known;
  for (const std::string_view spellings : kFieldSpellings) {
    splitWords(spellings, known);
    if (std::ranges::count(known, spellingOf(cell)) > 0) cell = known[0];
  }
  std::string name(cell);
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  std::ranges::replace_if(name, is_blank, '_');
  return name;
}

Words namesIn(std::string_view line, char separator) {
  Words names;
  splitCells(line.substr(std::min(line.find_first_not_of("#/%"), line.size())), separator, names);
  const auto is_unit = [](std::string_view word) { return word.find_first_of("([") == 0; };
  if (separator == ' ') std::erase_if(names, is_unit);
  return names;
}

// The one column that bears the surest of the axis's spellings, or the name that the user gave.
std::size_t columnOf(std::size_t axis, const Words& names, const Columns& chosen) {
  Words wanted;
  splitWords(kAxisSpellings[axis], wanted);
  if (chosen) wanted = {(*chosen)[axis]};
  for (const std::string_view spelling : wanted) {
    const bool is_exact = chosen && std::ranges::count(names, spelling) > 0;
    const auto matches = [&](std::string_view name) {
      return is_exact ? name == spelling : spellingOf(name) == spellingOf(spelling);
    };
    const auto count = std::ranges::count_if(names, matches);
    if (count > 1) break;
    if (count == 1) return std::ranges::find_if(names, matches) - names.begin();
  }
  return SIZE_MAX;
}

void nameColumns(std::string_view header, TableLayout& layout) {
  layout.header_line = header;
  for (const std::string_view name : namesIn(header, layout.separator)) {
    layout.names.push_back(fieldName(name));
  }
}

// Takes the line as the header if it names all three axes.
bool takeHeader(std::string_view line, const Columns& chosen, TableLayout& layout) {
  for (const char separator : std::string_view(";\t|, ")) {
    const Words names = namesIn(line, separator);
    std::array<std::size_t, 3> axes{};
    for (std::size_t axis = 0; axis < 3; ++axis) axes[axis] = columnOf(axis, names, chosen);
    if (*std::ranges::max_element(axes) >= names.size()) continue;
    layout = {separator, {}, axes, true, {}, layout.promised_rows};
    nameColumns(line, layout);
    return true;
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
  return std::ranges::any_of(kSeparators, [&](char separator) {
    splitCells(line, layout.separator = separator, cells);
    if (!layout.has_named_axes) layout.axes = likelyAxes(cells);
    return std::ranges::all_of(layout.axes, [&](std::size_t i) {
      return i < cells.size() &&
             (isNumber(cells[i]) || (layout.has_named_axes && meansMissing(cells[i])));
    });
  });
}

// A data frame with no names numbers its columns 0, 1, 2, above rows that have decimals.
bool isNumbering(const Words& cells, std::string_view rest) {
  const std::size_t first = cells[0].empty() ? 1 : 0;  // above the rows' own numbers
  for (std::size_t i = first; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - first)) return false;
  }
  return rest.substr(0, rest.find('\n')).contains('.');
}

// A line that names as many columns as the rows have is a header, even if none is x, y or z.
void refuseIfHeader(const Title& title, char separator, std::size_t columns) {
  const Words names = namesIn(title.text, separator);
  std::string list;
  bool is_header = separator != ' ';
  for (const std::string_view name : names) {
    list += (list.empty() ? "" : ", ") + quote(name);
    const std::string ending = spellingOf(name.substr(name.rfind('_') + 1));
    is_header = is_header || kColumnWords.contains(' ' + ending + ' ');
  }
  if (!is_header || names.size() != columns || columns < 3) return;
  fail("line ", title.line, ": which of its columns are x, y and z? They are ", list,
       ": pass --columns with three of these names, or with numbers from 1");
}

[[noreturn]] void refuse(const Title& title) {
  fail("line ", title.line, ": ", quote(title.text), " is not a row of x, y and z");
}

// A skipped line with numbers under two of the axes is a damaged row, not a title.
void checkTitles(const std::vector<Title>& titles, const TableLayout& layout) {
  for (const Title& title : titles) {
    const Words cells = namesIn(title.text, layout.separator);
    const auto is_number = [&](std::size_t i) { return i < cells.size() && isNumber(cells[i]); };
    const auto numbers = std::ranges::count_if(layout.axes, is_number);
    if (numbers >= 2 && cells.size() >= 3 && !isComment(title.text)) refuse(title);
    if (numbers == 0 && !layout.has_named_axes) {
      refuseIfHeader(title, layout.separator, layout.names.size());
    }
  }
}

}  // namespace

bool isComment(std::string_view line) {
  line = trim(line);
  return (line.starts_with("#") && !line.starts_with("#N/A")) || line.starts_with("//") ||
         line.starts_with("%");
}

bool readTableLayout(Lines& lines, const Columns& chosen, TableLayout& layout) {
  for (std::size_t axis = 0; chosen && axis < 3; ++axis) {
    layout.axes[axis] = parseCount((*chosen)[axis]).value_or(0) - 1;
  }
  const bool by_number = chosen && std::ranges::count(layout.axes, SIZE_MAX) == 0;
  layout.has_named_axes = by_number;
  Words cells;
  std::vector<Title> titles;
  while (titles.size() < kMostTitleLines && lines.next()) {
    const std::string_view line = lines.line();
    if (!isComment(line) && takeRow(line, layout, cells)) {
      if (cells[0] == "v") fail("holds OBJ data: rename it to .obj");
      if (layout.header_line.empty() && isNumbering(cells, lines.rest())) {
        layout.has_named_axes = by_number || (cells[0].empty() && cells.size() == 4);
        continue;
      }
      const std::string_view above = titles.empty() ? "" : titles.back().text;
      if (by_number && namesIn(above, layout.separator).size() == cells.size()) {
        nameColumns(above, layout);
      }
      if (layout.names.empty()) layout.names.resize(cells.size());
      checkTitles(titles, layout);
      if (chosen && !layout.has_named_axes) fail("has no header with the names in --columns");
      return true;
    }
    const std::string_view bare = trim(line.substr(0, line.find_last_not_of(";,\t") + 1));
    if (const auto count = parseCount(bare)) {
      layout.promised_rows = count;
    } else if (!by_number && takeHeader(line, chosen, layout)) {
      titles.clear();
    } else if (!bare.empty()) {
      titles.push_back({line, lines.lineNumber()});
    }
  }
  // A header or a count of 0, with nothing after it, is an empty scan.
  if (!titles.empty() && layout.promised_rows != 0U) {
    for (const char mark : titles.size() > 1 ? kSeparators : "") {
      refuseIfHeader(titles[0], mark, namesIn(titles.back().text, mark).size());
    }
    refuse(titles[0]);
  }
  if (lines.next() || (layout.header_line.empty() && layout.promised_rows != 0U)) {
    fail("holds no rows of x, y and z");
  }
  if (layout.header_line.empty()) layout = {' ', {"", "", ""}, {0, 1, 2}, true, {}, 0};
  return false;
}

}  // namespace spincue::io
