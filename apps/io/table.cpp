// XYZ, CSV and PTS: a point a row, as scanners, scripts and spreadsheets save them.
#include <algorithm>
#include <cmath>

#include "io/formats.h"
#include "io/table_layout.h"

namespace spincue::io {
namespace {

constexpr std::size_t kLongestRow = 1U << 16U;
constexpr std::size_t kRowsThatShowNumbering = 10;
// No scanner writes this many unnamed values for a point, and no useful image is narrower.
constexpr std::size_t kLeastMatrixWidth = 24;

// What follows x, y and z in a file with no header.
Words impliedNames(std::string_view extension, std::size_t columns) {
  if (extension == ".pts" && columns == 4) return {"intensity"};
  if (extension == ".pts" && columns == 7) return {"intensity", "red", "green", "blue"};
  if (extension == ".xyzn" && columns == 6) return {"normal_x", "normal_y", "normal_z"};
  if ((extension == ".pts" || extension == ".xyzrgb") && columns == 6)
    return {"red", "green", "blue"};
  return {};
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

  bool hasDecimals() const { return first_point_line + first_comma_line > 0; }
  double read(std::string_view cell, std::size_t line) {
    auto number = parseNumber(cell);
    std::string plain;
    if (!number) number = parseNumber(cell = plain = plainNumber(cell));
    if (!number) return NAN;
    std::size_t mark = 0;
    while (mark < cell.size() && cell[mark] != '.' && cell[mark] != ',') ++mark;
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
    has_sign = has_sign || cell[0] == '-';
    fits_float = fits_float && fitsFloat(*number, cell);
    return *number;
  }
};

class Table {
 public:
  Table(const Input& input, std::string_view extension, const Columns& chosen)
      : lines_(input, kLongestRow), extension_(extension) {
    const bool has_rows = readTableLayout(lines_, chosen, layout_);
    if (!layout_.has_named_axes && layout_.names.size() >= kLeastMatrixWidth) refuseMatrix();
    first_line_ = lines_.lineNumber();
    columns_.resize(layout_.names.size());
    // A row ends a line and holds a byte for each column, so this much is never exceeded.
    const std::string_view rest = lines_.rest();
    const auto ends = static_cast<std::size_t>(
        std::ranges::count_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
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
    addFields();
    cloud_.prepare();
    return cloud_;
  }

 private:
  [[noreturn]] void refuseMatrix() {
    std::size_t rows = 1;
    while (lines_.next()) ++rows;
    fail("is a ", layout_.names.size(), " x ", rows, " matrix, not rows of x, y and z: save a ",
         "depth image as .npy or TIFF, or pass --columns");
  }

  void readLine() {
    const std::string_view line = lines_.line();
    if (isComment(line) || line == layout_.header_line) return;
    splitCells(line, layout_.separator, cells_);
    if (cells_.empty()) return;
    const auto rows =
        cells_.size() == 1 && layout_.promised_rows ? parseCount(cells_[0]) : std::nullopt;
    if (rows) {
      checkPromise();  // a PTS file may hold several scans, each after its count
      layout_.promised_rows = cloud_.count + std::min(*rows, capacity_);
      return;
    }
    const auto delimiters = [&] { return std::ranges::count(line, layout_.separator); };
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
    if (cloud_.count < promised && (extension_ == ".pts" || first_line_ == 2)) {
      fail("truncated: its count line says ", promised, " points, but it holds ", cloud_.count);
    }
  }

  // The first row showed a name or a gap there. Decimals further down mean that it was a bad row.
  void checkSkippedColumns() const {
    for (std::size_t i = 0; !layout_.has_named_axes && i < layout_.axes[2]; ++i) {
      if (columns_[i].hasDecimals() && i != layout_.axes[0] && i != layout_.axes[1]) {
        fail("line ", first_line_, ": column ", i + 1, " is not a number");
      }
    }
  }

  // Surveyors and data frames put 1, 2, 3... before the coordinates.
  void skipRowNumbers() {
    if (layout_.has_named_axes || layout_.axes[0] != 0 || columns_.size() < 4) return;
    if (cloud_.count < kRowsThatShowNumbering || !columns_[3].has_numbers) return;
    if (extension_ == ".xyzn" || extension_ == ".xyzrgb") return;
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
    const auto [x, y, z] =
        std::tie(columns_[layout_.axes[0]], columns_[layout_.axes[1]], columns_[layout_.axes[2]]);
    const auto comma_line = std::max({x.first_comma_line, y.first_comma_line, z.first_comma_line});
    const auto point_line = std::max({x.first_point_line, y.first_point_line, z.first_point_line});
    const bool may_group = x.commas_may_group && y.commas_may_group && z.commas_may_group;
    const bool has_integers = x.has_bare_integers || y.has_bare_integers || z.has_bare_integers;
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
    if (layout_.separator != ',' || layout_.has_named_axes) return;
    if (columns_.size() < layout_.axes[0] + 6) return;
    for (std::size_t i = 0; i < 6; ++i) {
      const Column& column = columns_[layout_.axes[0] + i];
      if (!column.has_numbers || column.hasDecimals() || (i % 2 == 1 && column.has_sign)) return;
    }
    fail("line ", first_line_, ": its commas may separate columns or mark decimals: add a header ",
         "such as x,y,z,r,g,b, or separate the columns by ;");
  }

  // A field for each column of numbers, x, y and z first.
  void addFields() {
    const auto [x, y, z] = layout_.axes;
    const bool fits_float =
        columns_[x].fits_float && columns_[y].fits_float && columns_[z].fits_float;
    for (std::size_t i = 0; i < 3; ++i) addField({"xyz"[i]}, layout_.axes[i], fits_float);
    std::vector<std::string>& names = layout_.names;
    const Words implied =
        layout_.header_line.empty() ? impliedNames(extension_, names.size()) : Words();
    std::ranges::copy(implied, names.begin() + 3);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].has_numbers || i == x || i == y || i == z) continue;
      const bool is_usable = !names[i].empty() && cloud_.field(names[i]) == nullptr;
      addField(is_usable ? names[i] : join("column", i + 1), i, columns_[i].fits_float);
    }
  }

  // A float takes the place of its double.
  void addField(const std::string& name, std::size_t column, bool is_float) {
    double* value = values_ + column;
    cloud_.fields.push_back({name, is_float ? kFloat32 : kFloat64, 1,
                             reinterpret_cast<char*>(value), columns_.size() * sizeof(double)});
    for (std::size_t i = 0; is_float && i < cloud_.count; ++i, value += columns_.size()) {
      const auto narrow = static_cast<float>(*value);
      std::memcpy(value, &narrow, sizeof narrow);
    }
  }

  Lines lines_;
  std::string_view extension_;
  TableLayout layout_;
  std::size_t first_line_ = 0;
  std::vector<Column> columns_;
  Words cells_;
  Cloud cloud_;
  std::size_t capacity_ = 0;
  double* values_ = nullptr;
};

}  // namespace

Cloud readTable(const Input& input, std::string_view extension, const Columns& columns) {
  return Table(asUtf8(input), extension, columns).finish();
}

}  // namespace spincue::io
