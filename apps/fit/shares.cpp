#include "fit/shares.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>

namespace spincue::fit {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;

// Against a false report: a missed instance, a mostly hidden one, and a wrong pose that some other
// would outbid.
constexpr double kMiss = 1.5;
constexpr double kHiddenShare = 0.3;
constexpr double kOutbid = 0.15;

// Sixty copies in one tray teach less than sixty different scans would.
std::vector<double> thinnedInCrowds(std::vector<double> shares,
                                    const std::vector<Example>& examples) {
  constexpr double kFewInstances = 3;
  std::map<std::uint64_t, std::set<std::uint64_t>> instances;
  for (const Example& example : examples) {
    if (example.on_body) instances[example.group >> kBodyBits].insert(example.group);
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

}  // namespace

Weighing weighingOf(std::size_t question) {
  if (question < SC_ASK_POSE) return Weighing::kBalanced;
  return question == SC_ASK_POSE ? Weighing::kBestOfGroup : Weighing::kEven;
}

std::vector<double> sharesOf(const Lesson& lesson, Weighing weighing, const ArrayXf& odds) {
  if (weighing == Weighing::kBalanced) return balancedShares(lesson.examples);
  if (weighing == Weighing::kBestOfGroup)
    return thinnedInCrowds(bestOfGroupShares(lesson, odds), lesson.examples);
  return thinnedInCrowds(std::vector<double>(lesson.examples.size(), 1), lesson.examples);
}

std::vector<std::uint32_t> poolOf(const std::vector<double>& shares) {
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
