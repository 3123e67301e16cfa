// One reader or writer for each format. Callers outside this folder use read.h and write.h.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cloud.h"
#include "io/file.h"

namespace spincue::io {

Cloud readPcd(const Input& input);
Cloud readPly(const Input& input);
Cloud readObj(const Input& input);
Cloud readStl(const Input& input, const std::string& path);
Cloud readVtk(const Input& input, const std::string& path);
// XYZ, CSV and PTS. `is_pts` names the unnamed columns as that format does.
Cloud readTable(const Input& input, bool is_pts);
// `intrinsics` is fx, fy, cx, cy.
Cloud readDepthPng(const Input& input, const std::array<double, 4>& intrinsics, double depth_scale);

// Refuses a header's count before anything is allocated for it.
void checkClaim(std::size_t count, const char* things, std::size_t least_bytes_each,
                std::size_t bytes_left);

// Faces with any number of corners, in the order of their `sizes`.
struct Polygons {
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> corners;

  // A negative index becomes one that is out of any cloud's range.
  void addCorner(std::int64_t index) {
    corners.push_back(index < 0 ? UINT32_MAX : static_cast<std::uint32_t>(index));
  }
};
// Checks the indices, and gives a prepared cloud the faces as triangles.
void addPolygons(const Polygons& polygons, Cloud& cloud);

using Sink = std::function<void(std::string_view bytes)>;
// `kept` is null, or has a 0 or 1 for each point.
void writePcd(const Cloud& cloud, const std::uint8_t* kept, const Sink& sink);
void writePly(const Cloud& cloud, const std::uint8_t* kept, const Sink& sink);

// PLY's names for a type; the first is the original one.
struct PlyType {
  std::string_view name, sized_name;
  Type type;
};
inline constexpr std::array<PlyType, 8> kPlyTypes{{{"char", "int8", {'I', 1}},
                                                   {"uchar", "uint8", {'U', 1}},
                                                   {"short", "int16", {'I', 2}},
                                                   {"ushort", "uint16", {'U', 2}},
                                                   {"int", "int32", {'I', 4}},
                                                   {"uint", "uint32", {'U', 4}},
                                                   {"float", "float32", {'F', 4}},
                                                   {"double", "float64", {'F', 8}}}};

}  // namespace spincue::io
