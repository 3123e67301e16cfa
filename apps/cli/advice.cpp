#include "cli/advice.h"

#include <algorithm>

namespace spincue::cli {
namespace {

using io::join;

// With fewer points than this across it, an object shows too little shape to be told apart.
constexpr double kLeastPointsAcross = 20;
constexpr std::size_t kLeastPoints = 20;

// Returns whether the scan is too empty for anything more to be said.
bool explainEmptyScan(const spincue_scene_report& scene, Report& report) {
  if (scene.valid_points >= kLeastPoints) return false;
  report.addNote(join("the scan has ", counted(scene.valid_points, "valid point")));
  return true;
}

// Empty if the sizes suit each other.
std::string sizeNote(const std::string& name, double diameter, const spincue_scene_report& scene) {
  if (scene.scan_spacing * kLeastPointsAcross > diameter) {
    return join("the scan is too coarse for ", name, ": its spacing is ",
                rounded(scene.scan_spacing), " and the model is ", rounded(diameter),
                " across; scan closer, or pass --model-scale if the units differ");
  }
  if (2 * scene.extent >= diameter) return "";
  return join("the whole scan is ", rounded(scene.extent), " across and ", name, " is ",
              rounded(diameter), "; pass --model-scale if the units differ");
}

}  // namespace

std::vector<std::size_t> explainSizes(const Session& session, const spincue_scene_report& scene,
                                      Report& report) {
  std::vector<std::size_t> suited;
  for (std::size_t model = 0; model < session.models().size(); ++model) {
    const double diameter = spincue_model_describe(session.models()[model]).diameter;
    const std::string& name = session.modelName(model);
    std::string note = sizeNote(name, diameter, scene);
    if (scene.skipped != nullptr && scene.skipped[model]) {
      if (note.empty()) {
        note = join("it is ", rounded(diameter), " across and the scan ", rounded(scene.extent),
                    "; pass --model-scale if the units differ");
      }
      note.insert(0, name + " was not sought: ");
    }
    note.empty() ? suited.push_back(model) : report.addNote(note);
  }
  return suited;
}

void explainCue(const Session& session, const spincue_cue_result& result, Report& report) {
  if (explainEmptyScan(result.scene, report)) return;
  if (explainSizes(session, result.scene, report).empty() || result.kept_count > 0) return;
  report.addNote(
      join("no point reached the threshold of ", fixed(session.options().find.cue.threshold, 2)));
}

void explainMisses(const Session& session, const spincue_scene_report& scene,
                   const std::vector<spincue_instance>& instances,
                   const std::vector<float>& best_scores, bool was_finished, Report& report) {
  if (instances.empty() && explainEmptyScan(scene, report)) return;
  const std::vector<std::size_t> suited = explainSizes(session, scene, report);
  for (std::size_t model = 0; model < best_scores.size(); ++model) {
    const auto is_model = [&](const spincue_instance& found) { return found.model == model; };
    if (std::ranges::any_of(instances, is_model)) continue;
    report.details += join("  ", session.modelName(model), ": best candidate ",
                           fixed(best_scores[model], 2), '\n');
  }
  if (!instances.empty() || suited.empty() || !was_finished) return;
  const std::size_t best = *std::ranges::max_element(
      suited, [&](std::size_t a, std::size_t b) { return best_scores[a] < best_scores[b]; });
  const spincue_find_options& options = session.options().find;
  if (options.box[0] < options.box[3] &&
      (best_scores[best] == 0 || best_scores[best] >= options.min_score)) {
    report.addNote("no part has its centre inside --box");
    return;
  }
  report.addNote(best_scores[best] > 0 ? join("the best candidate, for ", session.modelName(best),
                                              ", scored ", fixed(best_scores[best], 2),
                                              " against --min-score ", fixed(options.min_score, 2))
                                       : "no candidate: nothing in the scan resembles a model");
  // The spacing is a mean, which hides the gaps between a lidar's rings.
  if (best_scores[best] == 0 && scene.scan_spacing > scene.voxel) {
    report.addNote(join("the scan may be too coarse for ", session.modelName(best),
                        ": its mean spacing is ", rounded(scene.scan_spacing),
                        " and the search samples every ", rounded(scene.voxel)));
  }
}

void explainTable(const Session& session, const io::Cloud& scan, Report& report) {
  const spincue_cloud points = scan.view();
  spincue_cut_out_result result{};
  session.check(spincue_cut_out(session.context(), &points, nullptr, &result));
  if (2 * result.table_points <= result.valid_points) return;
  report.addNote(join(100 * result.table_points / result.valid_points,
                      "% of the scan is one plane, and all of it is now the model. If that is a ",
                      "table with the part on it, use `spincue teach`, which removes it"));
}

}  // namespace spincue::cli
