// A suite as one JSON file that lists model files, scan files and poses.
#include <filesystem>
#include <map>

#include "bench/json.h"
#include "bench/suite.h"
#include "io/write.h"

namespace spincue::bench {
namespace {

namespace fs = std::filesystem;

Frame readFrame(const Json& scene, const fs::path& folder,
                const std::map<std::string, std::size_t>& part_named) {
  Frame frame;
  frame.name = scene.at("name");
  if (scene.contains("depth")) {
    frame.path = folder / scene.at("depth").get<std::string>();
    frame.read_options.intrinsics = scene.at("camera").get<std::array<double, 4>>();
    frame.read_options.depth_scale = scene.value("depth_step", 1.0);
  } else {
    frame.path = folder / scene.at("cloud").get<std::string>();
  }
  const auto part_of = [&](const std::string& model) {
    if (!part_named.contains(model)) io::fail(frame.name, " names an unlisted model, ", model);
    return part_named.at(model);
  };
  for (const Json& model : scene.value("models", Json::array())) {
    frame.sought.push_back(part_of(model));
  }
  for (const Json& truth : scene.at("truth")) {
    frame.truth.push_back(
        {part_of(truth.at("model")), poseOf(truth.at("pose")), truth.value("counts", true)});
  }
  for (const Json& ball : scene.value("ignore", Json::array())) {
    const io::Point centre = ball.at("centre");
    frame.unlabelled.push_back({Eigen::Vector3d(centre.data()), ball.at("radius")});
  }
  return frame;
}

}  // namespace

Suite readSuiteFile(const std::string& path, std::size_t limit) {
  const Json file = readJson(path);
  const fs::path folder = fs::path(path).parent_path();
  Suite suite;
  suite.name = fs::path(path).stem();
  const std::string unit = file.at("unit");
  if (unit != "m" && unit != "mm") io::fail("the unit must be m or mm, not ", unit);
  suite.metres_per_unit = unit == "m" ? 1 : 0.001;
  suite.surface_tolerance = file.at("surface_tolerance");
  suite.exact = file.value("exact", 0.0);
  suite.tuning = file.value("tuning", suite.tuning);
  std::map<std::string, std::size_t> part_named;
  for (const auto& [name, model] : file.at("models").items()) {
    part_named[name] = suite.parts.size();
    suite.parts.emplace_back(name, io::readCloud(folder / model.at("file").get<std::string>()),
                             model.value("symmetric", false), model.value("diameter", 0.0));
    suite.parts.back().revolved = model.value("revolved", false);
    for (const Json& symmetry : model.value("symmetries", Json::array())) {
      suite.parts.back().symmetries.push_back(poseOf(symmetry));
    }
  }
  for (const Json& scene : file.at("scenes")) {
    if (suite.frames.size() < limit) suite.frames.push_back(readFrame(scene, folder, part_named));
  }
  return suite;
}

std::string writeSuiteFile(const Suite& suite, const std::string& folder) {
  const fs::path root(folder);
  Json file{{"unit", suite.metres_per_unit == 1 ? "m" : "mm"},
            {"surface_tolerance", suite.surface_tolerance},
            {"tuning", suite.tuning}};
  if (suite.exact > 0) file["exact"] = suite.exact;
  const auto write = [&](const fs::path& name, const io::Cloud& cloud) {
    fs::create_directories((root / name).parent_path());
    io::writeCloud(root / name, cloud);
    return name.string();
  };
  for (const Part& part : suite.parts) {
    file["models"][part.name] = {
        {"file", write(fs::path(suite.name) / "models" / (part.name + ".ply"), part.cloud)},
        {"diameter", part.diameter},
        {"symmetric", part.symmetric},
        {"revolved", part.revolved}};
    for (const Eigen::Isometry3d& symmetry : part.symmetries) {
      file["models"][part.name]["symmetries"].push_back(rowsOf(symmetry));
    }
  }
  for (const Frame& frame : suite.frames) {
    Json scene{{"name", frame.name},
               {"cloud", write(fs::path(suite.name) / (frame.name + ".pcd"), frame.scan())},
               {"truth", Json::array()}};
    for (const std::size_t part : frame.sought) scene["models"].push_back(suite.parts[part].name);
    for (const Truth& truth : frame.truth) {
      scene["truth"].push_back({{"model", suite.parts[truth.part].name},
                                {"pose", rowsOf(truth.scene_from_model)},
                                {"counts", truth.counts}});
    }
    for (const Ball& ball : frame.unlabelled) {
      const io::Point centre{ball.centre.x(), ball.centre.y(), ball.centre.z()};
      scene["ignore"].push_back({{"centre", centre}, {"radius", ball.radius}});
    }
    file["scenes"].push_back(scene);
  }
  std::string path = root / (suite.name + ".json");
  io::writeFile(path, file.dump() + "\n");
  return path;
}

}  // namespace spincue::bench
