// The core's networks as the fit holds them, and the text of c_core/src/score/weights.inc.
#pragma once

#include <Eigen/Core>
#include <array>
#include <iosfwd>
#include <string>
#include <vector>
extern "C" {
#include "score/features.h"
#include "score/network.h"
}

namespace spincue::fit {

struct Feature {
  std::string name;
  std::string sign;  // RISES, FALLS or EITHER
};

struct Design {
  std::string name;
  std::vector<Feature> features;
  std::size_t fits = 1;
};

// As score/features.h lists it.
const Design& designOf(std::size_t question);

// The rows of a sc_network.
using Weights = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Networks = std::array<Weights, SC_QUESTIONS>;

// By the core's own arithmetic.
float oddsOf(const Weights& weights, const float* features);

void readingsOf(const Weights& weights, const sc_profiles& profiles, float* readings);

void writeNetworks(std::ostream& out, const Networks& networks);
// Throws if a feature has no row.
Networks readNetworks(std::istream& in);

}  // namespace spincue::fit
