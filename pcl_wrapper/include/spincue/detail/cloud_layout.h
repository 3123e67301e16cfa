// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/PCLPointCloud2.h>
#include <pcl/common/io.h>
#include <pcl/point_cloud.h>
#include <spincue/status.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace spincue {
namespace detail {

/** Calls `visit` with a zero of the C++ type that a PCLPointField's datatype names. */
template <typename Visit>
void withFieldType(const pcl::PCLPointField& field, const Visit& visit) {
  switch (field.datatype) {  // clang-format off
    case pcl::PCLPointField::FLOAT32: return visit(float{});
    case pcl::PCLPointField::FLOAT64: return visit(double{});
    case pcl::PCLPointField::INT8:    return visit(std::int8_t{});
    case pcl::PCLPointField::UINT8:   return visit(std::uint8_t{});
    case pcl::PCLPointField::INT16:   return visit(std::int16_t{});
    case pcl::PCLPointField::UINT16:  return visit(std::uint16_t{});
    case pcl::PCLPointField::INT32:   return visit(std::int32_t{});
    case pcl::PCLPointField::UINT32:  return visit(std::uint32_t{});
    case pcl::PCLPointField::INT64:   return visit(std::int64_t{});
    case pcl::PCLPointField::UINT64:  return visit(std::uint64_t{});
    default: throw Error(SPINCUE_INVALID_ARGUMENT, "field " + field.name + " is not a number");
  }  // clang-format on
}

/** Three fields that make a vector. */
struct Triple {
  Triple(const std::vector<pcl::PCLPointField>& all, const std::string& prefix) {
    for (const char* axis : {"x", "y", "z"}) {
      const auto found = std::find_if(all.begin(), all.end(), [&](const pcl::PCLPointField& field) {
        return field.name == prefix + axis;
      });
      if (found != all.end()) fields.push_back(*found);
    }
  }

  bool present() const { return fields.size() == 3; }

  std::vector<pcl::PCLPointField> fields;
};

/** Where the coordinates and normals of a typed cloud or a blob lie in memory. */
struct CloudLayout {
  template <typename PointT>
  explicit CloudLayout(const pcl::PointCloud<PointT>& cloud)
      : xyz(pcl::getFields<PointT>(), ""),
        normal(pcl::getFields<PointT>(), "normal_"),
        data(reinterpret_cast<const std::uint8_t*>(cloud.points.data())),
        width(cloud.width),
        height(cloud.height),
        point_step(sizeof(PointT)) {
    // Code that fills `points` directly leaves width and height stale.
    if (size() != cloud.size()) {
      width = cloud.size();
      height = 1;
    }
    row_step = width * point_step;
  }

  explicit CloudLayout(const pcl::PCLPointCloud2& cloud)
      : xyz(cloud.fields, ""),
        normal(cloud.fields, "normal_"),
        data(cloud.data.data()),
        width(cloud.width),
        height(cloud.height),
        point_step(cloud.point_step),
        // Drivers often leave row_step at 0.
        row_step(height > 1 && cloud.row_step != 0 ? cloud.row_step : width * point_step),
        swapped((cloud.is_bigendian != 0) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) {
    if (size() == 0) return;
    const std::size_t row = width * point_step;
    if (row_step < row || cloud.data.size() < row ||
        (height - 1) * row_step > cloud.data.size() - row) {
      throw Error(SPINCUE_INVALID_ARGUMENT,
                  "the cloud's data does not match its width, height, point_step and row_step");
    }
    checkInsidePoint(xyz);
    checkInsidePoint(normal);
  }

  std::size_t size() const { return width * height; }

  std::size_t offsetOf(std::size_t point) const {
    return point / width * row_step + point % width * point_step;
  }

  /** Whether a pointer and point_step reach the triple as three consecutive Scalars. */
  template <typename Scalar>
  bool isStrided(const Triple& triple) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (triple.fields[axis].datatype != pcl::traits::asEnum<Scalar>::value ||
          triple.fields[axis].offset != triple.fields[0].offset + axis * sizeof(Scalar)) {
        return false;
      }
    }
    return !swapped && row_step == width * point_step;
  }

  double read(std::size_t point, const pcl::PCLPointField& field) const {
    double result = 0;
    withFieldType(field, [&](auto value) {
      copyBytes(data + offsetOf(point) + field.offset, sizeof value, &value);
      result = static_cast<double>(value);
    });
    return result;
  }

  /** A packed copy of the triple, for the indexed points or for all. */
  template <typename Scalar>
  std::vector<Scalar> gather(const Triple& triple, const pcl::Indices* indices) const {
    const std::size_t count = indices ? indices->size() : size();
    std::vector<Scalar> packed;
    packed.reserve(3 * count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t point = indices ? static_cast<std::size_t>((*indices)[i]) : i;
      for (const auto& field : triple.fields) {
        packed.push_back(static_cast<Scalar>(read(point, field)));
      }
    }
    return packed;
  }

  /** Copies one value between the cloud's byte order and this machine's. */
  void copyBytes(const void* from, std::size_t count, void* to) const {
    auto* bytes = static_cast<std::uint8_t*>(std::memcpy(to, from, count));
    if (swapped) std::reverse(bytes, bytes + count);
  }

  Triple xyz, normal;
  const std::uint8_t* data;
  std::size_t width, height, point_step, row_step = 0;
  bool swapped = false;

 private:
  void checkInsidePoint(const Triple& triple) const {
    for (const auto& field : triple.fields) {
      withFieldType(field, [&](auto value) {
        if (field.offset + sizeof value > point_step) {
          throw Error(SPINCUE_INVALID_ARGUMENT, "field " + field.name + " ends past point_step");
        }
      });
    }
  }
};

}  // namespace detail
}  // namespace spincue
