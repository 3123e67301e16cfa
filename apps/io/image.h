// A camera's image of depths, or of x, y and z, as an organized cloud.
#pragma once

#include "io/read.h"

namespace spincue::io {

// A view of numbers in the machine's byte order.
struct Image {
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;
  Type type;
  const char* data = nullptr;
  std::array<std::size_t, 3> strides{};  // bytes to the next row, column and channel
};

// Refuses what cannot become a cloud. It needs no data yet, so a reader calls it before decoding.
void checkImage(const Image& image, const ReadOptions& options);
Cloud cloudOfImage(const Image& image, const ReadOptions& options);

}  // namespace spincue::io
