// Why nothing was found, added to a report as its "notes".
#pragma once

#include "cli/session.h"

namespace spincue::cli {

void explainEmptyCue(const Session& session, const spincue_scene_report& scene, Report& report);

// `best_scores` has an item for each model.
void explainMisses(const Session& session, const spincue_scene_report& scene,
                   const std::vector<spincue_instance>& instances,
                   const std::vector<float>& best_scores, Report& report);

}  // namespace spincue::cli
