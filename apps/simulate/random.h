#pragma once

#include <Eigen/Geometry>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace spincue::simulate {

constexpr double kPi = std::numbers::pi;

/// SplitMix64 with its own distributions, because the standard ones differ between libraries.
/// Draw once per statement or inside braces: compilers order a call's arguments differently.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  std::size_t below(std::size_t count) { return next() % count; }
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53;
  }
  /// Every factor is as likely as any other.
  double logUniform(double low, double high) { return low * std::pow(high / low, uniform()); }
  bool chance(double probability) { return uniform() < probability; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(uniform(0, 2 * kPi));
  }
  Eigen::Vector3d direction() { return Eigen::Vector3d{normal(), normal(), normal()}.normalized(); }
  Eigen::Quaterniond rotation() {
    return Eigen::Quaterniond{normal(), normal(), normal(), normal()}.normalized();
  }

 private:
  std::uint64_t state_;
};

}  // namespace spincue::simulate
