// Any bytes, through each reader that parses them itself, and back out through the writers.
#include <cstdlib>
#include <stdexcept>

#include "io/formats.h"

namespace {

using namespace spincue::io;

template <typename Read>
void tryReader(const Read& read) {
  Cloud cloud;
  try {
    cloud = read();
  } catch (const std::runtime_error& refusal) {
    if (std::string_view(refusal.what()).contains('\n')) std::abort();
    return;
  }
  std::string written;
  writePcd(cloud, nullptr, [&](std::string_view bytes) { written += bytes; });
  const Cloud again = readPcd({written, {}, {}});
  if (again.count != cloud.count) std::abort();
  for (std::size_t i = 0; i < cloud.count; ++i) {
    const Point point = pointAt(cloud.view(), i);
    if (isReturn(point) && point != pointAt(again.view(), i)) std::abort();
  }
  for (const std::uint32_t corner : cloud.triangles) {
    if (corner >= cloud.count) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Input input{{reinterpret_cast<const char*>(data), size}, {}, {}};
  tryReader([&] { return readTable(input, size % 2 == 0 ? ".pts" : ".csv"); });
  tryReader([&] { return readStl(input); });
  tryReader([&] { return readNpy(input, {{{1, 1, 0, 0}}, 1, {}, {}, {}}); });
  tryReader([&] { return readPcd(input); });
  tryReader([&] { return readPly(input); });
  return 0;
}
