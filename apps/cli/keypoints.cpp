#include "cli/commands.h"
#include "cli/labels.h"
#include "cli/outputs.h"
#include "cli/views.h"
#include "io/write.h"

namespace spincue::cli {
namespace {

// With the field names of pcl::PointWithScale, and coordinates as wide as the source's.
io::Cloud cloudOf(const std::vector<spincue_keypoint>& keypoints, const io::Cloud& source) {
  io::Cloud cloud;
  cloud.count = keypoints.size();
  cloud.viewpoint = source.viewpoint;
  cloud.orientation = source.orientation;
  std::vector<double> positions;
  std::vector<float> measures;
  std::vector<std::uint32_t> indices;
  for (const spincue_keypoint& keypoint : keypoints) {
    positions.insert(positions.end(), keypoint.position, keypoint.position + 3);
    measures.insert(measures.end(), {static_cast<float>(keypoint.scale), keypoint.response});
    indices.push_back(static_cast<std::uint32_t>(keypoint.index));
  }
  const bool is_double = source.view().scalar == SPINCUE_FLOAT64;
  cloud.addFields({"x", "y", "z"}, is_double ? io::kFloat64 : io::kFloat32, positions.data());
  cloud.addFields({"scale", "response"}, io::kFloat32, measures.data());
  cloud.addFields({"index"}, io::kUint32, indices.data());
  return cloud;
}

}  // namespace

ExitCode runKeypoints(const Options& options) {
  Session session(options);
  return session.forEachInput([&](const std::string& path) {
    const io::Cloud cloud = session.readCloud(path);
    const spincue_cloud points = cloud.view();
    spincue_keypoint_result result{};
    const Stopwatch stopwatch;
    session.check(
        spincue_keypoints(session.context(), &points, nullptr, &options.keypoints, &result));
    const double milliseconds = stopwatch.milliseconds();
    picture::Findings findings;
    const auto& keypoints =
        findings.keypoints.emplace(result.keypoints, result.keypoints + result.count);
    if (!options.output.empty()) {
      io::writeCloud(outputFor(options.output, path), cloudOf(keypoints, cloud));
    }
    Report report;
    report.json = {{"cloud", path},
                   {"points", cloud.count},
                   {"keypoints", result.count},
                   {"scales", {result.min_scale, result.max_scale}},
                   {"milliseconds", milliseconds}};
    report.text = io::join(path, ": ", counted(result.count, "keypoint"), " at scales from ",
                           rounded(result.min_scale), " to ", rounded(result.max_scale), " in ",
                           fixed(milliseconds, 1), " ms\n");
    if (!options.seen.empty()) findings.labels = labelPoints(keypoints, points);
    if (!options.png.empty()) {
      session.check(spincue_scene_describe(session.context(), &points, &findings.scene));
    }
    writeViews(options, path, cloud, findings, report);
    session.print(report);
  });
}

}  // namespace spincue::cli
