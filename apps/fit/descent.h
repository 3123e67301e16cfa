// Fits one of the core's networks to its examples, by stochastic gradient descent.
#pragma once

#include "fit/examples.h"

namespace spincue::fit {

// The rows of a sc_network that are in use.
using Weights = Eigen::Matrix<float, Eigen::Dynamic, SC_UNITS, Eigen::RowMajor>;

// Right and wrong examples weigh the same in all, so the result is a log-likelihood ratio. Every
// instance weighs the same, however often it was found.
Weights fitScreen(const Lesson& lesson);

// Weighs what a user would be shown: each instance's best pose, and each model's best wrong one.
Weights fitScore(const Lesson& lesson);

}  // namespace spincue::fit
