// Fits one of the core's networks to its examples, by stochastic gradient descent.
#pragma once

#include "fit/examples.h"

namespace spincue::fit {

// The rows of a sc_network that are in use.
using Weights = Eigen::Matrix<float, Eigen::Dynamic, SC_UNITS, Eigen::RowMajor>;

// Right and wrong examples weigh the same in all, so the result is a log-likelihood ratio. Every
// instance weighs the same, however often it was found.
Weights fitScreen(const Lesson& lesson);

// Weighs what a user would be shown: the best pose of each model on each body.
Weights fitScore(const Lesson& lesson, std::uint64_t seed);

}  // namespace spincue::fit
