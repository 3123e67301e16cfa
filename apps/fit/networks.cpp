#include "fit/networks.h"

#include <iomanip>
#include <map>
#include <sstream>
#include <stdexcept>

namespace spincue::fit {
namespace {

std::string rowName(const Design& design, Eigen::Index row) {
  const Feature feature = row == 0 ? Feature{"bias", "EITHER"} : design.features[row - 1];
  return "ROW(" + design.name + ", " + feature.name + ", " + feature.sign + ")";
}

// Valid until this thread's next call.
sc_network viewOf(const Weights& weights) {
  thread_local std::vector<const float*> rows;
  rows.resize(weights.rows());
  for (Eigen::Index row = 0; row < weights.rows(); ++row) rows[row] = &weights(row, 0);
  return {rows.size() - 1, static_cast<std::size_t>(weights.cols() / SC_UNITS), rows.data()};
}

}  // namespace

const Design& designOf(std::size_t question) {
#define FEATURE(network, name, sign) Feature{#name, #sign},
#define DESIGN(network, question, features, fits) Design{#network, {features(FEATURE)}, fits},
  static const std::array<Design, SC_QUESTIONS> kDesigns{SC_NETWORKS(DESIGN)};
  return kDesigns.at(question);
}

float oddsOf(const Weights& weights, const float* features) {
  const sc_network network = viewOf(weights);
  return sc_network_odds(SPINCUE_ISA_BASELINE, &network, features);
}

void readingsOf(const Weights& weights, const sc_profiles& profiles, float* readings) {
  const sc_network network = viewOf(weights);
  sc_network_read(SPINCUE_ISA_BASELINE, &network, &profiles, readings);
}

void writeNetworks(std::ostream& out, const Networks& networks) {
  constexpr float kLeastWeight = 1e-6F;  // smaller ones change nothing, and may be slow denormals
  out << "/* Written by `spincue-fit train`. */\n" << std::setprecision(5);
  for (std::size_t question = 0; question < networks.size(); ++question) {
    const Weights& weights = networks.at(question);
    for (Eigen::Index row = 0; row < weights.rows(); ++row) {
      out << rowName(designOf(question), row) << " = {";
      for (Eigen::Index unit = 0; unit < weights.cols(); ++unit) {
        const float weight = weights(row, unit);
        out << (unit > 0 ? "," : "") << (std::abs(weight) < kLeastWeight ? 0 : weight);
      }
      out << "};\n";
    }
  }
}

Networks readNetworks(std::istream& in) {
  std::map<std::string, std::string> lines;
  for (std::string line; std::getline(in, line);) {
    const std::size_t equals = line.find(" = ");
    if (equals != std::string::npos) lines[line.substr(0, equals)] = line.substr(equals + 3);
  }
  Networks networks;
  for (std::size_t question = 0; question < networks.size(); ++question) {
    const Design& design = designOf(question);
    Weights& weights = networks.at(question);
    weights.setZero(1 + design.features.size(), design.fits * SC_UNITS);
    for (Eigen::Index row = 0; row < weights.rows(); ++row) {
      const auto line = lines.find(rowName(design, row));
      if (line == lines.end())
        throw std::runtime_error("the weights have no " + rowName(design, row));
      std::istringstream numbers(line->second);
      char mark = 0;
      for (Eigen::Index unit = 0; unit < weights.cols() && numbers >> mark && mark != '}'; ++unit)
        numbers >> weights(row, unit);
    }
  }
  return networks;
}

}  // namespace spincue::fit
