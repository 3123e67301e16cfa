#include "fit/reader.h"

#include "fit/descent.h"
#include "fit/gradient.h"

namespace spincue::fit {
namespace {

using Eigen::Index;

// A batch is this many parts, which are worked on side by side.
constexpr int kParts = 4;
constexpr Index kPart = 32;
// Noise, in deviations of the other features, which makes the reader stand on its own.
constexpr float kJitter = 0.8F;
constexpr float kDecay = 1e-4F;

using Stored = Eigen::Matrix<std::int8_t, SC_PROFILE_INPUTS, SC_PROFILES, Eigen::RowMajor>;

// After a row of ones.
Weights profilesOf(const Lesson& lesson, std::size_t example) {
  Weights profiles = Weights::Ones(1 + SC_PROFILE_INPUTS, SC_PROFILES);
  profiles.bottomRows<SC_PROFILE_INPUTS>() =
      Stored::Map(&lesson.profiles[example * Stored::SizeAtCompileTime]).cast<float>() *
      (1 / kProfileSteps);
  return profiles;
}

// sc_network_read of one example, with what its gradient needs.
class Reading {
 public:
  void read(const Weights& reader, Weights profiles, float* readings) {
    profiles_ = std::move(profiles);
    units_.noalias() = reader.transpose() * profiles_;
    Eigen::Array<float, SC_CHANNELS, SC_QUARTERS> channels = decltype(channels)::Zero();
    forEachBlock([&](Index channel, Index quarter, float sign, const auto& block) {
      channels(channel, quarter) += sign * block.cwiseMax(0).mean();
    });
    for (Index quarter = 0; quarter < SC_QUARTERS; ++quarter) {
      for (Index channel = 0; channel < SC_CHANNELS; ++channel) {
        const Index first = quarter / 2 * 2;
        const bool swapped = channels(channel, first) < channels(channel, first + 1);
        places_(channel, quarter) = (swapped ? quarter ^ 1 : quarter) * SC_CHANNELS + channel;
        readings[places_(channel, quarter)] = channels(channel, quarter);
      }
    }
  }

  // `errors` is the loss's slope by each reading.
  void addSlope(const float* errors, Weights& slope) {
    forEachBlock([&](Index channel, Index quarter, float sign, auto block) {
      const float error =
          sign * errors[places_(channel, quarter)] / static_cast<float>(SC_QUARTER_PROFILES);
      block = (block.array() * 1e30F).max(0).min(1) * error;
    });
    slope.noalias() += profiles_ * units_.transpose();
  }

 private:
  // Visits one unit's sums in one quarter.
  template <typename Visit>
  void forEachBlock(const Visit& visit) {
    for (Index unit = 0; unit < SC_UNITS; ++unit) {
      for (Index quarter = 0; quarter < SC_QUARTERS; ++quarter) {
        visit(unit % SC_CHANNELS, quarter, unit < SC_UNITS / 2 ? 1.0F : -1.0F,
              units_.block<1, SC_QUARTER_PROFILES>(unit, quarter * SC_QUARTER_PROFILES));
      }
    }
  }

  Weights profiles_, units_;
  Eigen::Array<Index, SC_CHANNELS, SC_QUARTERS> places_;
};

// The examples that the other features leave in doubt are drawn most.
std::vector<std::uint32_t> doubtfulPool(const Lesson& poses) {
  const Weights plain = fitUnits(designOf(SC_ASK_POSE), poses, Weighing::kBalanced, 0);
  const Eigen::ArrayXf odds = oddsOf(plain, poses);
  std::vector<double> shares = sharesOf(poses, Weighing::kBestOfGroup, odds);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double doubt =
        (poses.examples[i].right ? 1.0 : -1.0) * (odds[static_cast<Index>(i)] - 1.5);
    shares[i] *= 0.1 + 1 / std::sqrt(1 + std::exp(doubt));
  }
  return poolOf(shares);
}

struct Slopes {
  Weights reader, head;
};

Slopes slopesOf(const Lesson& poses, const Standardized& inputs,
                const std::vector<std::uint32_t>& pool, const Slopes& at, std::uint64_t seed) {
  simulate::Random random(seed);
  thread_local std::vector<Reading> readings(kPart);
  Weights batch(kPart, inputs.rows.cols());
  Eigen::ArrayXf right(kPart);
  for (Index row = 0; row < kPart; ++row) {
    const std::uint32_t example = pool[random.below(pool.size())];
    right[row] = poses.examples[example].right ? 1 : 0;
    batch.row(row) = inputs.rows.row(example);
    for (Index i = 1; i <= SC_FIRST_SILHOUETTE; ++i)
      batch(row, i) += kJitter * static_cast<float>(random.uniform(-1.73, 1.73));
    readings[row].read(at.reader, profilesOf(poses, example), &batch(row, 1 + SC_FIRST_SILHOUETTE));
  }
  const Weights errors = unitErrors(batch * at.head, right);
  const Weights by_reading = errors * at.head.bottomRows(SC_SILHOUETTE_FEATURES).transpose();
  Slopes slopes{kDecay * at.reader, kDecay * at.head + batch.transpose() * errors};
  for (Index row = 0; row < kPart; ++row)
    readings[row].addSlope(&by_reading(row, 0), slopes.reader);
  return slopes;
}

}  // namespace

Weights fitReader(const Lesson& poses, int steps) {
  const std::vector<std::uint32_t> pool = doubtfulPool(poses);
  const Standardized inputs(poses);
  simulate::Random random(1);
  Slopes weights;
  weights.reader = randomWeights(1 + SC_PROFILE_INPUTS, 0.4F, random);
  weights.head = randomWeights(inputs.rows.cols(), 0.1F, random);
  Adam reader(weights.reader);
  Adam head(weights.head);
  for (int step = 0; step < steps; ++step) {
    std::array<Slopes, kParts> parts;
#pragma omp parallel for
    for (int part = 0; part < kParts; ++part)
      parts[part] = slopesOf(poses, inputs, pool, weights, step * kParts + part);
    for (int part = 1; part < kParts; ++part) {
      parts[0].reader += parts[part].reader;
      parts[0].head += parts[part].head;
    }
    reader.step(parts[0].reader, static_cast<float>(step) / static_cast<float>(steps));
    head.step(parts[0].head, static_cast<float>(step) / static_cast<float>(steps));
  }
  return weights.reader;
}

void readProfiles(const Weights& reader, Lesson& poses) {
  const std::size_t features = designOf(SC_ASK_POSE).features.size();
#pragma omp parallel for
  for (std::size_t i = 0; i < poses.examples.size(); ++i) {
    sc_profiles profiles;
    Eigen::Matrix<float, SC_PROFILE_INPUTS, SC_PROFILES, Eigen::RowMajor>::Map(
        &profiles.values[0][0]) = profilesOf(poses, i).bottomRows<SC_PROFILE_INPUTS>();
    readingsOf(reader, profiles, &poses.features[i * features + SC_FIRST_SILHOUETTE]);
  }
}

}  // namespace spincue::fit
