// Legacy VTK, through the VTK reader that PCL wraps. PCL's wrapper hides its errors.
#include <vtkCellArray.h>
#include <vtkDataSetReader.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringOutputWindow.h>
#include <vtkTriangleFilter.h>

#include <algorithm>
#include <cfloat>

#include "io/formats.h"
#include "io/module.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// VTK writes "nan" but cannot read it, so this number stands in for it.
constexpr float kStandInForNan = -3.25e38F;

// VTK reports on a second line, after "Class (0xADDRESS): ".
std::string causeIn(const std::string& report) {
  const std::size_t start = report.find('\n') + 1;
  std::string cause = report.substr(start, report.find('\n', start) - start);
  if (const std::size_t end = cause.find("): "); end != std::string::npos) cause.erase(0, end + 3);
  if (cause.starts_with("Algorithm ")) return "it does not follow the format";
  if (const std::size_t line = cause.rfind(" at line "); line != std::string::npos) {
    cause.erase(0, line + 4);
  }
  return printable(cause.substr(0, cause.find(" for file")));
}

// The reader takes a path, decimal points and finite numbers, so text goes through a nameless copy.
std::string pathOfPlainCopy(const Input& text) {
  constexpr std::size_t kTitleLine = 2;
  std::string copy;
  std::size_t written = 1;
  for (Lines lines(text, text.bytes.size()); lines.next();) {
    copy.append(lines.lineNumber() - written, '\n');
    written = lines.lineNumber();
    if (written <= kTitleLine) {
      copy += lines.line();
      continue;
    }
    for (const std::string_view word : lines.words()) {
      const bool is_finite = std::isfinite(parseNumber(word).value_or(0));
      (copy += is_finite ? withDecimalPoints(word) : join(kStandInForNan)) += ' ';
    }
  }
  copy += '\n';
  std::FILE* file = std::tmpfile();
  if (file == nullptr || std::fwrite(copy.data(), 1, copy.size(), file) != copy.size() ||
      std::fflush(file) != 0) {
    fail("no room for a temporary copy");
  }
  return join("/dev/fd/", fileno(file));
}

void addArray(vtkDataArray& array, const std::vector<std::string>& names, Cloud& cloud) {
  const auto size = static_cast<std::size_t>(array.GetDataTypeSize());
  const bool is_real = array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE;
  const bool is_exact = is_real || (size > 0 && size < 8);  // PLY has no bits or 64-bit integers
  const char kind = is_real ? 'F' : array.GetDataTypeMin() < 0 ? 'I' : 'U';
  const Type type = is_exact ? Type{kind, size} : kFloat64;
  char* next = cloud.addFields(names, type);
  withType(type, [&](auto number) {
    for (vtkIdType i = 0; i < static_cast<vtkIdType>(cloud.count); ++i) {
      for (int k = 0; k < static_cast<int>(names.size()); ++k, next += sizeof number) {
        const double value = array.GetComponent(i, k);
        const bool is_nan = std::abs(value / kStandInForNan - 1) < FLT_EPSILON;
        number = static_cast<decltype(number)>(is_nan ? NAN : value);
        std::memcpy(next, &number, sizeof number);
      }
    }
  });
}

std::vector<std::string> namesOf(vtkDataArray& array, vtkPointData& data) {
  const int size = array.GetNumberOfComponents();
  if (&array == data.GetNormals()) return {"normal_x", "normal_y", "normal_z"};
  if (array.GetDataType() == VTK_UNSIGNED_CHAR && size >= 3) return {"red", "green", "blue"};
  std::string name = array.GetName() != nullptr ? array.GetName() : "field";
  std::ranges::replace(name, ' ', '_');
  std::vector<std::string> names(size, name);
  for (int k = 0; size > 1 && k < size; ++k) names[k] += join('_', k);
  return names;
}

Cloud cloudOf(vtkPointSet& points, vtkCellArray* triangles) {
  Cloud cloud;
  cloud.count = static_cast<std::size_t>(points.GetNumberOfPoints());
  if (cloud.count == 0) {
    cloud.addFields({"x", "y", "z"}, kFloat32);
    return cloud;
  }
  addArray(*points.GetPoints()->GetData(), {"x", "y", "z"}, cloud);
  vtkPointData& data = *points.GetPointData();
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = data.GetArray(i);
    if (array != nullptr && array->GetNumberOfTuples() == points.GetNumberOfPoints()) {
      addArray(*array, namesOf(*array, data), cloud);
    }
  }
  const vtkNew<vtkIdList> corners;
  for (vtkIdType i = 0; triangles != nullptr && i < triangles->GetNumberOfCells(); ++i) {
    triangles->GetCellAtId(i, corners);
    cloud.triangles.insert(cloud.triangles.end(), corners->begin(), corners->end());
  }
  return cloud;
}

