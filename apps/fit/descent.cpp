#include "fit/descent.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>

namespace spincue::fit {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr int kSteps = 6000;
constexpr int kBatch = 512;
constexpr float kRate = 0.02F;
constexpr float kDecay = 5e-5F;
// Noise added to each clue, in its deviations. It keeps the score from leaning on what is exact
// only in a simulation.
constexpr float kScreenJitter = 0.15F;
constexpr float kScoreJitter = 0.3F;

// Against a false report: a missed instance, a mostly hidden one, and a wrong pose that some other
// would outbid.
constexpr double kMiss = 2.3;
constexpr double kHiddenShare = 0.3;
constexpr double kOutbid = 0.15;
// Wrong poses with lower log-odds teach nothing more, and are drawn a tenth as often.
constexpr float kPlainlyWrong = -7;

// The first half of the units add, and the others subtract.
Eigen::Matrix<float, SC_UNITS, 1> unitSigns() {
  return Eigen::Matrix<float, SC_UNITS, 1>::NullaryExpr(
      [](Index unit) { return unit < SC_UNITS / 2 ? 1.0F : -1.0F; });
}

// Works on clues of zero mean and unit deviation, after a constant 1.
class Network {
 public:
  Network(const Lesson& lesson, float jitter, std::uint64_t seed)
      : lesson_(lesson),
        jitter_(jitter),
        inputs_(lesson.examples.size(), 1 + lesson.clue_count),
        random_(seed) {
    const Index clues = inputs_.cols() - 1;
    for (Index i = 0; i < inputs_.rows(); ++i) {
      inputs_.row(i) << 1, Eigen::RowVectorXf::Map(lesson.examples[i].clues.data(), clues);
    }
    auto values = inputs_.rightCols(clues);
    mean_ = values.cast<double>().colwise().mean().cast<float>();
    values.rowwise() -= mean_;
    deviation_ =
        values.cast<double>().array().square().colwise().mean().sqrt().max(1e-3).cast<float>();
    values.array().rowwise() /= deviation_.array();
    weights_.resize(inputs_.cols(), SC_UNITS);
    for (Index i = 0; i < weights_.size(); ++i)
      weights_.data()[i] = 0.1F * static_cast<float>(random_.normal());
    keepRising();
  }

  [[nodiscard]] ArrayXf odds() const { return (inputs_ * weights_).cwiseMax(0) * unitSigns(); }

  // Adam (Kingma and Ba 2015) on the logistic loss. Examples are drawn in proportion to `shares`.
  void descend(std::vector<double> shares) {
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    Weights momentum = Weights::Zero(weights_.rows(), SC_UNITS);
    Weights power = momentum;
    for (int step = 0; step < kSteps; ++step) {
      const Weights slope = gradient(shares);
      momentum += 0.1F * (slope - momentum);
      power += 0.01F * (slope.cwiseAbs2() - power);
      const float done = static_cast<float>(step) / kSteps;
      const float rate = kRate * std::min(100 * done, 1 - done);
      weights_.array() -= rate * momentum.array() / (power.array().sqrt() + 1e-6F);
      keepRising();
    }
  }

  [[nodiscard]] Weights inTheCluesUnits() const {
    Weights weights = weights_;
    auto slopes = weights.bottomRows(mean_.size());
    slopes.array().colwise() /= deviation_.transpose().array();
    weights.row(0) -= mean_ * slopes;
    return weights;
  }

 private:
  Weights gradient(const std::vector<double>& cumulative) {
    Rows batch(kBatch, inputs_.cols());
    ArrayXf right(kBatch);
    for (Index row = 0; row < kBatch; ++row) {
      const double drawn = random_.uniform(0, cumulative.back());
      const Index index =
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, drawn) - cumulative.begin();
      right[row] = lesson_.examples[index].right ? 1 : 0;
      batch.row(row) = inputs_.row(index);
      for (Index clue = 1; clue < batch.cols(); ++clue) {
        batch(row, clue) += jitter_ * static_cast<float>(random_.uniform(-1, 1) * std::sqrt(3));
      }
    }
    const Rows units = (batch * weights_).cwiseMax(0);
    const ArrayXf errors = (1 / (1 + (-(units * unitSigns()).array()).exp()) - right) / kBatch;
    const Rows active = units.array().sign().colwise() * errors;
    Weights slope = batch.transpose() * active * unitSigns().asDiagonal();
    slope.bottomRows(mean_.size()) += kDecay * weights_.bottomRows(mean_.size());
    return slope;
  }

  void keepRising() {
    auto rising = weights_.middleRows(1, static_cast<Index>(lesson_.rising));
    rising = (rising * unitSigns().asDiagonal()).cwiseMax(0) * unitSigns().asDiagonal();
  }

  const Lesson& lesson_;
  float jitter_;
  Rows inputs_;
  Eigen::RowVectorXf mean_, deviation_;
  Weights weights_;
  simulate::Random random_;
};

std::vector<double> balancedShares(const std::vector<Example>& examples) {
  std::map<std::uint64_t, double> finds;
  double wrong = 0;
  for (const Example& example : examples) ++(example.right ? finds[example.group] : wrong);
  if (finds.empty() || wrong == 0)
    throw std::runtime_error("a fit needs both right and wrong examples");
  std::vector<double> shares;
  shares.reserve(examples.size());
  for (const Example& example : examples) {
    const double instance =
        (example.mostly_hidden ? kHiddenShare : 1) / static_cast<double>(finds.size());
    shares.push_back(example.right ? instance / finds[example.group] : 1 / wrong);
  }
  return shares;
}

std::vector<double> reportedShares(const std::vector<Example>& examples, const ArrayXf& odds) {
  std::vector<double> shares(examples.size());
  std::map<std::uint64_t, Index> best_right;
  std::map<std::uint64_t, Index> best;
  const auto offer = [&](std::map<std::uint64_t, Index>& leaders, Index i) {
    Index& held = leaders.try_emplace(examples[i].group, i).first->second;
    if (odds[i] > odds[held]) held = i;
  };
  for (Index i = 0; i < odds.size(); ++i) {
    offer(best, i);
    if (examples[i].right) offer(best_right, i);
  }
  for (Index i = 0; i < odds.size(); ++i) {
    if (examples[i].right) continue;
    shares[i] = (best[examples[i].group] == i ? 1 : kOutbid) / (odds[i] < kPlainlyWrong ? 10 : 1);
  }
  for (const auto& [group, i] : best_right)
    shares[i] = kMiss * (examples[i].mostly_hidden ? kHiddenShare : 1);
  return shares;
}

}  // namespace

Weights fitScreen(const Lesson& lesson) {
  const std::vector<double> shares = balancedShares(lesson.examples);
  Network network(lesson, kScreenJitter, 1);
  network.descend(shares);
  return network.inTheCluesUnits();
}

Weights fitScore(const Lesson& lesson, std::uint64_t seed) {
  const std::vector<double> shares = balancedShares(lesson.examples);
  Network network(lesson, kScoreJitter, seed);
  network.descend(shares);
  // Which poses are the best depends on the weights.
  for (int round = 0; round < 2; ++round)
    network.descend(reportedShares(lesson.examples, network.odds()));
  return network.inTheCluesUnits();
}

}  // namespace spincue::fit
