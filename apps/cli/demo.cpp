// The demo writes a model and a scan, then searches them as a user's files would be.
#include <filesystem>

#include "cli/commands.h"
#include "cli/search.h"
#include "io/write.h"
#include "simulate/cloud.h"
#include "simulate/parts.h"
#include "simulate/sensor.h"

namespace spincue::cli {
namespace {

using io::join;

constexpr std::uint64_t kSeed = 1;
// A pose is right if the model's points are off by less than this share of its diameter.
constexpr double kRightPose = 0.1;

simulate::Scan writeInputs(const simulate::Mesh& fitting, const std::string& model_path,
                           const std::string& scan_path) {
  io::writeCloud(model_path, simulate::cloudOf(fitting));

  simulate::Layout layout;
  layout.copies = 3;
  layout.clutter = 7;
  layout.cartons = 3;
  layout.room = 0.7;
  layout.distance = 1350;
  simulate::Scan scan = simulate::scan(simulate::tableScene({fitting}, layout, kSeed),
                                       simulate::structuredLight(), kSeed);
  io::writeCloud(scan_path, simulate::cloudOf(scan.points, scan.width));
  return scan;
}

// The mean distance between the model's points in the two poses.
double poseError(const simulate::Mesh& model, const Eigen::Isometry3d& a,
                 const Eigen::Isometry3d& b) {
  double sum = 0;
  for (const Eigen::Vector3f& vertex : model.vertices) {
    sum += (a * vertex.cast<double>() - b * vertex.cast<double>()).norm();
  }
  return sum / static_cast<double>(model.vertices.size());
}

void addErrors(const simulate::Mesh& fitting, const simulate::Scan& scan, SearchResult& found) {
  const double diameter = simulate::diameter(fitting.vertices);
  std::vector<std::vector<std::string>> rows{{"fitting", "visible", "label", "error", "angle"}};
  std::size_t right = 0;
  for (const simulate::Placement& truth : scan.truth) {
    rows.push_back({join(rows.size()), fixed(100 * truth.visible, 0) + '%', "missed"});
    Json& entry = found.report.json["truth"].emplace_back(Json{{"visible", truth.visible}});
    for (std::size_t i = 0; i < found.instances.size(); ++i) {
      const Eigen::Isometry3d pose = picture::poseOf(found.instances[i]);
      const double error = poseError(fitting, pose, truth.scene_from_model);
      if (error >= kRightPose * diameter) continue;
      const double degrees =
          Eigen::AngleAxisd((pose.inverse() * truth.scene_from_model).linear()).angle() * 180 /
          EIGEN_PI;
      rows.back().back() = join(i + 1);
      rows.back().insert(rows.back().end(), {fixed(error, 2) + " mm", fixed(degrees, 2) + " deg"});
      entry.update({{"label", i + 1}, {"error", error}, {"degrees", degrees}});
      ++right;
      break;
    }
  }
  const std::size_t wrong = found.instances.size() - right;
  found.report.json.update({{"found", right}, {"false", wrong}});
  found.report.text += join("\nAgainst the true poses: ", right, " of ", scan.truth.size(),
                            " found, ", counted(wrong, "false report"), '\n', table(rows));
}

}  // namespace

ExitCode runDemo(const Options& options) {
  const std::filesystem::path folder = options.output.empty() ? "spincue-demo" : options.output;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw io::FileError(folder, "cannot make the folder: " + error.message());
  Options files = options;
  files.models = {folder / "fitting.ply"};
  files.inputs = {folder / "scan.pcd"};
  files.output = folder / "fitting.cue";
  files.seen = folder / "seen.pcd";
  files.png = folder / "seen.png";

  // The model's picture marks a folder in which these files are an earlier demo's.
  const std::filesystem::path model_picture = folder / "fitting.png";
  for (const std::string& path : {files.models[0], files.inputs[0], files.output}) {
    if (std::filesystem::exists(path, error) && !std::filesystem::exists(model_picture, error)) {
      throw UsageError(path + " would be lost: give the demo a folder of its own");
    }
  }

  const simulate::Mesh fitting = simulate::pipeFitting();
  const simulate::Scan scan = writeInputs(fitting, files.models[0], files.inputs[0]);
  Session session(files);
  io::writeModel(session.context(), *session.models()[0], files.output);
  picture::drawModel(session.context(), *session.models()[0], "fitting", model_picture);
  return session.forEachInput([&](const std::string& path) {
    SearchResult found = Search(session).run(path, session.readCloud(path));
    found.report.text.insert(0, join("Simulated a noisy scan of ", scan.truth.size(),
                                     " pipe fittings among clutter, in millimetres.\n\n"));
    addErrors(fitting, scan, found);
    found.report.text += join("\nLook:    ", files.png, "  or  pcl_viewer ", files.seen,
                              "\nRepeat:  spincue find -m ", files.output, ' ', path, '\n');
    session.print(found.report);
  });
}

}  // namespace spincue::cli
