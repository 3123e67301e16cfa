// Depth images and x, y, z images, in each layout that PNG, TIFF and .npy allow.
#include <png.h>
#include <tiffio.h>

#include <cfloat>

#include "reading.h"

namespace spincue::test {
namespace {

using Images = InFolder;

// Neither is a whole number of tiles.
constexpr int kWidth = 20;
constexpr int kHeight = 18;

io::ReadOptions camera() {
  io::ReadOptions options;
  options.intrinsics = {{100, 50, 3, 2}};
  options.depth_scale = 0.5;
  return options;
}

double sample(int row, int column, int channel) { return 1000 + 40 * row + column - 900 * channel; }

void expectImage(const io::Cloud& cloud, int channels) {
  EXPECT_EQ(cloud.width, kWidth);
  const Rows rows = rowsIn(cloud);
  ASSERT_EQ(rows.size(), kWidth * kHeight);
  for (int v = 0; v < kHeight; ++v) {
    for (int u = 0; u < kWidth; ++u) {
      const double first = sample(v, u, 0) / 2;
      const Eigen::Vector3d truth =
          channels == 1 ? Eigen::Vector3d((u - 3) * first / 100, (v - 2) * first / 50, first)
                        : Eigen::Vector3d(first, sample(v, u, 1) / 2, sample(v, u, 2) / 2);
      ASSERT_LT((Eigen::Vector3d(rows[v * kWidth + u].data()) - truth).norm(), 1e-4);
    }
  }
}

struct TiffLayout {
  int channels = 1;
  const char* mode = "wl";
  int compression = COMPRESSION_NONE;
  bool is_planar = false;
  bool is_tiled = false;
  int pages = 1;
};

template <typename Number>
void writePlane(TIFF* tiff, const TiffLayout& layout, int plane) {
  const int across = layout.is_tiled ? 16 : kWidth;
  const int down = layout.is_tiled ? 16 : 1;
  const int channels = layout.is_planar ? 1 : layout.channels;
  for (int top = 0; top < kHeight; top += down) {
    for (int left = 0; left < kWidth; left += across) {
      std::vector<Number> block(static_cast<std::size_t>(across) * down * channels);
      for (int i = 0; i < static_cast<int>(block.size()); ++i) {
        block[i] = static_cast<Number>(sample(top + i / channels / across,
                                              left + i / channels % across, plane + i % channels));
      }
      ASSERT_GT(layout.is_tiled ? TIFFWriteTile(tiff, block.data(), left, top, 0, plane)
                                : TIFFWriteScanline(tiff, block.data(), top, plane),
                0);
    }
  }
}

template <typename Number>
std::string tiffOf(const TiffLayout& layout) {
  TIFF* tiff = TIFFOpen("written", layout.mode);
  for (int page = 0; page < layout.pages; ++page) {
    for (const auto& [tag, value] :
         {std::pair{TIFFTAG_IMAGEWIDTH, kWidth},
          {TIFFTAG_IMAGELENGTH, kHeight},
          {TIFFTAG_SAMPLESPERPIXEL, layout.channels},
          {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Number)},
          {TIFFTAG_SAMPLEFORMAT, 1 + std::is_signed_v<Number> + std::is_floating_point_v<Number>},
          {TIFFTAG_PHOTOMETRIC, layout.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
          {TIFFTAG_PLANARCONFIG, layout.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
          {TIFFTAG_COMPRESSION, layout.compression},
          {layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}}) {
      TIFFSetField(tiff, tag, value);
    }
    if (layout.is_tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    for (int plane = 0; plane < (layout.is_planar ? layout.channels : 1); ++plane) {
      writePlane<Number>(tiff, layout, plane);
    }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return contents("written");
}

std::string npyOf(const std::string& descr, const std::string& shape, const std::string& numbers,
                  bool is_fortran = false) {
  const std::string header = "{'descr': " + descr +
                             ", 'fortran_order': " + (is_fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }  \n";
  return std::string("\x93NUMPY\1\0", 8) +
         bytesOf<std::uint16_t>({static_cast<std::uint16_t>(header.size())}) + header + numbers;
}

// `order` lists the row (0), the column (1) and the channel (2), from the slowest to the fastest.
template <typename Number>
std::string samplesOf(int channels, std::array<int, 3> order = {0, 1, 2}) {
  const std::array<int, 3> sizes{kHeight, kWidth, channels};
  std::vector<Number> numbers;
  for (int i = 0; i < kHeight * kWidth * channels; ++i) {
    std::array<int, 3> at{};
    for (int k = 2, rest = i; k >= 0; rest /= sizes[order[k--]]) {
      at[order[k]] = rest % sizes[order[k]];
    }
    numbers.push_back(static_cast<Number>(sample(at[0], at[1], at[2])));
  }
  return bytesOf(numbers);
}

TEST_F(Images, TiffInEveryLayout) {
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
      for (int form = 0; form < 8; ++form) {
        const TiffLayout layout{form < 4 ? 1 : 3, mode, compression, form % 2 == 1, form % 4 > 1};
        SCOPED_TRACE(io::join(mode, ' ', compression, ' ', form));
        expectImage(read("a.tif", tiffOf<float>(layout), camera()), layout.channels);
        expectImage(read("a.tif", tiffOf<double>(layout), camera()), layout.channels);
        expectImage(read("a.TIFF", tiffOf<std::int16_t>(layout), camera()), layout.channels);
      }
    }
  }
  expectImage(read("a.tif", tiffOf<std::uint16_t>({}), camera()), 1);
  EXPECT_EQ(read("a.tif", tiffOf<float>({3})).count, kWidth * kHeight) << "with no intrinsics";
}

TEST_F(Images, NpyInEveryLayout) {
  const auto expect = [](const std::string& bytes, int channels) {
    SCOPED_TRACE(bytes.substr(10, 70));
    expectImage(read("a.npy", bytes, camera()), channels);
  };
  expect(npyOf("'<f4'", "(18, 20)", samplesOf<float>(1)), 1);
  expect(npyOf("'<u2'", "(18, 20, 1)", samplesOf<std::uint16_t>(1)), 1);
  expect(npyOf("'<i8'", "(18, 20)", samplesOf<std::int64_t>(1, {2, 1, 0}), true), 1);
  expect(npyOf("'<f8'", "(18, 20, 3)", samplesOf<double>(3)), 3);
  expect(npyOf("'<f4'", "(18, 20, 3)", samplesOf<float>(3, {2, 1, 0}), true), 3);
  expect(npyOf("'<f4'", "(3, 18, 20)", samplesOf<float>(3, {2, 0, 1})), 3);
  const io::Cloud list = read("a.npy", npyOf("'>i2'", "(2, 3)", {"\0\1\0\2\0\3\1\0\0\5\0\6", 12}));
  EXPECT_EQ(rowsIn(list), (Rows{{1, 2, 3}, {256, 5, 6}}));
  EXPECT_EQ(list.width, 0U);
}

TEST_F(Images, EveryMarkOfNoReturn) {
  const auto returns = [](const io::Cloud& cloud) {
    const Rows rows = rowsIn(cloud);
    return std::ranges::count_if(rows, io::isReturn);
  };
  const std::vector<std::uint16_t> steps{0, 65535, 65534, 1};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = 2;
  image.format = PNG_FORMAT_LINEAR_Y;
  ASSERT_TRUE(png_image_write_to_file(&image, "a.png", 0, steps.data(), 0, nullptr));
  EXPECT_EQ(returns(io::readCloud("a.png", camera())), 2);
  const std::string floats = bytesOf<float>({0, -9999, NAN, INFINITY, FLT_MAX, 1, 65535, 2});
  EXPECT_EQ(returns(read("a.npy", npyOf("'<f4'", "(2, 4)", floats), camera())), 3);
}

TEST_F(Images, WhatCannotBeACloudIsRefused) {
  const std::string depth = tiffOf<float>({});
  expectUnread("a.tif", depth, "--intrinsics");
  expectUnread("a.tif", depth.substr(0, depth.size() / 2), "not a whole TIFF", camera());
  expectUnread("a.tif", tiffOf<std::uint16_t>({3}), "is a picture", camera());
  expectUnread("a.tif", tiffOf<float>({1, "w", COMPRESSION_NONE, false, false, 3}), "pages",
               camera());
  const std::string floats = samplesOf<float>(1);
  for (const auto& [bytes, cause] : {std::pair{npyOf("'<f4'", "(18, 21)", floats), "truncated"},
                                     {npyOf("'<f4'", "(18, 19)", floats), "72 bytes more"},
                                     {npyOf("'<f4'", "(4000000000, 4000000000)", floats), "claims"},
                                     {npyOf("'<f4'", "(360,)", floats), "shape"},
                                     {npyOf("'<f4'", "(18, 5, 4)", floats), "4 channels"},
                                     {npyOf("'|u1'", "(18, 80)", floats), "is a picture"},
                                     {npyOf("'|O'", "(18, 20)", floats), "objects"},
                                     {npyOf("[('x', '<f4')]", "(18, 20)", floats), "records"}}) {
    expectUnread("a.npy", bytes, cause, camera());
  }
}

}  // namespace
}  // namespace spincue::test
