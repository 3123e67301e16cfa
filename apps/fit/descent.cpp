#include "fit/descent.h"

#include <algorithm>
#include <numeric>

#include "fit/gradient.h"

namespace spincue::fit {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;

constexpr int kSteps = 8000;
constexpr int kBatch = 512;
constexpr float kDecay = 3e-4F;
// Noise added to each feature, in its deviations. It keeps a network from leaning on what is exact
// only in a simulation. Much of it would blur the odds of a network that is to give probabilities.
constexpr float kJitter = 0.3F;
constexpr float kFineJitter = 0.15F;

// Works on features of zero mean and unit deviation, after a constant 1.
class Descent {
 public:
  Descent(const Design& design, const Lesson& lesson, float jitter, std::uint64_t seed)
      : design_(design),
        lesson_(lesson),
        random_(seed),
        jitter_(1 << 16),
        inputs_(lesson),
        weights_(randomWeights(inputs_.rows.cols(), 0.1F, random_)) {
    for (float& noise : jitter_) noise = jitter * static_cast<float>(random_.normal());
    keepSigns();
  }

  // Minimises the logistic loss. Examples are drawn in proportion to `shares`.
  void descend(const std::vector<double>& shares) {
    const std::vector<std::uint32_t> pool = poolOf(shares);
    Adam adam(weights_);
    for (int step = 0; step < kSteps; ++step) {
      adam.step(gradient(pool), static_cast<float>(step) / kSteps);
      keepSigns();
    }
  }

  [[nodiscard]] Weights inTheFeaturesUnits() const {
    Weights weights = weights_;
    auto slopes = weights.bottomRows(inputs_.mean.size());
    slopes.array().colwise() /= inputs_.deviation.transpose().array();
    weights.row(0) -= inputs_.mean * slopes;
    return weights;
  }

 private:
  Weights gradient(const std::vector<std::uint32_t>& pool) {
    const Index count = inputs_.mean.size();
    Weights batch(kBatch, inputs_.rows.cols());
    ArrayXf right(kBatch);
    std::array<std::uint32_t, kBatch> drawn{};
    for (std::uint32_t& index : drawn) index = pool[random_.below(pool.size())];
    for (Index row = 0; row < kBatch; ++row) {
      right[row] = lesson_.examples[drawn[row]].right ? 1 : 0;
      batch.row(row) = inputs_.rows.row(drawn[row]);
      batch.row(row).tail(count) +=
          jitter_.segment(static_cast<Index>(random_.below(jitter_.size() - count)), count);
    }
    Weights slope = batch.transpose() * unitErrors(batch * weights_, right);
    slope.bottomRows(count) += kDecay * weights_.bottomRows(count);
    return slope;
  }

  void keepSigns() {
    for (std::size_t i = 0; i < design_.features.size(); ++i) {
      const std::string& sign = design_.features[i].sign;
      if (sign == "EITHER") continue;
      const Eigen::Array<float, 1, SC_UNITS> allowed =
          (sign == "RISES" ? 1.0F : -1.0F) * unitSigns().transpose();
      auto row = weights_.row(static_cast<Index>(1 + i)).array();
      row = (row * allowed).max(0) * allowed;
    }
  }

  const Design& design_;
  const Lesson& lesson_;
  simulate::Random random_;
  Eigen::RowVectorXf jitter_;
  Standardized inputs_;
  Weights weights_;
};

}  // namespace

Weights fitUnits(const Design& design, const Lesson& lesson, Weighing weighing,
                 std::uint64_t seed) {
  Descent descent(design, lesson, weighing == Weighing::kEven ? kFineJitter : kJitter, seed);
  // This also refuses a lesson that cannot be learnt.
  const std::vector<double> balanced = sharesOf(lesson, Weighing::kBalanced, {});
  descent.descend(weighing == Weighing::kEven ? sharesOf(lesson, weighing, {}) : balanced);
  // Which poses are the best depends on the weights.
  for (int round = 0; round < 2 && weighing == Weighing::kBestOfGroup; ++round)
    descent.descend(sharesOf(lesson, weighing, oddsOf(descent.inTheFeaturesUnits(), lesson)));
  return descent.inTheFeaturesUnits();
}

ArrayXf oddsOf(const Weights& weights, const Lesson& lesson) {
  ArrayXf odds(lesson.examples.size());
  for (Index i = 0; i < odds.size(); ++i)
    odds[i] = oddsOf(weights, &lesson.features[i * (weights.rows() - 1)]);
  return odds;
}

double lossOf(const Weights& weights, const Lesson& lesson, Weighing weighing) {
  const ArrayXf odds = oddsOf(weights, lesson);
  const std::vector<double> shares = sharesOf(lesson, weighing, odds);
  double sum = 0;
  for (Index i = 0; i < odds.size(); ++i)
    sum += shares[i] * std::log1p(std::exp(lesson.examples[i].right ? -double{odds[i]} : odds[i]));
  return sum / std::accumulate(shares.begin(), shares.end(), 0.0);
}

}  // namespace spincue::fit
