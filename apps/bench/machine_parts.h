// The generated suites of a robot cell, which are judged by the strict pose measure.
#pragma once

#include "bench/suite.h"

namespace spincue::bench {

inline const std::vector<std::string> kMachinePartSuites{"slender", "flat", "packed", "alike"};

Suite generateMachineParts(const std::string& name, std::size_t limit);

// Centres the mesh's box, and finds its true symmetries by trying turns on its vertices.
Part machinePart(const std::string& name, const simulate::Mesh& mesh);

}  // namespace spincue::bench
