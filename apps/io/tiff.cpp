// A TIFF of depths, or of x, y and z, in any of libtiff's layouts and compressions.
#include <tiffio.h>

#include <algorithm>

#include "io/formats.h"
#include "io/image.h"
#include "io/text.h"

namespace spincue::io {
namespace {

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {
    const std::shared_ptr<TIFFOpenOptions> options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepMessage, nullptr);
    const auto size = [](thandle_t self) -> toff_t { return from(self).bytes_.size(); };
    tiff_.reset(TIFFClientOpenExt(
        "", "rm", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
  }

  TIFF* tiff() const { return tiff_.get(); }
  void check(bool is_sound) const {
    if (!is_sound) fail("not a whole TIFF file: ", printable(error_));
  }
  template <typename Value>
  std::size_t tag(std::uint32_t name) const {
    Value value{};
    TIFFGetFieldDefaulted(tiff(), name, &value);
    return value;
  }

 private:
  static Decoder& from(thandle_t self) { return *static_cast<Decoder*>(self); }

  static int keepMessage(TIFF* /*tiff*/, void* kept, const char* /*function*/, const char* format,
                         va_list values) {
    std::array<char, 200> text{};
    (void)std::vsnprintf(text.data(), text.size(), format, values);
    if (kept != nullptr) *static_cast<std::string*>(kept) = text.data();
    return 1;
  }

  static tmsize_t read(thandle_t self, void* into, tmsize_t size) {
    Decoder& decoder = from(self);
    const std::size_t start = std::min<std::size_t>(decoder.position_, decoder.bytes_.size());
    const std::size_t copied = decoder.bytes_.copy(static_cast<char*>(into), size, start);
    decoder.position_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t self, toff_t offset, int whence) {
    Decoder& decoder = from(self);
    if (whence == SEEK_CUR) offset += decoder.position_;
    if (whence == SEEK_END) offset += decoder.bytes_.size();
    return decoder.position_ = offset;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  std::string error_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

// Further pages may be further frames, or y and z. Only previews can be left out safely.
void checkIsOneImage(const Decoder& decoder) {
  while (TIFFLastDirectory(decoder.tiff()) == 0) {
    decoder.check(TIFFReadDirectory(decoder.tiff()) != 0);
    if ((decoder.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) {
      fail("holds several pages: save one image a file");
    }
  }
  decoder.check(TIFFSetDirectory(decoder.tiff(), 0) != 0);
}

Type typeOf(const Decoder& decoder) {
  const std::size_t bits = decoder.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const std::size_t format = decoder.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format < SAMPLEFORMAT_UINT || format > SAMPLEFORMAT_IEEEFP ||
      (bits > 8 && bits != 16 && bits != 32 && bits != 64)) {
    fail("its ", bits, "-bit samples are not plain numbers: save it as 16-bit or float32");
  }
  return {"UIF"[format - SAMPLEFORMAT_UINT], bits / 8};
}

// Fills `plane` with the rows of one channel, or of all if they are interleaved.
void decodePlane(const Decoder& decoder, const Image& image, std::uint16_t channel, char* plane) {
  TIFF* tiff = decoder.tiff();
  const auto [row_bytes, pixel_bytes, unused] = image.strides;
  if (TIFFIsTiled(tiff) == 0) {
    for (std::uint32_t v = 0; v < image.height; ++v) {
      decoder.check(TIFFReadScanline(tiff, plane + v * row_bytes, v, channel) > 0);
    }
    return;
  }
  const std::size_t width = decoder.tag<std::uint32_t>(TIFFTAG_TILEWIDTH);
  const std::size_t height = decoder.tag<std::uint32_t>(TIFFTAG_TILELENGTH);
  decoder.check(width > 0 && height > 0);
  checkClaim(width * height, "pixels in a tile", 0, 0);
  Cloud scratch;
  char* tile = scratch.allocate(width * height * pixel_bytes);
  for (std::size_t top = 0; top < image.height; top += height) {
    for (std::size_t left = 0; left < image.width; left += width) {
      decoder.check(TIFFReadTile(tiff, tile, left, top, 0, channel) > 0);
      for (std::size_t v = 0; v < std::min(height, image.height - top); ++v) {
        std::memcpy(plane + (top + v) * row_bytes + left * pixel_bytes,
                    tile + v * width * pixel_bytes,
                    std::min(width, image.width - left) * pixel_bytes);
      }
    }
  }
}

}  // namespace

Cloud readTiff(const Input& input, const ReadOptions& options) {
  const Decoder decoder(input.bytes);
  checkIsOneImage(decoder);
  Image image{decoder.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
              decoder.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
              decoder.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL), typeOf(decoder)};
  checkImage(image, options);
  if (decoder.tag<std::uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT) {
    fail("is stored turned or mirrored: save it with its first pixel at the top left");
  }
  if (decoder.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_RGB ||
      decoder.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    fail("is a picture in a colour space, or a volume, not a depth image");
  }
  const bool is_planar = decoder.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const std::size_t planes = is_planar ? image.channels : 1;
  const std::size_t pixel_bytes = image.type.size * image.channels / planes;
  const std::size_t plane_bytes = image.height * image.width * pixel_bytes;
  image.strides = {image.width * pixel_bytes, pixel_bytes,
                   is_planar ? plane_bytes : image.type.size};
  Cloud scratch;
  char* samples = scratch.allocate(planes * plane_bytes);
  for (std::size_t plane = 0; plane < planes; ++plane) {
    decodePlane(decoder, image, plane, samples + plane * plane_bytes);
  }
  image.data = samples;
  return cloudOfImage(image, options);
}

}  // namespace spincue::io
