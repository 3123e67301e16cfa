#include "fit/descent.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>

namespace spincue::fit {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;

constexpr int kSteps = 8000;
constexpr int kBatch = 512;
constexpr float kRate = 0.008F;
constexpr float kDecay = 3e-4F;
// Noise added to each feature, in its deviations. It keeps a network from leaning on what is exact
// only in a simulation. It would blur the odds of a network that is to give probabilities.
constexpr float kJitter = 0.3F;

// Against a false report: a missed instance, a mostly hidden one, and a wrong pose that some other
// would outbid.
constexpr double kMiss = 1.5;
constexpr double kHiddenShare = 0.3;
constexpr double kOutbid = 0.15;

// The first half of the units add, and the others subtract.
Eigen::Matrix<float, SC_UNITS, 1> unitSigns() {
  return Eigen::Matrix<float, SC_UNITS, 1>::NullaryExpr(
      [](Index unit) { return unit < SC_UNITS / 2 ? 1.0F : -1.0F; });
}

// Works on features of zero mean and unit deviation, after a constant 1.
class Descent {
 public:
  Descent(const Design& design, const Lesson& lesson, float jitter, std::uint64_t seed)
      : design_(design), lesson_(lesson), random_(seed), jitter_(1 << 16) {
    const auto count = static_cast<Index>(design.features.size());
    inputs_.setOnes(static_cast<Index>(lesson.examples.size()), 1 + count);
    auto values = inputs_.rightCols(count);
    values = Weights::Map(lesson.features.data(), inputs_.rows(), count);
    mean_ = values.cast<double>().colwise().mean().cast<float>();
    values.rowwise() -= mean_;
    deviation_ =
        values.cast<double>().array().square().colwise().mean().sqrt().max(1e-3).cast<float>();
    values.array().rowwise() /= deviation_.array();
    weights_.resize(inputs_.cols(), SC_UNITS);
    for (Index i = 0; i < weights_.size(); ++i)
      weights_.data()[i] = 0.1F * static_cast<float>(random_.normal());
    for (float& noise : jitter_) noise = jitter * static_cast<float>(random_.normal());
    keepSigns();
  }

  // Adam (Kingma and Ba 2015) on the logistic loss. Examples are drawn in proportion to `shares`.
  void descend(const std::vector<double>& shares) {
    const std::vector<std::uint32_t> pool = poolOf(shares);
    Weights momentum = Weights::Zero(weights_.rows(), SC_UNITS);
    Weights power = momentum;
    for (int step = 0; step < kSteps; ++step) {
      const Weights slope = gradient(pool);
      momentum += 0.1F * (slope - momentum);
      power += 0.01F * (slope.cwiseAbs2() - power);
      const float done = static_cast<float>(step) / kSteps;
      const float rate = kRate * std::min(100 * done, 1 - done);
      weights_.array() -= rate * momentum.array() / (power.array().sqrt() + 1e-6F);
      keepSigns();
      // A dead unit's numbers would decay to denormals, which are very slow.
      for (Weights* numbers : {&weights_, &momentum, &power})
        *numbers = (numbers->array().abs() < 1e-18F).select(0, *numbers);
    }
  }

  [[nodiscard]] Weights inTheFeaturesUnits() const {
    Weights weights = weights_;
    auto slopes = weights.bottomRows(mean_.size());
    slopes.array().colwise() /= deviation_.transpose().array();
    weights.row(0) -= mean_ * slopes;
    return weights;
  }

 private:
  // Each example's index, as many times as its share is worth.
  static std::vector<std::uint32_t> poolOf(const std::vector<double>& shares) {
    constexpr double kPool = 1 << 20;
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::vector<std::uint32_t> pool;
    double due = 0.5;
    for (std::uint32_t i = 0; i < shares.size(); ++i) {
      due += kPool * shares[i] / total;
      pool.resize(static_cast<std::size_t>(due), i);
    }
    return pool;
  }

