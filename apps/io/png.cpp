// A 16-bit depth image as an organized cloud. libpng's simplified calls would apply gamma to it.
#include <png.h>

#include <csetjmp>

#include "io/formats.h"
#include "io/image.h"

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

Cloud readPng(const Input& input, const ReadOptions& options) {
  Decoder decoder(input.bytes);
  decoder.run([&] { png_read_info(decoder.png, decoder.info); });
  if (png_get_bit_depth(decoder.png, decoder.info) != 16 ||
      png_get_color_type(decoder.png, decoder.info) != PNG_COLOR_TYPE_GRAY) {
    fail("is a picture, not a depth image: those are 16-bit greyscale");
  }
  Image image{png_get_image_height(decoder.png, decoder.info),
              png_get_image_width(decoder.png, decoder.info), 1, Type{'U', 2}};
  checkImage(image, options);
  image.strides = {2 * image.width, 2, 0};
  const std::size_t bytes = image.height * image.strides[0];
  if (bytes > kBestDeflateRatio * input.bytes.size()) {
    fail("truncated: too short for its ", image.width, " x ", image.height, " pixels");
  }
  Cloud scratch;
  char* steps = scratch.allocate(bytes);
  std::vector<png_bytep> rows(image.height);
  for (std::size_t v = 0; v < image.height; ++v) {
    rows[v] = reinterpret_cast<png_bytep>(steps + v * image.strides[0]);
  }
  png_set_swap(decoder.png);
  decoder.run([&] { png_read_image(decoder.png, rows.data()); });
  image.data = steps;
  return cloudOfImage(image, options);
}

}  // namespace spincue::io
