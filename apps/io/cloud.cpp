#include "io/cloud.h"

#include <algorithm>

#include "io/text.h"

namespace spincue::io {
namespace {

using Triple = std::array<const Field*, 3>;

bool isComplete(const Triple& triple) {
  return std::ranges::all_of(
      triple, [](const Field* field) { return field != nullptr && field->count == 1; });
}

bool isConsecutive(const Triple& triple, Type type) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Field& field = *triple[axis];
    if (field.type != type || field.stride != triple[0]->stride ||
        field.data != triple[0]->data + axis * type.size) {
      return false;
    }
  }
  return true;
}

// The three fields as consecutive numbers, and the stride between points.
template <typename Number>
std::pair<const char*, std::size_t> consecutive(Cloud& cloud, const Triple& triple) {
  if (isConsecutive(triple, {'F', sizeof(Number)})) return {triple[0]->data, triple[0]->stride};
  char* copy = cloud.allocate(cloud.count * 3 * sizeof(Number));
  for (std::size_t i = 0; i < cloud.count; ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto number = static_cast<Number>(triple[axis]->value(i));
      std::memcpy(copy + (3 * i + axis) * sizeof number, &number, sizeof number);
    }
  }
  return {copy, 3 * sizeof(Number)};
}

}  // namespace

const Field* Cloud::field(std::string_view name) const {
  const auto found =
      std::ranges::find_if(fields, [&](const Field& field) { return field.name == name; });
  return found == fields.end() ? nullptr : &*found;
}

void Cloud::removeField(std::string_view name) {
  std::erase_if(fields, [&](const Field& field) { return field.name == name; });
}

char* Cloud::allocate(std::size_t bytes) {
  void* memory = ::operator new(bytes);
  storage.emplace_back(memory, [](void* unused) { ::operator delete(unused); });
  return static_cast<char*>(memory);
}

char* Cloud::addFields(const std::vector<std::string>& names, Type type) {
  const std::size_t stride = names.size() * type.size;
  char* memory = allocate(std::max<std::size_t>(count, 1) * stride);
  for (std::size_t i = 0; i < names.size(); ++i) {
    removeField(names[i]);
    fields.push_back({names[i], type, 1, memory + i * type.size, stride});
  }
  return memory;
}

void Cloud::prepare() {
  const Triple position{field("x"), field("y"), field("z")};
  if (!isComplete(position)) {
    std::string names;
    for (const Field& other : fields) names += ' ' + quote(other.name);
    fail("has no x, y and z fields", names.empty() ? "" : ", only", names);
  }
  const bool fits_float = std::ranges::all_of(
      position, [](const Field* axis) { return axis->type == kFloat32 || axis->type.size <= 2; });
  view_ = {};
  view_.scalar = fits_float ? SPINCUE_FLOAT32 : SPINCUE_FLOAT64;
  std::tie(view_.points, view_.stride) =
      fits_float ? consecutive<float>(*this, position) : consecutive<double>(*this, position);
  const Triple normal{field("normal_x"), field("normal_y"), field("normal_z")};
  if (isComplete(normal)) {
    std::tie(view_.normals, view_.normal_stride) = consecutive<float>(*this, normal);
  }
}

spincue_cloud Cloud::view() const {
  spincue_cloud view = view_;
  view.count = count;
  view.width = width;
  std::ranges::copy(viewpoint, view.viewpoint);
  return view;
}

std::size_t recordSize(const std::vector<Field>& fields) {
  std::size_t size = 0;
  for (const Field& field : fields) size += field.bytes();
  return size;
}

void layOutRecords(std::vector<Field>& fields, const char* records) {
  const std::size_t stride = recordSize(fields);
  for (Field& field : fields) {
    field.data = records;
    field.stride = stride;
    records += field.bytes();
  }
}

}  // namespace spincue::io
