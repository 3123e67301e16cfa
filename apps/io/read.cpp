#include "io/read.h"

#include <algorithm>

#include "io/formats.h"
#include "io/isolate.h"
#include "io/module.h"
#include "io/text.h"

namespace spincue::io {
namespace {

using namespace std::string_view_literals;

enum class Format { kPcd, kPly, kObj, kStl, kVtk, kTable, kPng, kTiff, kNpy, kCad, kAssimp };

struct Label {
  std::string_view extensions;
  Format format;
  bool starts_as_text;
  Words signatures;  // how its files start, if they have few ways to
};

const std::vector<Label>& labels() {
  static const std::vector<Label> known{
      {".pcd", Format::kPcd, true, {"# .PCD", "VERSION 0.7\nFIELDS"}},
      {".ply", Format::kPly, false, {"ply\n", "ply\r", "ply "}},
      {".obj", Format::kObj, true, {}},
      {".stl", Format::kStl, false, {}},
      {".vtk", Format::kVtk, false, {"# vtk"}},
      {".step .stp", Format::kCad, true, {"ISO-10303-21"}},
      {".iges .igs", Format::kCad, true, {}},
      {".3mf", Format::kAssimp, false, {"PK\3\4"}},
      {".glb", Format::kAssimp, false, {"glTF"}},
      {".gltf .off", Format::kAssimp, true, {}},
      {".xyz .xyzn .xyzrgb .csv .pts .txt .tsv .asc", Format::kTable, true, {}},
      {".png", Format::kPng, false, {"\x89PNG"}},
      {".tif .tiff", Format::kTiff, false, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
      {".npy", Format::kNpy, false, {"\x93NUMPY"}}};
  return known;
}

const Label* labelOf(const std::string& extension) {
  Words extensions;
  for (const Label& label : labels()) {
    splitWords(label.extensions, extensions);
    if (std::ranges::count(extensions, extension) > 0) return &label;
  }
  return nullptr;
}

[[noreturn]] void refuseExtension(const std::string& extension) {
  if (extension == ".cue") fail("is a trained model, where a scan or a mesh is needed");
  std::string known;
  for (const Label& label : labels()) known += join(' ', label.extensions);
  fail("unknown format: the name must end in one of", known);
}

// Refuses a file of the wrong kind before the rest of it, which may be huge, is read. A reader that
// skips titles would also take another format's text for points.
void checkStart(std::string_view start, const std::string& extension) {
  const Label* label = labelOf(extension);
  if (label == nullptr) refuseExtension(extension);
  start = withoutUtf8Mark(start);
  const auto is_signed_as = [&](const Label& other) {
    return std::ranges::any_of(
        other.signatures, [&](std::string_view signature) { return start.starts_with(signature); });
  };
  if (is_signed_as(*label)) return;
  const bool is_stl = start.starts_with("solid") && start.substr(0, 200).contains("facet");
  for (const Label& other : labels()) {
    const bool is_other = other.format == Format::kStl ? is_stl : is_signed_as(other);
    if (is_other && &other != label) {
      fail("mislabelled: its contents are those of a ",
           other.extensions.substr(0, other.extensions.find(' ')), " file");
    }
  }
  if (!label->starts_as_text && !label->signatures.empty()) fail("is not a ", extension, " file");
  const bool has_zeros = start.substr(0, start.find("\nDATA")).contains('\0');
  if (label->starts_as_text && has_zeros && !isUtf16(start)) fail("is binary data, not text");
}

Cloud readWithModule(const char* name, const Input& input, const std::string& path) {
  const auto read = reinterpret_cast<decltype(&spincue_read)>(loadModule(name, "spincue_read"));
  return readIsolated([&] {
    Cloud cloud;
    read(input, path, cloud);
    return cloud;
  });
}

Cloud parse(const Input& input, const std::string& path, const ReadOptions& options) {
  const std::string extension = extensionOf(path);
  switch (labelOf(extension)->format) {
    case Format::kPcd:
      return readPcd(input);
    case Format::kPly:
      return readPly(input);
    case Format::kObj:
      return readObj(input);
    case Format::kStl:
      return readStl(input);
    case Format::kTable:
      return readTable(input, extension, options.columns);
    case Format::kPng:
      return readPng(input, options);
    case Format::kTiff:
      return readTiff(input, options);
    case Format::kNpy:
      return readNpy(input, options);
    case Format::kVtk:
      return readWithModule("vtk_reader", input, path);
    case Format::kAssimp:
      return readWithModule("assimp_reader", input, path);
    case Format::kCad:
      break;
  }
  if (!hasModule("cad_reader")) {
    fail("this spincue was built without Open CASCADE, which reads STEP and IGES: run ",
         "scripts/install-dependencies and build again, or export an STL");
  }
  return readWithModule("cad_reader", input, path);
}

}  // namespace

Cloud readCloud(const std::string& path, const ReadOptions& options) {
  return blaming(path, [&] {
    const Input input = readFile(path, options.progress, [&](std::string_view start) {
      checkStart(start, extensionOf(path));
    });
    Cloud cloud = parse(input, path, options);
    if (options.viewpoint) cloud.viewpoint = *options.viewpoint;
    return cloud;
  });
}

bool isReadInMillimetres(const std::string& path) {
  const Label* label = labelOf(extensionOf(path));
  return label != nullptr && label->format == Format::kCad;
}

}  // namespace spincue::io
