// The files that show a result: the coloured cloud and the picture.
#pragma once

#include "cli/session.h"
#include "picture/picture.h"

namespace spincue::cli {

inline bool wantsViews(const Options& options) {
  return !options.seen.empty() || !options.png.empty();
}

// Runs the cue, and fills the findings' `scene`, `kept` and, if asked, `scores`.
spincue_cue_result cueScene(const Session& session, const io::Cloud& scene, bool with_scores,
                            picture::Findings& findings);

// Writes those that the options ask for. `path` is the scene's.
void writeViews(const Options& options, const std::string& path, const io::Cloud& scene,
                const picture::Findings& findings, Report& report);

}  // namespace spincue::cli
