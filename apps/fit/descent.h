// Fits one of the core's networks to its examples, by stochastic gradient descent.
#pragma once

#include "fit/examples.h"

namespace spincue::fit {

// How much each example counts.
enum class Weighing : std::uint8_t {
  // Right and wrong examples weigh the same in all, so the result is a log-likelihood ratio. Every
  // instance weighs the same, however often it was found.
  kBalanced,
  // What a user would be shown weighs most: the best pose of each model on each body.
  kBestOfGroup,
  // All alike, so the result is the log-odds.
  kEven
};

Weighing weighingOf(std::size_t question);

Weights fitNetwork(const Design& design, const Lesson& lesson, Weighing weighing);

Eigen::ArrayXf oddsOf(const Weights& weights, const Lesson& lesson);

// The mean logistic loss, in nats.
double lossOf(const Weights& weights, const Lesson& lesson, Weighing weighing);

// The indices of the example with the highest odds in each group.
std::vector<std::size_t> bestOfGroups(const Lesson& lesson, const Eigen::ArrayXf& odds);

}  // namespace spincue::fit
