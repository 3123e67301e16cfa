// Fits one of the core's networks to its examples, by stochastic gradient descent.
#pragma once

#include "fit/shares.h"

namespace spincue::fit {

// One fit: SC_UNITS columns.
Weights fitUnits(const Design& design, const Lesson& lesson, Weighing weighing, std::uint64_t seed);

Eigen::ArrayXf oddsOf(const Weights& weights, const Lesson& lesson);

// The mean logistic loss, in nats.
double lossOf(const Weights& weights, const Lesson& lesson, Weighing weighing);

}  // namespace spincue::fit
