// One reader or writer for each format. Callers outside this folder use read.h and write.h.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cloud.h"
#include "io/file.h"
#include "io/read.h"

namespace spincue::io {

Cloud readPcd(const Input& input);
Cloud readPly(const Input& input);
Cloud readObj(const Input& input);
Cloud readStl(const Input& input);
// Rows of text. The extension may say what unnamed columns hold.
Cloud readTable(const Input& input, std::string_view extension, const Columns& columns = {});
Cloud readPng(const Input& input, const ReadOptions& options);
Cloud readTiff(const Input& input, const ReadOptions& options);
Cloud readNpy(const Input& input, const ReadOptions& options);

// Refuses a header's count before anything is allocated for it.
void checkClaim(std::size_t count, const char* things, std::size_t least_bytes_each,
                std::size_t bytes_left);
// Refuses what is left after the data that a header names, unless it is padding. Such a header
// leaves out a field or some points, so what was read is wrong.
void checkNothingFollows(std::string_view rest);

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

// Makes a mesh of loose triangles, by joining the corners that coincide.
class MeshWelder {
 public:
  void add(const std::array<Point, 3>& triangle);
  Cloud finish(Type coordinates);

 private:
  std::uint32_t& slotOf(const Point& corner);

  std::vector<Point> vertices_;
  std::vector<std::uint32_t> triangles_;
  std::vector<std::uint32_t> slots_;  // a hash table of 1 + a vertex's index, or 0
};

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
