// The names of the files that a command will write.
#pragma once

#include <string>

#include "cli/options.h"

namespace spincue::cli {

// `pattern` with each {} replaced by the input's name.
std::string outputFor(std::string pattern, const std::string& input);

// Before any work: refuses outputs that cannot be written, or would replace an input or each other.
void checkOutputs(const Options& options);

}  // namespace spincue::cli
