// How much each example counts in a fit.
#pragma once

#include "fit/examples.h"

namespace spincue::fit {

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

// Only kBestOfGroup needs the examples' odds.
std::vector<double> sharesOf(const Lesson& lesson, Weighing weighing, const Eigen::ArrayXf& odds);

// Each example's index, as many times as its share is worth.
std::vector<std::uint32_t> poolOf(const std::vector<double>& shares);

// The indices of the example with the highest odds in each group.
std::vector<std::size_t> bestOfGroups(const Lesson& lesson, const Eigen::ArrayXf& odds);

}  // namespace spincue::fit
