// A cloud or mesh with any fields, held once and passed to the core by stride.
#pragma once

#include <spincue/spincue.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/point.h"

namespace spincue::io {

// A number's type as PCD spells it: 'I' signed, 'U' unsigned or 'F' floating, and its bytes.
struct Type {
  char kind = 'F';
  std::size_t size = 4;
  bool operator==(const Type& other) const { return kind == other.kind && size == other.size; }
  bool operator!=(const Type& other) const { return !(*this == other); }
};

inline constexpr Type kUint8{'U', 1};
inline constexpr Type kUint32{'U', 4};
inline constexpr Type kFloat32{'F', 4};
inline constexpr Type kFloat64{'F', 8};

// Calls `visit` with a zero of the C++ type that `type` names.
template <typename Visit>
auto withType(Type type, const Visit& visit) {
  if (type.kind == 'F') return type.size == 4 ? visit(float{}) : visit(double{});
  const bool is_signed = type.kind == 'I';
  if (type.size == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (type.size == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  if (type.size == 4) return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
}

inline double loadNumber(const char* bytes, Type type) {
  return withType(type, [&](auto number) {
    std::memcpy(&number, bytes, sizeof number);
    return static_cast<double>(number);
  });
}

// `count` consecutive numbers for each point, in the machine's byte order.
struct Field {
  std::string name;
  Type type;
  std::size_t count = 1;
  const char* data = nullptr;
  std::size_t stride = 0;

  std::size_t bytes() const { return type.size * count; }
  const char* at(std::size_t point) const { return data + point * stride; }
  double value(std::size_t point) const { return loadNumber(at(point), type); }
};

inline bool isAttribute(std::string_view field) {
  return field != "x" && field != "y" && field != "z";
}

// Copies are cheap and share the fields' memory. Fields bear PCL's names (normal_x, rgb).
struct Cloud {
  std::size_t count = 0;
  std::size_t width = 0;  // points per row of an organized cloud, else 0
  Point viewpoint{};
  std::array<double, 4> orientation{1, 0, 0, 0};  // the sensor's, as w, x, y, z
  std::vector<Field> fields;
  std::vector<std::uint32_t> triangles;              // three point indices each
  std::vector<std::shared_ptr<const void>> storage;  // keeps the fields' memory alive

  // Null if there is no such field.
  const Field* field(std::string_view name) const;
  void removeField(std::string_view name);

  // Uninitialised memory that lives as long as the cloud.
  char* allocate(std::size_t bytes);
  // Adds fields, or replaces those of the same names, and returns their interleaved memory.
  char* addFields(const std::vector<std::string>& names, Type type);
  // The same, filled with `values` converted to `type`.
  template <typename Number>
  void addFields(const std::vector<std::string>& names, Type type, const Number* values) {
    char* memory = addFields(names, type);
    withType(type, [&](auto number) {
      for (std::size_t i = 0; i < count * names.size(); ++i) {
        number = static_cast<decltype(number)>(values[i]);
        std::memcpy(memory + i * sizeof number, &number, sizeof number);
      }
    });
  }

  // Lays out x, y, z and the normals as the core wants them, copying only if they are not yet.
  // Clouds from readCloud are prepared already.
  void prepare();
  // The core's view of a prepared cloud.
  spincue_cloud view() const;

 private:
  spincue_cloud view_{};
};

// Bytes in a record that holds the fields one after the other.
std::size_t recordSize(const std::vector<Field>& fields);
// Points the fields at such records.
void layOutRecords(std::vector<Field>& fields, const char* records);

}  // namespace spincue::io
