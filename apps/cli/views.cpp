#include "cli/views.h"

#include <cmath>

#include "cli/outputs.h"
#include "io/file.h"
#include "io/write.h"
#include "picture/palette.h"

namespace spincue::cli {
namespace {

// Past this, a float's steps show in a scan in metres.
constexpr double kFarFromOrigin = 1000;

// pcl_viewer shows only float32 x, y, z. Doubles move to exact_x, exact_y and exact_z, and the
// floats get a nearby origin, which is returned.
io::Point addViewerCoordinates(io::Cloud& cloud) {
  const spincue_cloud exact = cloud.view();
  io::Point origin{};
  if (exact.scalar == SPINCUE_FLOAT64) {
    std::size_t first = 0;
    while (first < cloud.count && !io::isReturn(io::pointAt(exact, first))) ++first;
    for (std::size_t axis = 0; first < cloud.count && axis < 3; ++axis) {
      origin[axis] = std::trunc(io::pointAt(exact, first)[axis] / kFarFromOrigin) * kFarFromOrigin;
      cloud.viewpoint[axis] -= origin[axis];
    }
    for (const std::string axis : {"x", "y", "z"}) {
      io::Field field = *cloud.field(axis);
      field.name = "exact_" + axis;
      cloud.removeField(field.name);
      cloud.fields.push_back(field);
    }
  }
  for (std::size_t axis = 0; axis < 3; ++axis) cloud.removeField(std::string(1, "xyz"[axis]));
  const char* points = static_cast<const char*>(exact.points);
  std::size_t stride = exact.stride;
  if (exact.scalar == SPINCUE_FLOAT64) {
    auto* narrow = reinterpret_cast<float*>(cloud.allocate((cloud.count + 1) * 3 * sizeof(float)));
    for (std::size_t i = 0; i < cloud.count; ++i) {
      const io::Point point = io::pointAt(exact, i);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        narrow[3 * i + axis] = io::isReturn(point) ? float(point[axis] - origin[axis]) : NAN;
      }
    }
    points = reinterpret_cast<const char*>(narrow);
    stride = 3 * sizeof(float);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cloud.fields.insert(cloud.fields.begin() + axis, {std::string(1, "xyz"[axis]), io::kFloat32, 1,
                                                      points + axis * sizeof(float), stride});
  }
  return origin;
}

// The result's fields follow x, y, z, so that the same number key shows the score in every file.
void addResultFields(const picture::Findings& findings, io::Cloud& cloud) {
  for (const char* name : {"rgb", "rgba", "red", "green", "blue", "alpha", "cue", "label"}) {
    cloud.removeField(name);
  }
  auto* colours = reinterpret_cast<std::uint32_t*>(cloud.allocate(4 * cloud.count));
  for (std::size_t i = 0; i < cloud.count; ++i) {
    const std::uint32_t label = findings.labels.empty() ? 0 : findings.labels[i];
    const bool is_kept = !findings.kept.empty() && findings.kept[i] != 0;
    colours[i] = label > 0 ? picture::instanceColour(label - 1)
                 : is_kept ? picture::kCuedColour
                           : picture::kClutterColour;
  }
  const auto field = [](const char* name, io::Type type, const void* values) {
    return io::Field{name, type, 1, static_cast<const char*>(values), type.size};
  };
  std::vector<io::Field> added{field("rgb", io::kFloat32, colours)};
  if (findings.scores) added.push_back(field("cue", io::kFloat32, findings.scores->data()));
  if (findings.instances || findings.keypoints) {
    added.push_back(field("label", io::kUint32, findings.labels.data()));
  }
  if (!findings.deviations.empty()) {
    cloud.removeField("deviation");
    added.push_back(field("deviation", io::kFloat32, findings.deviations.data()));
  }
  cloud.fields.insert(cloud.fields.begin() + 3, added.begin(), added.end());
}

}  // namespace

spincue_cue_result cueScene(const Session& session, const io::Cloud& scene, bool with_scores,
                            picture::Findings& findings) {
  const spincue_cloud points = scene.view();
  if (with_scores) findings.scores.emplace(scene.count);
  findings.kept.resize(scene.count);
  spincue_cue_result result{};
  session.check(spincue_cue(session.context(), session.models().data(), session.models().size(),
                            &points, &session.options().find.cue,
                            with_scores ? findings.scores->data() : nullptr, findings.kept.data(),
                            &result));
  findings.scene = result.scene;
  return result;
}

void writeViews(const Options& options, const std::string& path, const io::Cloud& scene,
                const picture::Findings& findings, Report& report) {
  if (!options.seen.empty()) {
    io::Cloud seen = scene;
    if (io::extensionOf(options.seen) == ".pcd") {
      const io::Point origin = addViewerCoordinates(seen);
      if (origin != io::Point{}) {
        report.json["seen_origin"] = origin;
        report.text += io::join("  x, y, z in ", outputFor(options.seen, path), " count from ",
                                position(origin.data(), 1e4), '\n');
      }
    }
    addResultFields(findings, seen);
    io::writeCloud(outputFor(options.seen, path), seen);
  }
  if (!options.png.empty())
    picture::drawScene(scene.view(), findings, outputFor(options.png, path));
}

}  // namespace spincue::cli
