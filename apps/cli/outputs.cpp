#include "cli/outputs.h"

#include <filesystem>
#include <set>

#include "io/file.h"

namespace spincue::cli {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
  std::error_code unreachable;  // reported when the file is opened
  const fs::path real = fs::weakly_canonical(fs::absolute(path, unreachable), unreachable);
  return unreachable ? fs::path(path) : real;
}

}  // namespace

std::string outputFor(std::string pattern, const std::string& input) {
  const std::string name = io::nameOf(input);
  for (std::size_t at = 0; (at = pattern.find("{}", at)) != std::string::npos; at += name.size()) {
    pattern.replace(at, 2, name);
  }
  return pattern;
}

void checkOutputs(const Options& options) {
  std::set<fs::path> inputs;
  for (const std::string& path : options.inputs) inputs.insert(resolved(path));
  for (const std::string& path : options.models) inputs.insert(resolved(path));
  if (!options.poses.empty()) inputs.insert(resolved(options.poses));
  std::set<fs::path> outputs;
  for (const std::string& pattern : {options.output, options.seen, options.png}) {
    if (pattern.empty()) continue;
    for (const std::string& input : options.inputs) {
      const std::string path = options.joins_inputs ? pattern : outputFor(pattern, input);
      if (inputs.contains(resolved(path)))
        throw UsageError(path + " is an input: it would be lost");
      if (!outputs.insert(resolved(path)).second) {
        throw UsageError(path + " would be written twice; {} in a name stands for the scene's");
      }
      // Opening a pipe twice would end its reader's input.
      std::error_code unreachable;
      if (!fs::is_fifo(path, unreachable)) const io::OutputFile trial(path);
      if (options.joins_inputs) break;
    }
  }
}

}  // namespace spincue::cli
