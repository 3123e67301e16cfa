// What every fit by gradient descent needs.
#pragma once

#include <algorithm>

#include "fit/examples.h"
#include "simulate/random.h"

namespace spincue::fit {

// The first half of the units add, and the others subtract.
inline Eigen::Matrix<float, SC_UNITS, 1> unitSigns() {
  return Eigen::Matrix<float, SC_UNITS, 1>::NullaryExpr(
      [](Eigen::Index unit) { return unit < SC_UNITS / 2 ? 1.0F : -1.0F; });
}

inline Weights randomWeights(Eigen::Index rows, float deviation, simulate::Random& random) {
  Weights weights(rows, SC_UNITS);
  for (Eigen::Index i = 0; i < weights.size(); ++i)
    weights.data()[i] = deviation * static_cast<float>(random.normal());
  return weights;
}

// 1 where a unit is above 0, else 0.
inline auto activity(const Weights& units) { return (units.array() * 1e30F).max(0).min(1); }

// The slope of a batch's mean logistic loss by each unit's sum. `right` is 0 or 1.
inline Weights unitErrors(const Weights& units, const Eigen::ArrayXf& right) {
  const Eigen::ArrayXf odds = (units.cwiseMax(0) * unitSigns()).array().max(-30).min(30);
  const Eigen::ArrayXf errors =
      (1 / (1 + (-odds).exp()) - right) / static_cast<float>(right.size());
  return (activity(units).colwise() * errors).matrix() * unitSigns().asDiagonal();
}

// A lesson's features with zero mean and unit deviation, after a constant 1.
struct Standardized {
  Weights rows;
  Eigen::RowVectorXf mean, deviation;

  explicit Standardized(const Lesson& lesson) {
    const auto count = static_cast<Eigen::Index>(lesson.features.size() / lesson.examples.size());
    rows.setOnes(static_cast<Eigen::Index>(lesson.examples.size()), 1 + count);
    auto values = rows.rightCols(count);
    values = Weights::Map(lesson.features.data(), rows.rows(), count);
    mean = values.cast<double>().colwise().mean().cast<float>();
    values.rowwise() -= mean;
    deviation =
        values.cast<double>().array().square().colwise().mean().sqrt().max(1e-3).cast<float>();
    values.array().rowwise() /= deviation.array();
  }
};

// Kingma and Ba 2015. The rate rises quickly, and then falls to 0.
class Adam {
 public:
  explicit Adam(Weights& weights)
      : weights_(weights), momentum_(Weights::Zero(weights.rows(), SC_UNITS)), power_(momentum_) {}

  // `done` runs from 0 to 1.
  void step(const Weights& slope, float done) {
    constexpr float kRate = 0.008F;
    momentum_ += 0.1F * (slope - momentum_);
    power_ += 0.01F * (slope.cwiseAbs2() - power_);
    const float rate = kRate * std::min(100 * done, 1 - done);
    weights_.array() -= rate * momentum_.array() / (power_.array().sqrt() + 1e-6F);
    // A dead unit's numbers would decay to denormals, which are very slow.
    for (Weights* numbers : {&weights_, &momentum_, &power_})
      *numbers = (numbers->array().abs() < 1e-18F).select(0, *numbers);
  }

 private:
  Weights& weights_;
  Weights momentum_, power_;
};

}  // namespace spincue::fit
