#include "io/read.h"

#include <algorithm>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// A reader that skips titles would otherwise take another format's text for points.
void checkLabel(const Input& input, const std::string& extension) {
  const std::string_view start = Lines(input).rest();
  for (const auto& [magic, label] : {std::pair{"ply\n", ".ply"},
                                     {"ply\r", ".ply"},
                                     {"# .PCD", ".pcd"},
                                     {"VERSION 0.7\nFIELDS", ".pcd"},
                                     {"# vtk DataFile", ".vtk"},
                                     {"\x89PNG", ".png"}}) {
    if (startsWith(start, magic) && extension != label) {
      fail("mislabelled: its contents are those of a ", label, " file");
    }
  }
  if (startsWith(start, "solid") && start.substr(0, 200).find("facet") != std::string_view::npos &&
      extension != ".stl") {
    fail("mislabelled: its contents are those of a .stl file");
  }
}

Cloud parse(const Input& input, const std::string& path, const ReadOptions& options) {
  const std::string extension = extensionOf(path);
  checkLabel(input, extension);
  if (extension == ".pcd") return readPcd(input);
  if (extension == ".ply") return readPly(input);
  if (extension == ".obj") return readObj(input);
  if (extension == ".stl") return readStl(input, path);
  if (extension == ".vtk") return readVtk(input, path);
  for (const char* text : {".xyz", ".csv", ".pts", ".txt", ".tsv", ".asc"}) {
    if (extension == text) return readTable(input, extension == ".pts");
  }
  if (extension == ".png") {
    if (!options.intrinsics) fail("a depth image needs --intrinsics fx,fy,cx,cy");
    return readDepthPng(input, *options.intrinsics, options.depth_scale);
  }
  if (extension == ".cue") fail("is a trained model, where a scan or a mesh is needed");
  fail("unknown format: the name must end in .pcd, .ply, .obj, .stl, .vtk, .xyz, .csv, .pts, ",
       ".txt, .tsv, .asc or .png");
}

// Brings points that lie in the mapped file into memory, so that reading counts as reading.
void pageIn(const Input& input) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kBytesPerReport = kPage << 12U;
  const volatile char* bytes = input.bytes.data();
  for (std::size_t i = 0; i < input.bytes.size(); i += kPage) {
    (void)bytes[i];
    if (i % kBytesPerReport == 0 && input.progress) {
      input.progress(static_cast<double>(i) / static_cast<double>(input.bytes.size()));
    }
  }
}

}  // namespace

Cloud readCloud(const std::string& path, const ReadOptions& options) {
  return blaming(path, [&] {
    Input input = mapFile(path);
    input.progress = options.progress;
    Cloud cloud = parse(input, path, options);
    if (std::count(cloud.storage.begin(), cloud.storage.end(), input.owner) > 0) pageIn(input);
    if (options.viewpoint) cloud.viewpoint = *options.viewpoint;
    return cloud;
  });
}

}  // namespace spincue::io
