// XYZ, CSV and PTS: a point a row, as scanners, scripts and spreadsheets save them.
#include <iconv.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/formats.h"
#include "io/table_layout.h"

namespace spincue::io {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

constexpr std::size_t kLongestRow = 1U << 16U;
constexpr std::size_t kRowsThatShowNumbering = 10;

// Spreadsheets save "Unicode text" as UTF-16 with a byte order mark.
Input asUtf8(const Input& input) {
  if (!startsWith(input.bytes, "\xFF\xFE") && !startsWith(input.bytes, "\xFE\xFF")) return input;
  const auto text = std::make_shared<std::string>(input.bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(input.bytes.data());  // NOLINT: iconv only reads it
  char* into = text->data();
  std::size_t from_left = input.bytes.size();
  std::size_t into_left = text->size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &from_left, &into, &into_left);
  iconv_close(converter);
  if (from_left > 0) fail("is not valid UTF-16 text");
  text->resize(text->size() - into_left);
  return {*text, text, input.progress};
}

// What a column's cells have been so far.
struct Column {
  bool has_numbers = false;
  bool fits_float = true;
  bool has_sign = false;
  std::size_t first_point_line = 0;  // 0: none yet
  std::size_t first_comma_line = 0;
  bool commas_may_group = true;  // every comma stands as in 12,345
  bool has_bare_integers = false;

