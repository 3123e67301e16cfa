#include "io/image.h"

#include <limits>

#include "io/formats.h"

namespace spincue::io {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Cameras mark a pixel with no return by the largest or the lowest number of its type.
template <typename Number>
double sampleAt(const Image& image, std::size_t row, std::size_t column, std::size_t channel) {
  Number number{};
  const auto [down, across, deep] = image.strides;
  std::memcpy(&number, image.data + row * down + column * across + channel * deep, sizeof number);
  const bool is_return =
      number < std::numeric_limits<Number>::max() && number > std::numeric_limits<Number>::lowest();
  return is_return ? static_cast<double>(number) : kNan;
}

template <typename Number>
void backProject(const Image& image, const ReadOptions& options, Cloud& cloud) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): checkImage has seen to it
  const auto [fx, fy, cx, cy] = options.intrinsics.value();
  auto* point = reinterpret_cast<float*>(cloud.addFields({"x", "y", "z"}, kFloat32));
  for (std::size_t v = 0; v < image.height; ++v) {
    for (std::size_t u = 0; u < image.width; ++u, point += 3) {
      const double depth = sampleAt<Number>(image, v, u, 0);
      const double z = depth > 0 ? depth * options.depth_scale : kNan;
      point[0] = static_cast<float>((static_cast<double>(u) - cx) * z / fx);
      point[1] = static_cast<float>((static_cast<double>(v) - cy) * z / fy);
      point[2] = static_cast<float>(z);
    }
  }
}

template <typename Number>
void copyPoints(const Image& image, double scale, Cloud& cloud) {
  using Coordinate =
      std::conditional_t<std::is_same_v<Number, float> || sizeof(Number) <= 2, float, double>;
  auto* next =
      reinterpret_cast<Coordinate*>(cloud.addFields({"x", "y", "z"}, {'F', sizeof(Coordinate)}));
  for (std::size_t v = 0; v < image.height; ++v) {
    for (std::size_t u = 0; u < image.width; ++u) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        *next++ = static_cast<Coordinate>(scale * sampleAt<Number>(image, v, u, axis));
      }
    }
  }
}

}  // namespace

void checkImage(const Image& image, const ReadOptions& options) {
  checkClaim(image.height, "rows", 0, 0);
  checkClaim(image.width, "columns", 0, 0);
  checkClaim(image.height * image.width, "pixels", 0, 0);
  if (image.type.size < 2 || (image.channels > 1 && image.type.kind == 'U')) {
    fail("is a picture: a depth image has one channel of 16-bit or wider numbers, and an x, y, z ",
         "image has three of floats or signed integers");
  }
  if (image.type.kind == 'F' && image.type.size < 4) fail("holds half floats: save it as float32");
  if (image.channels != 1 && image.channels != 3) {
    fail("has ", image.channels, " channels, not one for depth or three for x, y and z");
  }
  if (image.channels == 1 && !options.intrinsics) {
    fail("a depth image, here of ", image.width, " x ", image.height,
         " pixels, needs --intrinsics fx,fy,cx,cy");
  }
}

Cloud cloudOfImage(const Image& image, const ReadOptions& options) {
  Cloud cloud;
  cloud.count = image.height * image.width;
  cloud.width = image.height > 1 && image.width > 1 ? image.width : 0;
  withType(image.type, [&](auto number) {
    if (image.channels == 1) return backProject<decltype(number)>(image, options, cloud);
    copyPoints<decltype(number)>(image, options.depth_scale, cloud);
  });
  cloud.prepare();
  return cloud;
}

}  // namespace spincue::io
