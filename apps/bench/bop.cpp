// One split of a data set in the scenewise layout of the Benchmark for 6D Object Pose Estimation.
#include <cfloat>
#include <filesystem>
#include <iomanip>
#include <map>
#include <optional>
#include <set>

#include "bench/json.h"
#include "bench/suite.h"

namespace spincue::bench {
namespace {

namespace fs = std::filesystem;

constexpr double kLeastVisible = 0.1;  // BOP's own bar for an instance to count

std::string sixDigits(int id) { return io::join(std::setw(6), std::setfill('0'), id); }

// JSON keys are text, which sorts 10 before 2.
std::map<int, Json> byNumber(const Json& object) {
  std::map<int, Json> entries;
  for (const auto& [key, value] : object.items()) entries[std::stoi(key)] = value;
  return entries;
}

std::map<int, Json> readByNumber(const fs::path& path) {
  return byNumber(fs::exists(path) ? readJson(path) : Json::object());
}

// The scenes and images that the leaderboard scores. Unset: all of them.
using Targets = std::optional<std::set<std::pair<int, int>>>;

Targets targetsOf(const fs::path& split) {
  if (!split.filename().string().starts_with("test")) return std::nullopt;
  for (const char* name : {"test_targets_bop19.json", "test_targets_bop24.json"}) {
    if (!fs::exists(split.parent_path() / name)) continue;
    Targets targets(std::in_place);
    for (const Json& target : readJson(split.parent_path() / name)) {
      targets->emplace(target.at("scene_id"), target.at("im_id"));
    }
    return targets;
  }
  return std::nullopt;
}

// How the names of one sensor's files end. Of several, it is the one in whose frame BOP scores:
// that of XYZ-IBD, IPD or ITODD-MV.
std::optional<std::string> sensorSuffix(const fs::path& scene) {
  std::vector<std::string> folders{"depth", "depth_xyz", "depth_photoneo", "depth_3dlong"};
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(scene), {})) {
    if (path.filename().string().starts_with("depth_")) folders.push_back(path.filename());
  }
  for (const std::string& folder : folders) {
    if (fs::is_directory(scene / folder)) return folder.substr(std::strlen("depth"));
  }
  return std::nullopt;
}

void readScene(const fs::path& scene, const std::map<int, std::size_t>& part_of_id,
               const Targets& targets, std::size_t limit, Suite& suite) {
  const std::optional<std::string> sensor = sensorSuffix(scene);
  if (!sensor) return;
  const int scene_id = std::stoi(scene.filename());
  const auto cameras = byNumber(readJson(scene / ("scene_camera" + *sensor + ".json")));
  auto truths = readByNumber(scene / ("scene_gt" + *sensor + ".json"));
  const auto infos = readByNumber(scene / ("scene_gt_info" + *sensor + ".json"));
  const bool is_annotated = !truths.empty();  // some sets keep their test poses secret
  for (const auto& [image, camera] : cameras) {
    if (suite.frames.size() == limit) return;
    if (targets ? targets->count({scene_id, image}) == 0
                : is_annotated && !truths.contains(image)) {
      continue;
    }
    Frame& frame = suite.frames.emplace_back();
    frame.name = scene.filename().string() + "_" + sixDigits(image);
    frame.bop_scene = scene_id;
    frame.bop_image = image;
    fs::path depth = scene / ("depth" + *sensor) / (sixDigits(image) + ".tif");
    frame.path = fs::exists(depth) ? depth : depth.replace_extension(".png");
    if (!truths.contains(image)) frame.unlabelled = {{Eigen::Vector3d::Zero(), DBL_MAX}};
    const std::array<double, 9> matrix = camera.at("cam_K");
    frame.read_options.intrinsics = {matrix[0], matrix[4], matrix[2], matrix[5]};
    frame.read_options.depth_scale = camera.at("depth_scale");
    for (const Json& object : truths[image]) {
      const int id = object.at("obj_id");
      if (!part_of_id.contains(id)) io::fail("object ", id, " is not in models_info.json");
      const std::array<double, 9> rotation = object.at("cam_R_m2c");
      const io::Point translation = object.at("cam_t_m2c");
      Truth truth{part_of_id.at(id)};
      truth.scene_from_model.linear() = Eigen::Matrix3d(rotation.data()).transpose();
      truth.scene_from_model.translation() = Eigen::Vector3d(translation.data());
      truth.counts = !infos.contains(image) ||
                     infos.at(image).at(frame.truth.size()).at("visib_fract") >= kLeastVisible;
      frame.truth.push_back(truth);
    }
  }
}

}  // namespace

Suite readBopSplit(const std::string& folder, std::size_t limit) {
  // Not canonical: a split is often a link to another disk, away from its models.
  const fs::path split = (fs::absolute(folder) / "").lexically_normal().parent_path();
  const fs::path root = split.parent_path();
  // T-LESS has no plain `models`.
  const fs::path models = root / (fs::exists(root / "models_cad") ? "models_cad" : "models");
  if (!fs::exists(models)) {
    io::fail("is not a split of a BOP data set, such as lmo/test: there is no ", models.string());
  }
  Suite suite;
  suite.name = root.filename();
  suite.bop_split = suite.name + '-' + split.filename().string();
  std::ranges::replace(suite.bop_split, '_', '-');
  std::map<int, std::size_t> part_of_id;
  for (const auto& [id, info] : byNumber(readJson(models / "models_info.json"))) {
    const std::string name = "obj_" + sixDigits(id);
    const bool symmetric = !info.value("symmetries_discrete", Json::array()).empty() ||
                           !info.value("symmetries_continuous", Json::array()).empty();
    part_of_id[id] = suite.parts.size();
    suite.parts.emplace_back(name, io::readCloud(models / (name + ".ply")), symmetric,
                             info.at("diameter"));
  }
  const std::set<fs::path> scenes(fs::directory_iterator(split), fs::directory_iterator{});
  const Targets targets = targetsOf(split);
  for (const fs::path& scene : scenes) {
    if (fs::is_directory(scene) && suite.frames.size() < limit) {
      readScene(scene, part_of_id, targets, limit, suite);
    }
  }
  return suite;
}

}  // namespace spincue::bench