  double read(std::string_view cell, std::size_t line) {
    auto number = parseNumber(cell);
    std::string plain;
    if (!number) {
      plain = plainNumber(cell);
      cell = plain;
      number = parseNumber(cell);
    }
    if (!number) return kNan;
    std::size_t mark = 0;
    while (mark < cell.size() && cell[mark] != '.' && cell[mark] != ',') ++mark;
    const bool is_negative = cell[0] == '-';
    if (mark == cell.size()) {
      has_bare_integers = has_bare_integers || (std::isfinite(*number) && *number != 0);
    } else if (cell[mark] == '.') {
      if (first_point_line == 0) first_point_line = line;
    } else {
      if (first_comma_line == 0) first_comma_line = line;
      commas_may_group = commas_may_group && cell.size() - mark == 4 && std::abs(*number) >= 1 &&
                         std::abs(*number) < 1000;
    }
    has_numbers = true;
    has_sign = has_sign || is_negative;
    fits_float = fits_float && fitsFloat(*number, cell);
    return *number;
  }
};

class Table {
 public:
  Table(const Input& input, bool is_pts) : lines_(input, kLongestRow), is_pts_(is_pts) {
    const bool has_rows = readTableLayout(lines_, layout_);
    first_line_ = lines_.lineNumber();
    columns_.resize(layout_.names.size());
    // A row ends a line and holds a byte for each column, so this much is never exceeded.
    const std::string_view rest = lines_.rest();
    const auto ends = static_cast<std::size_t>(
        std::count_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; }));
    capacity_ = std::min(ends, rest.size() / columns_.size()) + 2;
    values_ = reinterpret_cast<double*>(cloud_.allocate(capacity_ * columns_.size() * 8));
    for (bool more = has_rows; more; more = lines_.next()) readLine();
    checkPromise();
  }

  Cloud finish() {
    checkSkippedColumns();
    skipRowNumbers();
    checkDecimalMarks();
    checkSplitDecimals();
    pack(nameFields());
    cloud_.prepare();
    return cloud_;
  }

 private:
  void readLine() {
    const std::string_view line = lines_.line();
    if (isComment(line) || line == layout_.header_line) return;
    splitCells(line, layout_.separator, cells_);
    if (cells_.empty()) return;
    if (cells_.size() == 1 && layout_.promised_rows && parseCount(cells_[0])) {
      checkPromise();  // a PTS file may hold several scans, each after its count
      layout_.promised_rows = cloud_.count + std::min(*parseCount(cells_[0]), capacity_);
      return;
    }
    const auto delimiters = [&] { return std::count(line.begin(), line.end(), layout_.separator); };
    const bool is_short =
        cells_.size() < columns_.size() &&
        (layout_.separator == ' ' || static_cast<std::size_t>(delimiters()) + 1 < columns_.size());
    if (is_short || cells_.size() > columns_.size()) {
      lines_.fail(
          quote(line), " has ", cells_.size(), " columns, not ", columns_.size(),
          layout_.separator == ',' && !is_short ? "; with decimal commas, separate by ;" : "");
    }
    if (cloud_.count == SPINCUE_MAX_POINTS) fail("past the limit of ", cloud_.count, " points");
    cells_.resize(columns_.size());
    double* row = values_ + cloud_.count++ * columns_.size();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      row[i] = columns_[i].read(cells_[i], lines_.lineNumber());
    }
    for (const std::size_t axis : layout_.axes) {
      if (std::isnan(row[axis]) && !meansMissing(cells_[axis])) lines_.number(cells_[axis]);
    }
  }

  void checkPromise() const {
    // Outside PTS, a lone number may be a title such as a date, which is far from the row count.
    const std::size_t promised = layout_.promised_rows.value_or(0);
    if (cloud_.count < promised && (is_pts_ || first_line_ == 2)) {
      fail("truncated: its count line says ", promised, " points, but it holds ", cloud_.count);
    }
  }

  // The first row showed a name or a gap there. Decimals further down mean that it was a bad row.
  void checkSkippedColumns() const {
    for (std::size_t i = 0; !layout_.has_named_axes && i < layout_.axes[2]; ++i) {
      const bool has_decimals = columns_[i].first_point_line + columns_[i].first_comma_line > 0;
      if (has_decimals && i != layout_.axes[0] && i != layout_.axes[1]) {
        fail("line ", first_line_, ": column ", i + 1, " is not a number");
      }
    }
  }

  // Surveyors and data frames put 1, 2, 3... before the coordinates.
  void skipRowNumbers() {
    if (layout_.has_named_axes || layout_.axes[0] != 0 || columns_.size() < 4) return;
    if (cloud_.count < kRowsThatShowNumbering || !columns_[3].has_numbers) return;
    for (std::size_t i = 0; i < cloud_.count; ++i) {
      const double value = values_[i * columns_.size()];
      if (value != std::floor(value) || (i > 0 && value <= values_[(i - 1) * columns_.size()])) {
        return;
      }
    }
    layout_.axes = {1, 2, 3};
  }

  // 1,234 is a thousand and more where other coordinates are written as 5.6 or, always, as 987.
  void checkDecimalMarks() const {
    std::size_t comma_line = 0;
    std::size_t point_line = 0;
    bool may_group = true;
    bool has_integers = false;
    for (const std::size_t axis : layout_.axes) {
      const Column& column = columns_[axis];
      comma_line = std::max(comma_line, column.first_comma_line);
      point_line = std::max(point_line, column.first_point_line);
      may_group = may_group && column.commas_may_group;
      has_integers = has_integers || column.has_bare_integers;
    }
    if (comma_line != 0 && point_line != 0) {
      fail("line ", comma_line, " has a comma in a number and line ", point_line,
           " a point: save it with one decimal mark and no thousands separators");
    }
    if (comma_line != 0 && may_group && has_integers) {
      fail("line ", comma_line, ": a comma may mark decimals or thousands: save it with decimal ",
           "points and no thousands separators");
    }
  }

  // 1,5,2,5,3,5 may be three numbers or six.
  void checkSplitDecimals() const {
    if (layout_.separator != ',' || !layout_.header_line.empty() || columns_.size() < 6) return;
    const std::size_t first = layout_.axes[0];
    for (std::size_t i = 0; i < 6; ++i) {
      if (first + i == columns_.size()) return;
      const Column& column = columns_[first + i];
      if (!column.has_numbers || column.first_point_line != 0 || column.first_comma_line != 0 ||
          (i % 2 == 1 && column.has_sign)) {
        return;
      }
    }
    fail("line ", first_line_, ": its commas may separate columns or mark decimals: add a header ",
         "such as x,y,z,r,g,b, or separate the columns by ;");
  }

  // Adds a field for each column of numbers, x, y and z first. Returns their columns.
  std::vector<std::size_t> nameFields() {
    std::vector<std::size_t> order(layout_.axes.begin(), layout_.axes.end());
    const bool fits_float = std::all_of(order.begin(), order.end(),
                                        [&](std::size_t i) { return columns_[i].fits_float; });
    for (const char* axis : {"x", "y", "z"}) {
      cloud_.fields.push_back({axis, fits_float ? kFloat32 : kFloat64});
    }
    std::vector<std::string>& names = layout_.names;
    if (is_pts_ && layout_.header_line.empty()) {
      if (names.size() == 4 || names.size() == 7) names[3] = "intensity";
      if (names.size() == 6 || names.size() == 7) {
        std::copy_n(std::array{"red", "green", "blue"}.begin(), 3, names.end() - 3);
      }
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].has_numbers || std::count(order.begin(), order.begin() + 3, i) > 0) continue;
      const bool is_usable = !names[i].empty() && cloud_.field(names[i]) == nullptr;
      cloud_.fields.push_back({is_usable ? names[i] : join("column", i + 1),
                               columns_[i].fits_float ? kFloat32 : kFloat64});
      order.push_back(i);
    }
    return order;
  }

  // Rewrites the rows of doubles as the fields' records, in place.
  void pack(const std::vector<std::size_t>& order) {
    char* next = reinterpret_cast<char*>(values_);
    layOutRecords(cloud_.fields, next);
    std::vector<double> row(columns_.size());
    for (std::size_t i = 0; i < cloud_.count; ++i) {
      std::copy_n(values_ + i * row.size(), row.size(), row.begin());
      for (std::size_t k = 0; k < order.size(); ++k) {
        if (cloud_.fields[k].type == kFloat32) {
          const auto narrow = static_cast<float>(row[order[k]]);
          std::memcpy(next, &narrow, sizeof narrow);
        } else {
          std::memcpy(next, &row[order[k]], sizeof(double));
        }
        next += cloud_.fields[k].type.size;
      }
    }
  }

  Lines lines_;
  bool is_pts_;
  TableLayout layout_;
  std::size_t first_line_ = 0;
  std::vector<Column> columns_;
  Words cells_;
  Cloud cloud_;
  std::size_t capacity_ = 0;
  double* values_ = nullptr;
};

}  // namespace

Cloud readTable(const Input& input, bool is_pts) {
  const Input text = asUtf8(input);
  return Table(text, is_pts).finish();
}

}  // namespace spincue::io
