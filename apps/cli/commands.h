// One function for each command. Bad input is thrown as an error that names its file.
#pragma once

#include "cli/options.h"

namespace spincue::cli {

ExitCode runDemo(const Options& options);
ExitCode runTrain(const Options& options);
ExitCode runTeach(const Options& options);
ExitCode runCue(const Options& options);
ExitCode runFind(const Options& options);
ExitCode runRefine(const Options& options);
ExitCode runKeypoints(const Options& options);
ExitCode runInfo(const Options& options);

}  // namespace spincue::cli
