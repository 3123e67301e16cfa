#include "cli/poses.h"

#include <algorithm>
#include <sstream>

#include "io/text.h"

namespace spincue::cli {
namespace {

bool isFourOf(const Json& list, bool (*is_item)(const Json&)) {
  return list.is_array() && list.size() == 4 && std::ranges::all_of(list, is_item);
}

spincue_instance instanceOf(const Json& given, const std::vector<std::string>& names) {
  const auto is_row = [](const Json& row) {
    return isFourOf(row, [](const Json& number) { return number.is_number(); });
  };
  if (!given.contains("pose") || !isFourOf(given["pose"], is_row)) {
    io::fail("an instance has no \"pose\" of four rows of four numbers");
  }
  const std::string name = given.value("model", names.size() == 1 ? names[0] : "");
  spincue_instance instance{};
  instance.model = std::ranges::find(names, name) - names.begin();
  if (instance.model == names.size()) {
    io::fail("an instance's \"model\" is ", io::quote(name), ", which is not one of those given");
  }
  for (std::size_t i = 0; i < 16; ++i) instance.scene_from_model[i] = given["pose"][i / 4][i % 4];
  instance.id = given.value("id", std::uint64_t{0});
  return instance;
}

}  // namespace

PoseFile::PoseFile(const std::string& path, const std::vector<std::string>& model_names)
    : path_(path) {
  io::blaming(path, [&] {
    const io::Input input = io::readFile(path);
    std::istringstream text{std::string(input.bytes)};
    for (Json result; !(text >> std::ws).eof();) {
      text >> result;
      if (result.is_array()) result = Json{{"instances", result}};
      if (!result.contains("instances") || !result["instances"].is_array()) {
        io::fail("holds no list of \"instances\", as `spincue find --json` prints it");
      }
      const auto [entry, is_new] = by_scene_.try_emplace(result.value("scene", ""));
      if (!is_new) io::fail("has two results for the scene ", io::quote(entry->first));
      for (const Json& instance : result["instances"]) {
        entry->second.push_back(instanceOf(instance, model_names));
      }
    }
  });
}

const std::vector<spincue_instance>& PoseFile::instancesFor(const std::string& scene) const {
  const auto found = by_scene_.size() == 1 ? by_scene_.begin() : by_scene_.find(scene);
  if (found == by_scene_.end()) io::fail(path_, " has no result for this scene");
  return found->second;
}

}  // namespace spincue::cli