// Points alone stay as they are; faces, strips and solid cells become a surface of triangles.
Cloud surfaceOf(vtkPointSet& data) {
  const vtkNew<vtkIdList> corners;
  bool has_faces = false;
  for (vtkIdType cell = 0; cell < data.GetNumberOfCells(); ++cell) {
    data.GetCellPoints(cell, corners);
    has_faces = has_faces || data.GetCellType(cell) >= VTK_TRIANGLE;
    for (const vtkIdType corner : *corners) {
      if (corner < 0 || corner >= data.GetNumberOfPoints()) {
        fail("cell ", cell + 1, " has an index out of range: there are ", data.GetNumberOfPoints(),
             " vertices");
      }
    }
  }
  if (!has_faces) return cloudOf(data, nullptr);
  const vtkNew<vtkDataSetSurfaceFilter> surface;
  const vtkNew<vtkTriangleFilter> triangles;
  surface->SetInputData(&data);
  triangles->SetInputConnection(surface->GetOutputPort());
  if (vtkPolyData::SafeDownCast(&data) != nullptr) triangles->SetInputData(&data);
  triangles->Update();
  return cloudOf(*triangles->GetOutput(), triangles->GetOutput()->GetPolys());
}

Cloud readWith(vtkDataSetReader& reader, const std::string& path) {
  const vtkNew<vtkStringOutputWindow> reports;
  vtkOutputWindow::SetInstance(reports);
  reader.SetFileName(path.c_str());
  reader.Update();
  if (!reports->GetOutput().empty()) fail("damaged or truncated: ", causeIn(reports->GetOutput()));
  vtkPointSet* data = vtkPointSet::SafeDownCast(reader.GetOutput());
  if (data == nullptr) fail("holds a grid or a table, not points");
  return surfaceOf(*data);
}

// Returns whether the file is text. VTK would allocate for any count that a section claims.
bool checkSections(const Input& input) {
  constexpr std::size_t kLongestSectionLine = 256;
  const Words sections{"POINTS", "VERTICES",   "LINES",      "POLYGONS", "TRIANGLE_STRIPS",
                       "CELLS",  "CELL_TYPES", "POINT_DATA", "CELL_DATA"};
  bool is_text = false;
  bool has_points = false;
  for (Lines lines(input, input.bytes.size()); lines.next();) {
    if (trim(lines.line())[0] < 'A' || lines.line().size() > kLongestSectionLine) continue;
    const Words& words = lines.words();
    is_text = is_text || (lines.lineNumber() <= 4 && lowerCase(words[0]) == "ascii");
    has_points = has_points || lowerCase(words[0]) == "points";
    if (!std::ranges::contains(sections, words[0])) continue;
    for (const std::string_view word : words) {
      checkClaim(parseCount(word).value_or(0), "items in a section", 1, input.bytes.size());
    }
  }
  if (!has_points) fail("has no POINTS section");
  return is_text;
}

// VTK 9.7 takes a text that ends among its points for whole, and leaves the rest at zero.
void checkPointsAreAllThere(const Input& text) {
  std::size_t points = 0;
  std::size_t words_seen = 0;
  for (Lines lines(text, text.bytes.size()); lines.next();) {
    const Words& words = lines.words();
    const bool is_past_title = lines.lineNumber() > 2;
    if (points == 0 && is_past_title && words.size() > 1 && lowerCase(words[0]) == "points") {
      points = parseCount(words[1]).value_or(0);
    }
    if (points == 0) continue;
    words_seen += words.size();
    // Three for each point, and three for the heading: POINTS, the count and the type.
    if (words_seen / 3 > points) return;
  }
  if (points > 0) fail("truncated: it ends before the last of its ", points, " points");
}

}  // namespace

void spincue_read(const Input& input, const std::string& path, Cloud& cloud) {
  const bool is_text = checkSections(input);
  if (is_text) checkPointsAreAllThere(input);
  const vtkNew<vtkDataSetReader> reader;
  reader->ReadAllScalarsOn();
  reader->ReadAllFieldsOn();
  cloud = readWith(*reader, is_text ? pathOfPlainCopy(input) : path);
}

}  // namespace spincue::io
