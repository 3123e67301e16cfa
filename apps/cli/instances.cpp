#include "cli/instances.h"

#include <algorithm>

#include "picture/surface.h"

namespace spincue::cli {
namespace {

using io::join;
using Row = std::vector<std::string>;

Json directionsOf(const double (*directions)[3], int count) {
  Json list = Json::array();
  for (int i = 0; i < count; ++i) list.push_back(directions[i]);
  return list;
}

Json qualityOf(const spincue_instance& instance) {
  return {{"centre", instance.centre},
          {"visible", instance.visible},
          {"covered_by", std::vector<std::size_t>(instance.covered_by,
                                                  instance.covered_by + instance.covered_by_count)},
          {"residual", instance.residual},
          {"position_uncertainty", instance.position_uncertainty},
          {"angle_uncertainty", instance.angle_uncertainty},
          {"free_shifts", directionsOf(instance.free_shifts, instance.free_shift_count)},
          {"free_turns", directionsOf(instance.free_turns, instance.free_turn_count)},
          {"rival_poses", instance.rival_poses}};
}

// What someone who would pick the part should know.
std::string remarksOn(const spincue_instance& instance) {
  std::string remarks;
  for (std::size_t i = 0; i < instance.covered_by_count; ++i) {
    remarks += join(i == 0 ? ", under " : " and ", instance.covered_by[i] + 1);
  }
  if (instance.free_shift_count > 0) remarks += ", may slide";
  if (instance.free_turn_count > 0) remarks += ", may turn";
  if (instance.rival_poses > 0) remarks += ", what tells its pose is hidden";
  return remarks.erase(0, 2);
}

std::string translationOf(const Session& session, const spincue_instance& instance) {
  return position(picture::poseOf(instance).translation().eval().data(),
                  spincue_model_describe(session.models()[instance.model]).diameter);
}

std::string rotationOf(const spincue_instance& instance) {
  const Eigen::AngleAxisd turn(picture::poseOf(instance).linear());
  return join(fixed(turn.angle() * 180 / EIGEN_PI, 1), " deg about ",
              position(turn.axis().data(), 10));
}

}  // namespace

Report reportInstances(const Session& session, const std::string& path, const char* verb,
                       const std::vector<spincue_instance>& instances, double milliseconds) {
  const bool has_quality = !session.options().use_pcl_pipeline;
  Report report;
  report.json = io::resultJson(path, milliseconds, instances, session.modelNames());
  report.text =
      join(path, ": ", instances.empty() ? "nothing" : counted(instances.size(), "instance"), ' ',
           verb, " in ", fixed(milliseconds, 1), " ms\n");
  std::vector<Row> rows{{"label", "id", "model", "score", "translation", "rotation", "visible",
                         "residual", "remarks"}};
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const spincue_instance& instance = instances[i];
    if (instance.id != 0) report.json["instances"][i]["id"] = instance.id;
    Row& row = rows.emplace_back(Row{join(i + 1), instance.id != 0 ? join(instance.id) : "",
                                     session.modelName(instance.model), fixed(instance.score, 2),
                                     translationOf(session, instance), rotationOf(instance)});
    if (!has_quality) continue;
    report.json["instances"][i].update(qualityOf(instance));
    row.insert(row.end(), {fixed(100 * instance.visible, 0) + '%', rounded(instance.residual),
                           remarksOn(instance)});
  }
  if (!instances.empty()) report.text += table(rows);
  return report;
}

void addRejections(const Session& session, const std::vector<spincue_rejection>& rejections,
                   Report& report) {
  if (rejections.empty()) return;
  std::vector<Row> rows{{"rejected", "score", "translation", "chief objection"}};
  for (const spincue_rejection& rejection : rejections) {
    const spincue_instance& candidate = rejection.candidate;
    rows.push_back({session.modelName(candidate.model), fixed(candidate.score, 2),
                    translationOf(session, candidate),
                    spincue_objection_name(rejection.objection)});
  }
  report.details += table(rows);
}

}  // namespace spincue::cli
