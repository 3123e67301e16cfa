#include "cli/advice.h"

#include <algorithm>

namespace spincue::cli {
namespace {

using io::join;

// With fewer points than this across it, an object shows too little shape to be told apart.
constexpr double kLeastPointsAcross = 20;
constexpr std::size_t kLeastPoints = 20;

void addNote(const std::string& note, Report& report) {
  report.json["notes"].push_back(note);
  report.text += join("  ", note, '\n');
}

// Returns whether the scan is too empty for anything more to be said.
bool explainEmptyScan(const spincue_scene_report& scene, Report& report) {
  if (scene.valid_points >= kLeastPoints) return false;
  addNote(join("the scan has ", counted(scene.valid_points, "valid point")), report);
  return true;
}

// Returns whether the sizes explain why a model was not seen.
bool explainSizes(const Session& session, std::size_t model, const spincue_scene_report& scene,
                  Report& report) {
  const double diameter = spincue_model_describe(session.models()[model]).diameter;
  const std::string& name = session.modelName(model);
  if (scene.scan_spacing * kLeastPointsAcross > diameter) {
    addNote(join("the scan is too coarse for ", name, ": its spacing is ",
                 rounded(scene.scan_spacing), " and the model is ", rounded(diameter),
                 " across; scan closer, or pass --model-scale if the units differ"),
            report);
    return true;
  }
  if (2 * scene.extent < diameter) {
    addNote(join("the whole scan is ", rounded(scene.extent), " across and ", name, " is ",
                 rounded(diameter), "; pass --model-scale if the units differ"),
            report);
    return true;
  }
  return false;
}

}  // namespace

void explainEmptyCue(const Session& session, const spincue_scene_report& scene, Report& report) {
  if (explainEmptyScan(scene, report)) return;
  bool is_explained = true;
  for (std::size_t model = 0; model < session.models().size(); ++model) {
    is_explained = explainSizes(session, model, scene, report) && is_explained;
  }
  if (!is_explained) {
    addNote(
        join("no point reached the threshold of ", fixed(session.options().find.cue.threshold, 2)),
        report);
  }
}

void explainMisses(const Session& session, const spincue_scene_report& scene,
                   const std::vector<spincue_instance>& instances,
                   const std::vector<float>& best_scores, Report& report) {
  if (instances.empty() && explainEmptyScan(scene, report)) return;
  const float min_score = session.options().find.min_score;
  std::vector<std::size_t> unexplained;
  for (std::size_t model = 0; model < best_scores.size(); ++model) {
    const auto is_model = [&](const spincue_instance& found) { return found.model == model; };
    if (std::any_of(instances.begin(), instances.end(), is_model)) continue;
    if (!explainSizes(session, model, scene, report)) unexplained.push_back(model);
    report.details += join("  ", session.modelName(model), ": best candidate ",
                           fixed(best_scores[model], 2), '\n');
  }
  if (!instances.empty() || unexplained.empty()) return;
  const std::size_t best = *std::max_element(
      unexplained.begin(), unexplained.end(),
      [&](std::size_t a, std::size_t b) { return best_scores[a] < best_scores[b]; });
  addNote(best_scores[best] > 0
              ? join("the best candidate, for ", session.modelName(best), ", scored ",
                     fixed(best_scores[best], 2), " against --min-score ", fixed(min_score, 2))
              : "no candidate: nothing in the scan resembles a model",
          report);
  // The spacing is a mean, which hides the gaps between a lidar's rings.
  if (best_scores[best] == 0 && scene.scan_spacing > scene.voxel) {
    addNote(
        join("the scan may be too coarse for ", session.modelName(best), ": its mean spacing is ",
             rounded(scene.scan_spacing), " and the search samples every ", rounded(scene.voxel)),
        report);
  }
}

}  // namespace spincue::cli
