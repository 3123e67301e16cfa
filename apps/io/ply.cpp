// PLY. Little-endian points are used where they lie in the file's bytes. PCL's reader would copy
// them number by number, allocate whatever the header claims and turn bad text into NaN.
#include <algorithm>
#include <cmath>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

enum class Encoding { kAscii, kLittleEndian, kBigEndian };

struct Property {
  std::string_view name;
  Type type;
  std::optional<Type> length_type;  // set for a list
};

struct Element {
  std::string_view name;
  std::size_t count = 0;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding;
  std::vector<Element> elements;
};

Type typeNamed(std::string_view name, const Lines& lines) {
  for (const PlyType& type : kPlyTypes) {
    if (name == type.name || name == type.sized_name) return type.type;
  }
  lines.fail(quote(name), " is not a PLY type");
}

Header readHeader(Lines& lines) {
  if (!lines.next() || trim(lines.line()) != "ply") fail("does not start with \"ply\"");
  Header header{};
  std::optional<Encoding> encoding;
  while (lines.next()) {
    const Words& words = lines.words();
    const bool is_property = words[0] == "property" && !header.elements.empty();
    if (words[0] == "end_header") {
      if (!encoding) fail("the PLY header names no known format");
      header.encoding = *encoding;
      return header;
    }
    if (words[0] == "format" && words.size() == 3) {
      if (words[1] == "ascii") encoding = Encoding::kAscii;
      if (words[1] == "binary_little_endian") encoding = Encoding::kLittleEndian;
      if (words[1] == "binary_big_endian") encoding = Encoding::kBigEndian;
    } else if (words[0] == "element" && words.size() == 3) {
      header.elements.push_back({words[1], lines.count(words[2]), {}});
    } else if (is_property && words.size() == 3) {
      header.elements.back().properties.push_back({words[2], typeNamed(words[1], lines), {}});
    } else if (is_property && words.size() == 5 && words[1] == "list") {
      header.elements.back().properties.push_back(
          {words[4], typeNamed(words[3], lines), typeNamed(words[2], lines)});
    } else if (words[0] != "comment" && words[0] != "obj_info") {
      lines.fail(quote(lines.line()), " does not belong in a PLY header");
    }
  }
  fail("truncated: the PLY header has no end_header line");
}

// The numbers after the header, in any encoding.
class Body {
 public:
  Body(Lines& lines, Encoding encoding)
      : lines_(lines), encoding_(encoding), binary_(lines.rest()) {}

  // Reads an element's single numbers into `cloud`, and its corner lists into `polygons`.
  void read(const Element& element, Cloud& cloud, Polygons& polygons) {
    std::size_t least_bytes = 0;
    for (const Property& property : element.properties) {
      least_bytes += isAscii() ? 1 : property.length_type.value_or(property.type).size;
      if (!property.length_type)
        cloud.fields.push_back({std::string(property.name), property.type});
    }
    checkClaim(element.count, element.name == "vertex" ? "points" : "faces or other elements",
               least_bytes, (isAscii() ? lines_.rest() : binary_).size());
    cloud.count = element.count;
    const std::size_t record = recordSize(cloud.fields);
    if (encoding_ == Encoding::kLittleEndian && record == least_bytes && cloud.count > 0) {
      layOutRecords(cloud.fields, binary_.data());
      binary_.remove_prefix(cloud.count * record);
    } else if (least_bytes > 0) {
      char* records = cloud.allocate(std::max<std::size_t>(cloud.count, 1) * record);
      layOutRecords(cloud.fields, records);
      for (std::size_t i = 0; i < cloud.count; ++i)
        readRow(element, records + i * record, polygons);
    }
  }

  void checkEnd() {
    if (!isAscii()) checkNothingFollows(binary_);
    if (isAscii() && lines_.next()) lines_.fail("more rows than the header names");
  }

 private:
  bool isAscii() const { return encoding_ == Encoding::kAscii; }

