// A 16-bit depth image as an organized cloud. libpng's simplified calls would apply gamma to it.
#include <png.h>

#include <csetjmp>
#include <limits>

#include "io/error.h"
#include "io/formats.h"

namespace spincue::io {
namespace {

constexpr std::size_t kBestDeflateRatio = 1032;

struct Decoder {
  explicit Decoder(std::string_view bytes) : rest(bytes) {
    const auto on_error = [](png_structp from, png_const_charp message) {
      static_cast<Decoder*>(png_get_error_ptr(from))->error = message;
      png_longjmp(from, 1);
    };
    png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                 [](png_structp /*from*/, png_const_charp /*warning*/) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, &rest, [](png_structp from, png_bytep into, std::size_t size) {
      auto& left = *static_cast<std::string_view*>(png_get_io_ptr(from));
      if (left.size() < size) png_error(from, "it ends early");
      std::memcpy(into, left.data(), size);
      left.remove_prefix(size);
    });
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

  // libpng reports errors by longjmp, so `step` must own nothing.
  template <typename Step>
  void run(const Step& step) {
    if (setjmp(png_jmpbuf(png)) != 0) fail("not a whole PNG file: ", error);
    step();
  }

  std::string_view rest;
  std::string error;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

}  // namespace

Cloud readDepthPng(const Input& input, const std::array<double, 4>& intrinsics,
                   double depth_scale) {
  Decoder decoder(input.bytes);
  decoder.run([&] { png_read_info(decoder.png, decoder.info); });
  if (png_get_bit_depth(decoder.png, decoder.info) != 16 ||
      png_get_color_type(decoder.png, decoder.info) != PNG_COLOR_TYPE_GRAY) {
    fail("is a picture, not a depth image: those are 16-bit greyscale");
  }
  Cloud cloud;
  cloud.width = png_get_image_width(decoder.png, decoder.info);
  const std::size_t height = png_get_image_height(decoder.png, decoder.info);
  cloud.count = cloud.width * height;
  checkClaim(cloud.count, "pixels", 0, 0);
  if (2 * cloud.count > kBestDeflateRatio * input.bytes.size()) {
    fail("truncated: too short for its ", cloud.width, " x ", height, " pixels");
  }
  Cloud scratch;
  auto* steps = reinterpret_cast<png_bytep>(scratch.allocate(2 * cloud.count));
  std::vector<png_bytep> rows(height);
  for (std::size_t v = 0; v < height; ++v) rows[v] = steps + 2 * v * cloud.width;
  decoder.run([&] { png_read_image(decoder.png, rows.data()); });

  const auto [fx, fy, cx, cy] = intrinsics;
  auto* point = reinterpret_cast<float*>(cloud.addFields({"x", "y", "z"}, kFloat32));
  for (std::size_t v = 0; v < height; ++v) {
    for (std::size_t u = 0; u < cloud.width; ++u, point += 3) {
      const int step = rows[v][2 * u] * 256 + rows[v][2 * u + 1];
      const double z = step == 0 ? std::numeric_limits<double>::quiet_NaN() : step * depth_scale;
      point[0] = static_cast<float>((static_cast<double>(u) - cx) * z / fx);
      point[1] = static_cast<float>((static_cast<double>(v) - cy) * z / fy);
      point[2] = static_cast<float>(z);
    }
  }
  cloud.prepare();
  return cloud;
}

}  // namespace spincue::io