  Weights gradient(const std::vector<std::uint32_t>& pool) {
    const Index count = mean_.size();
    Weights batch(kBatch, inputs_.cols());
    ArrayXf right(kBatch);
    std::array<std::uint32_t, kBatch> drawn{};
    for (std::uint32_t& index : drawn) index = pool[random_.below(pool.size())];
    for (Index row = 0; row < kBatch; ++row) {
      right[row] = lesson_.examples[drawn[row]].right ? 1 : 0;
      batch.row(row) = inputs_.row(drawn[row]);
      batch.row(row).tail(count) +=
          jitter_.segment(static_cast<Index>(random_.below(jitter_.size() - count)), count);
    }
    const Weights units = (batch * weights_).cwiseMax(0);
    const ArrayXf odds = (units * unitSigns()).array().max(-30).min(30);
    const ArrayXf errors = (1 / (1 + (-odds).exp()) - right) / kBatch;
    const Weights active = (units.array() * 1e30F).min(1).colwise() * errors;  // 1 if above 0
    Weights slope = batch.transpose() * active * unitSigns().asDiagonal();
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
  Weights inputs_;
  Eigen::RowVectorXf mean_, deviation_;
  Weights weights_;
};

// Sixty copies in one tray teach less than sixty different scans would.
std::vector<double> thinnedInCrowds(std::vector<double> shares,
                                    const std::vector<Example>& examples) {
  constexpr double kFewInstances = 3;
  std::map<std::uint64_t, std::set<std::uint64_t>> instances;
  for (const Example& example : examples) {
    if (example.right) instances[example.group >> kBodyBits].insert(example.group);
  }
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const auto crowd = static_cast<double>(instances[examples[i].group >> kBodyBits].size());
    shares[i] /= std::sqrt(std::max(crowd / kFewInstances, 1.0));
  }
  return shares;
}

std::vector<double> balancedShares(const std::vector<Example>& examples) {
  std::map<std::uint64_t, double> finds;
  for (const Example& example : examples) finds[example.group] += example.right ? 1 : 0;
  std::vector<double> shares(examples.size(), 1);
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (examples[i].right)
      shares[i] = (examples[i].mostly_hidden ? kHiddenShare : 1) / finds[examples[i].group];
  }
  shares = thinnedInCrowds(std::move(shares), examples);
  std::array<double, 2> totals{};
  for (std::size_t i = 0; i < examples.size(); ++i) totals[examples[i].right ? 1 : 0] += shares[i];
  if (totals[0] == 0 || totals[1] == 0)
    throw std::runtime_error("a fit needs both right and wrong examples; record more trials");
  for (std::size_t i = 0; i < examples.size(); ++i) shares[i] /= totals[examples[i].right ? 1 : 0];
  return shares;
}

std::vector<double> bestOfGroupShares(const Lesson& lesson, const ArrayXf& odds) {
  const std::vector<Example>& examples = lesson.examples;
  std::vector<double> shares(examples.size());
  ArrayXf odds_if_right = odds;
  for (Index i = 0; i < odds.size(); ++i) {
    if (examples[i].right) continue;
    shares[i] = kOutbid;
    odds_if_right[i] = -INFINITY;
  }
  for (const std::size_t i : bestOfGroups(lesson, odds)) {
    if (!examples[i].right) shares[i] = 1;
  }
  for (const std::size_t i : bestOfGroups(lesson, odds_if_right)) {
    if (examples[i].right) shares[i] = kMiss * (examples[i].mostly_hidden ? kHiddenShare : 1);
  }
  return shares;
}

std::vector<double> sharesOf(const Lesson& lesson, Weighing weighing, const ArrayXf& odds) {
  if (weighing == Weighing::kBalanced) return balancedShares(lesson.examples);
  if (weighing == Weighing::kBestOfGroup)
    return thinnedInCrowds(bestOfGroupShares(lesson, odds), lesson.examples);
  return thinnedInCrowds(std::vector<double>(lesson.examples.size(), 1), lesson.examples);
}

}  // namespace

Weighing weighingOf(std::size_t question) {
  if (question < SC_ASK_POSE) return Weighing::kBalanced;
  return question == SC_ASK_POSE ? Weighing::kBestOfGroup : Weighing::kEven;
}

Weights fitNetwork(const Design& design, const Lesson& lesson, Weighing weighing) {
  const std::vector<double> balanced = balancedShares(lesson.examples);
  Weights weights(1 + design.features.size(), design.fits * SC_UNITS);
  for (std::size_t fit = 0; fit < design.fits; ++fit) {
    Descent descent(design, lesson, weighing == Weighing::kEven ? 0 : kJitter, fit);
    descent.descend(weighing == Weighing::kEven ? sharesOf(lesson, weighing, {}) : balanced);
    // Which poses are the best depends on the weights.
    for (int round = 0; round < 2 && weighing == Weighing::kBestOfGroup; ++round)
      descent.descend(sharesOf(lesson, weighing, oddsOf(descent.inTheFeaturesUnits(), lesson)));
    weights.middleCols<SC_UNITS>(static_cast<Index>(fit * SC_UNITS)) =
        descent.inTheFeaturesUnits() / static_cast<float>(design.fits);
  }
  return weights;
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

std::vector<std::size_t> bestOfGroups(const Lesson& lesson, const ArrayXf& odds) {
  std::map<std::uint64_t, Index> leaders;
  for (Index i = 0; i < odds.size(); ++i) {
    Index& held = leaders.try_emplace(lesson.examples[i].group, i).first->second;
    if (odds[i] > odds[held]) held = i;
  }
  std::vector<std::size_t> best;
  best.reserve(leaders.size());
  for (const auto& [group, i] : leaders) best.push_back(i);
  return best;
}

}  // namespace spincue::fit
