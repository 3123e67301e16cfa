#include "io/result_line.h"

#include <array>
#include <cstring>

namespace spincue::io {

Json rowsOf(const double* pose) {
  std::array<std::array<double, 4>, 4> rows{};
  std::memcpy(rows.data(), pose, sizeof rows);
  return rows;
}

Json resultJson(const std::string& scene, double milliseconds,
                const std::vector<spincue_instance>& instances,
                const std::vector<std::string>& model_names) {
  Json result{{"scene", scene}, {"milliseconds", milliseconds}, {"instances", Json::array()}};
  for (const spincue_instance& instance : instances) {
    result["instances"].push_back({{"model", model_names[instance.model]},
                                   {"pose", rowsOf(instance.scene_from_model)},
                                   {"score", instance.score}});
  }
  return result;
}

std::string lineOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace spincue::io