  void readRow(const Element& element, char* record, Polygons& polygons) {
    if (isAscii()) {
      if (!lines_.next()) fail("truncated: it ends within element ", quote(element.name));
      words_ = &lines_.words();
      next_word_ = 0;
    }
    for (const Property& property : element.properties) {
      if (property.length_type) {
        const bool has_corners = element.name == "face" && property.name.starts_with("vertex_ind");
        readList(*property.length_type, property.type, has_corners ? &polygons : nullptr);
      } else {
        take(property.type, record, isAttribute(property.name));
        record += property.type.size;
      }
    }
    if (isAscii() && next_word_ != words_->size()) lines_.fail("more values than the header names");
  }

  void readList(Type length_type, Type item_type, Polygons* polygons) {
    const std::int64_t length = takeInteger(length_type);
    if (length < 0) fail("damaged: a list has a length of ", length);
    if (polygons != nullptr) polygons->sizes.push_back(static_cast<std::uint32_t>(length));
    for (std::int64_t i = 0; i < length; ++i) {
      const std::int64_t item = takeInteger(item_type);
      if (polygons != nullptr) polygons->addCorner(item);
    }
  }

  // -1 for a floating-point value that no index can have.
  std::int64_t takeInteger(Type type) {
    std::array<char, sizeof(double)> bytes{};
    take(type, bytes.data(), false);
    const double value = loadNumber(bytes.data(), type);
    return std::abs(value) <= UINT32_MAX ? static_cast<std::int64_t>(value) : -1;
  }

  void take(Type type, char* bytes, bool may_be_nan) {
    if (isAscii()) {
      if (next_word_ == words_->size()) lines_.fail("fewer values than the header names");
      lines_.store((*words_)[next_word_++], type, bytes, may_be_nan);
      return;
    }
    if (binary_.size() < type.size) fail("truncated: it ends before the header says");
    std::memcpy(bytes, binary_.data(), type.size);
    binary_.remove_prefix(type.size);
    if (encoding_ == Encoding::kBigEndian) std::reverse(bytes, bytes + type.size);
  }

  Lines& lines_;
  Encoding encoding_;
  std::string_view binary_;
  const Words* words_ = nullptr;
  std::size_t next_word_ = 0;
};

// PCL keeps the sensor's position and an organized cloud's size in a "camera" element.
void applyCamera(const Cloud& camera, Cloud& cloud) {
  const auto value = [&](std::string_view name) {
    const Field* field = camera.field(name);
    return field != nullptr && std::isfinite(field->value(0)) ? field->value(0) : 0;
  };
  cloud.viewpoint = {value("view_px"), value("view_py"), value("view_pz")};
  const double width = std::floor(value("viewportx"));
  const double height = std::floor(value("viewporty"));
  if (height > 1 && width * height == static_cast<double>(cloud.count)) {
    cloud.width = static_cast<std::size_t>(width);
  }
}

}  // namespace

Cloud readPly(const Input& input) {
  Lines lines(input);
  const Header header = readHeader(lines);
  Body body(lines, header.encoding);
  Cloud cloud;
  Cloud camera;
  Polygons polygons;
  for (const Element& element : header.elements) {
    if (element.name == "tristrips") fail("holds triangle strips: save it with plain faces");
    Cloud rows;
    body.read(element, rows, polygons);
    if (element.name == "vertex") cloud = rows;
    if (element.name == "camera") camera = rows;
  }
  body.checkEnd();
  if (header.encoding == Encoding::kLittleEndian) cloud.storage.push_back(input.owner);
  if (camera.count > 0) applyCamera(camera, cloud);
  for (Field& field : cloud.fields) {
    if (field.name == "nx" || field.name == "ny" || field.name == "nz") {
      field.name.replace(0, 1, "normal_");
    }
  }
  cloud.prepare();
  addPolygons(polygons, cloud);
  return cloud;
}

}  // namespace spincue::io
