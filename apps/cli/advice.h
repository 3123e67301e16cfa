// Why a result is empty or doubtful, added to a report as its "notes".
#pragma once

#include "cli/session.h"

namespace spincue::cli {

// Notes each model that the scan is too coarse or too small for, and returns the others.
std::vector<std::size_t> explainSizes(const Session& session, const spincue_scene_report& scene,
                                      Report& report);

void explainCue(const Session& session, const spincue_cue_result& result, Report& report);

// `best_scores` has an item for each model. They say little unless the search `was_finished`.
void explainMisses(const Session& session, const spincue_scene_report& scene,
                   const std::vector<spincue_instance>& instances,
                   const std::vector<float>& best_scores, bool was_finished, Report& report);

// For a scan that was trained from: whether it is mostly the table under the part.
void explainTable(const Session& session, const io::Cloud& scan, Report& report);

}  // namespace spincue::cli
