// The three steps of a fit. Each tells `log` how it went.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>

namespace spincue::fit {

// What may be taken from an earlier recording in the same folder.
enum class Reuse : std::uint8_t { kNothing, kScans, kScansAndModels };

void recordExamples(const std::string& path, std::size_t trials, Reuse reuse, std::ostream& log);
void trainNetworks(const std::string& path, const std::string& weights_file, std::ostream& log);
void evaluateNetworks(const std::string& path, const std::string& weights_file, std::ostream& log);

}  // namespace spincue::fit
