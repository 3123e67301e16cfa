// One split of a data set in the scenewise layout of the Benchmark for 6D Object Pose Estimation.
#include <filesystem>
#include <iomanip>
#include <map>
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

void readScene(const fs::path& scene, const std::map<int, std::size_t>& part_of_id,
               std::size_t limit, Suite& suite) {
  const auto cameras = byNumber(readJson(scene / "scene_camera.json"));
  const auto truths = byNumber(readJson(scene / "scene_gt.json"));
  const fs::path info_path = scene / "scene_gt_info.json";
  const auto infos = byNumber(fs::exists(info_path) ? readJson(info_path) : Json::object());
  for (const auto& [image, camera] : cameras) {
    if (suite.frames.size() == limit) return;
    if (truths.count(image) == 0) continue;  // not annotated
    Frame& frame = suite.frames.emplace_back();
    frame.name = scene.filename().string() + "_" + sixDigits(image);
    frame.path = scene / "depth" / (sixDigits(image) + ".png");
    const std::array<double, 9> matrix = camera.at("cam_K");
    frame.read_options.intrinsics = {matrix[0], matrix[4], matrix[2], matrix[5]};
    frame.read_options.depth_scale = camera.at("depth_scale");
    for (const Json& object : truths.at(image)) {
      const int id = object.at("obj_id");
      if (part_of_id.count(id) == 0) io::fail("object ", id, " is not in models_info.json");
      const std::array<double, 9> rotation = object.at("cam_R_m2c");
      const io::Point translation = object.at("cam_t_m2c");
      Truth truth{part_of_id.at(id)};
      truth.scene_from_model.linear() = Eigen::Matrix3d(rotation.data()).transpose();
      truth.scene_from_model.translation() = Eigen::Vector3d(translation.data());
      truth.counts = infos.count(image) == 0 ||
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
  for (const fs::path& scene : scenes) {
    if (fs::is_directory(scene / "depth") && suite.frames.size() < limit) {
      readScene(scene, part_of_id, limit, suite);
    }
  }
  return suite;
}

}  // namespace spincue::bench
