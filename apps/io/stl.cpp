// STL. VTK's reader, which PCL wraps, rounds text to floats and refuses names outside ASCII.
#include <algorithm>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

constexpr std::size_t kHeaderBytes = 84;  // a title, then the triangle count
constexpr std::size_t kTriangleBytes = 50;

Cloud readBinary(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) fail("truncated: shorter than an STL header");
  const auto count = static_cast<std::size_t>(loadNumber(&bytes[kHeaderBytes - 4], kUint32));
  bytes.remove_prefix(kHeaderBytes);
  checkClaim(count, "triangles", kTriangleBytes, bytes.size());
  // Some programs that stream their triangles leave the count at 0.
  if (count != bytes.size() / kTriangleBytes &&
      (count != 0 || bytes.size() % kTriangleBytes != 0)) {
    fail("is not an STL file: its size does not match its count of ", count, " triangles");
  }
  MeshWelder mesh;
  for (; bytes.size() >= kTriangleBytes; bytes.remove_prefix(kTriangleBytes)) {
    std::array<std::array<float, 3>, 4> facet{};  // the normal comes first
    std::memcpy(facet.data(), bytes.data(), sizeof facet);
    const auto corner = [&](int i) { return Point{facet[i][0], facet[i][1], facet[i][2]}; };
    mesh.add({corner(1), corner(2), corner(3)});
  }
  return mesh.finish(kFloat32);
}

Cloud readText(const Input& input) {
  MeshWelder mesh;
  std::array<Point, 3> triangle{};
  std::size_t corners = 0;
  bool fits_float = true;
  bool is_within_solid = false;
  const Words framing{"facet", "outer", "endfacet", "color"};
  for (Lines lines(input); lines.next();) {
    const Words& words = lines.words();
    const std::string keyword = lowerCase(words[0]);
    if (!is_within_solid) {
      if (!keyword.starts_with("solid")) lines.fail("is not an STL file: \"solid\" is missing");
      is_within_solid = true;
    } else if (keyword == "vertex" && words.size() == 4 && corners < 3) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        triangle[corners][axis] = lines.number(words[axis + 1]);
        fits_float = fits_float && fitsFloat(triangle[corners][axis], words[axis + 1]);
      }
      ++corners;
    } else if (keyword == "endloop" && corners == 3) {
      mesh.add(triangle);
      corners = 0;
    } else if (keyword.starts_with("endsolid") && corners == 0) {
      is_within_solid = false;
    } else if (!std::ranges::contains(framing, keyword)) {
      lines.fail(quote(trim(lines.line())), " does not belong here in an STL file");
    }
  }
  if (is_within_solid) fail("truncated: it ends before \"endsolid\"");
  return mesh.finish(fits_float ? kFloat32 : kFloat64);
}

}  // namespace

Cloud readStl(const Input& input) {
  // Binary files often start with "solid" too, but text never holds a zero byte.
  const std::string_view start = input.bytes.substr(0, kHeaderBytes + kTriangleBytes);
  return !start.contains('\0') ? readText(input) : readBinary(input.bytes);
}

}  // namespace spincue::io
