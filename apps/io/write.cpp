#include "io/write.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "io/error.h"
#include "io/formats.h"

namespace spincue::io {
namespace {

constexpr std::size_t kBlockBytes = 1U << 20U;

std::size_t countKept(const Cloud& cloud, const std::uint8_t* kept) {
  return kept == nullptr ? cloud.count : cloud.count - std::count(kept, kept + cloud.count, 0);
}

// The shortest text that reads back as the same double.
std::string exactly(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

void writeRecords(const Cloud& cloud, const std::uint8_t* kept, const Sink& sink) {
  // Neighbouring fields are copied together.
  std::vector<Field> runs;
  for (const Field& field : cloud.fields) {
    if (runs.empty() || runs.back().stride != field.stride ||
        runs.back().data + runs.back().count != field.data) {
      runs.push_back({"", kUint8, 0, field.data, field.stride});
    }
    runs.back().count += field.bytes();
  }
  std::string block;
  for (std::size_t i = 0; i < cloud.count; ++i) {
    if (kept != nullptr && kept[i] == 0) continue;
    for (const Field& run : runs) block.append(run.at(i), run.count);
    if (block.size() >= kBlockBytes) {
      sink(block);
      block.clear();
    }
  }
  sink(block);
}

bool holdsBytes(const Field* field, std::size_t count) {
  if (field == nullptr || field->count != 1) return false;
  for (std::size_t i = 0; field->type != kUint8 && i < count; ++i) {
    const double value = field->value(i);
    if (!(value >= 0 && value <= 255) || value != static_cast<int>(value)) return false;
  }
  return true;
}

// PCL wants a colour in one field, as the bytes blue, green, red and alpha.
void packColour(Cloud& cloud) {
  std::vector<Field> channels;
  for (const char* name : {"blue", "green", "red", "alpha"}) {
    if (!holdsBytes(cloud.field(name), cloud.count)) break;
    channels.push_back(*cloud.field(name));
  }
  if (channels.size() < 3 || cloud.field("rgb") != nullptr) return;
  char* packed = channels.size() == 4 ? cloud.addFields({"rgba"}, kUint32)
                                      : cloud.addFields({"rgb"}, kFloat32);
  for (std::size_t i = 0; i < cloud.count; ++i) {
    for (std::size_t k = 0; k < 4; ++k) {
      packed[4 * i + k] = static_cast<char>(k < channels.size() ? int(channels[k].value(i)) : 0);
    }
  }
  for (const Field& channel : channels) cloud.removeField(channel.name);
}

// PLY wants one number a property, and has its own names for normals and colours.
std::vector<Field> plyProperties(const std::vector<Field>& fields) {
  std::vector<Field> properties;
  for (const Field& field : fields) {
    const auto add = [&](const std::string& name, Type type, std::size_t offset) {
      properties.push_back({name, type, 1, field.data + offset, field.stride});
    };
    if ((field.name == "rgb" || field.name == "rgba") && field.bytes() == 4) {
      add("red", kUint8, 2);
      add("green", kUint8, 1);
      add("blue", kUint8, 0);
      if (field.name == "rgba") add("alpha", kUint8, 3);
    } else if (field.name == "normal_x" || field.name == "normal_y" || field.name == "normal_z") {
      add(join('n', field.name.back()), field.type, 0);
    } else {
      for (std::size_t k = 0; k < field.count; ++k) {
        add(field.count == 1 ? field.name : join(field.name, '_', k), field.type,
            k * field.type.size);
      }
    }
  }
  return properties;
}

std::string_view plyTypeOf(const Field& field) {
  for (const PlyType& type : kPlyTypes) {
    if (type.type == field.type) return type.name;
  }
  fail("PLY cannot hold the 64-bit integer field \"", field.name, "\": write a .pcd file");
}

template <typename Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

void writePcd(const Cloud& cloud, const std::uint8_t* kept, const Sink& sink) {
  Cloud packed = cloud;
  packColour(packed);
  std::string names = "FIELDS";
  std::string sizes = "SIZE";
  std::string kinds = "TYPE";
  std::string counts = "COUNT";
  for (const Field& field : packed.fields) {
    names += ' ' + field.name;
    sizes += join(' ', field.type.size);
    kinds += join(' ', field.type.kind);
    counts += join(' ', field.count);
  }
  std::string viewpoint = "VIEWPOINT";
  for (const double value : cloud.viewpoint) viewpoint += ' ' + exactly(value);
  for (const double value : cloud.orientation) viewpoint += ' ' + exactly(value);
  const std::size_t count = countKept(cloud, kept);
  const bool is_organized = kept == nullptr && cloud.width > 0;
  sink(join("# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\n", names, '\n', sizes, '\n',
            kinds, '\n', counts, "\nWIDTH ", is_organized ? cloud.width : count, "\nHEIGHT ",
            is_organized ? count / cloud.width : 1, '\n', viewpoint, "\nPOINTS ", count,
            "\nDATA binary\n"));
  writeRecords(packed, kept, sink);
}

void writePly(const Cloud& cloud, const std::uint8_t* kept, const Sink& sink) {
  Cloud flat;
  flat.count = cloud.count;
  flat.fields = plyProperties(cloud.fields);
  std::string header =
      join("ply\nformat binary_little_endian 1.0\nelement vertex ", countKept(cloud, kept), '\n');
  for (const Field& field : flat.fields) {
    header += join("property ", plyTypeOf(field), ' ', field.name, '\n');
  }
  std::string tail;
  if (kept == nullptr && !cloud.triangles.empty()) {
    header += join("element face ", cloud.triangles.size() / 3,
                   "\nproperty list uchar int vertex_indices\n");
    for (std::size_t i = 0; i < cloud.triangles.size(); ++i) {
      if (i % 3 == 0) tail += '\3';
      append(tail, cloud.triangles[i]);
    }
  }
  if (cloud.viewpoint != Point{}) {
    header += "element camera 1\n";
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // PCL reads the position only from floats.
      const double exact = cloud.viewpoint[axis];
      const bool is_float = std::abs(exact) <= FLT_MAX && static_cast<float>(exact) == exact;
      header += join("property ", is_float ? "float" : "double", " view_p", "xyz"[axis], '\n');
      is_float ? append(tail, static_cast<float>(exact)) : append(tail, exact);
    }
  }
  sink(header + "end_header\n");
  writeRecords(flat, kept, sink);
  sink(tail);
}

void writeCloud(const std::string& path, const Cloud& cloud, const std::uint8_t* kept) {
  blaming(path, [&] {
    const std::string extension = extensionOf(path);
    if (extension != ".pcd" && extension != ".ply") fail("the name must end in .pcd or .ply");
    OutputFile file(path);
    (extension == ".pcd" ? writePcd : writePly)(cloud, kept,
                                                [&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  });
}

}  // namespace spincue::io
