// The examples' command line: it reads the files, and prints the JSON lines of `spincue find`.
#pragma once

#include <spincue/model.h>

#include <functional>
#include <vector>

#include "pipeline/types.h"

namespace spincue::examples {

using Find = std::function<pipeline::Result(const spincue_cloud& scene)>;
// Does the work that depends on the models alone, which is not timed.
using Prepare =
    std::function<Find(const std::vector<Model>& models, const pipeline::Options& options)>;

// Takes -m MODEL... SCENE... [--no-cue] [--threads N], and returns the exit code.
int run(int argc, char** argv, const char* description, const Prepare& prepare);

}  // namespace spincue::examples
