#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "fit/descent.h"
#include "simulate/parts.h"

namespace spincue::fit {
namespace {

// Two Gaussian classes of deviation 10, whose means are 100 -+ 10 in both clues. Their
// log-likelihood ratio is 0.2 (x - 100) + 0.2 (100 - y), or without y if that may only rise.
Lesson twoGaussians(std::size_t rising) {
  simulate::Random random(1);
  Lesson lesson{rising, 2, std::vector<Example>(30000)};
  for (std::size_t i = 0; i < lesson.examples.size(); ++i) {
    Example& example = lesson.examples[i];
    const double side = i % 3 == 0 ? 1 : -1;
    example.clues[0] = static_cast<float>(100 + 10 * (random.normal() + side));
    example.clues[1] = static_cast<float>(100 + 10 * (random.normal() - side));
    example.right = side > 0;
    example.group = i;
  }
  return lesson;
}

float coreOdds(const Weights& weights, float x, float y) {
  sc_network network{};
  std::copy_n(weights.data(), weights.size(), &network.weights[0][0]);
  const std::array<float, 2> values{x, y};
  const sc_clues clues{SC_ASK_VOTE, 0, values.size(), values.data()};
  return sc_network_odds(&network, &clues);
}

TEST(Descent, GivesTheCoreTheLikelihoodRatio) {
  const Weights weights = fitScreen(twoGaussians(1));
  for (const float x : {92.0F, 100.0F, 108.0F}) {
    for (const float y : {95.0F, 105.0F}) EXPECT_NEAR(coreOdds(weights, x, y), 0.2 * (x - y), 0.3);
  }
  EXPECT_EQ(coreOdds(weights, NAN, 100), -INFINITY);
}

TEST(Descent, LetsNoRisingClueLowerTheOdds) {
  const Weights weights = fitScreen(twoGaussians(2));
  EXPECT_GE(coreOdds(weights, 100, 130), coreOdds(weights, 100, 70));
  EXPECT_NEAR(coreOdds(weights, 108, 100), 1.6, 0.3);
}

TEST(Descent, CountsWrongPosesInFullOnlyWhereTheyWouldBeReported) {
  const auto odds_of_wrong_ones = [](bool beside_right_ones) {
    Lesson lesson{1, 2, {}};
    for (std::uint64_t body = 0; body < 100; ++body) {
      lesson.examples.push_back({{1, 0}, true, body});
      lesson.examples.push_back({{0, 0}, true, body + 100});
      lesson.examples.push_back({{0, 0}, false, beside_right_ones ? body : body + 200});
    }
    return coreOdds(fitScore(lesson, 1), 0, 0);
  };
  EXPECT_GT(odds_of_wrong_ones(true), odds_of_wrong_ones(false) + 1);
}

TEST(Descent, RefusesExamplesOfOneKind) {
  EXPECT_THROW(fitScore(Lesson{1, 1, std::vector<Example>(5)}, 1), std::runtime_error);
}

std::size_t instancesFound(const Lesson& lesson) {
  std::set<std::uint64_t> groups;
  for (const Example& example : lesson.examples) {
    if (example.right) groups.insert(example.group);
  }
  return groups.size();
}

TEST(Examples, AreRightOnlyAtTheTruePoses) {
  const simulate::Mesh part = simulate::machinedPart(1, 150, 40);
  const simulate::Scene scene = simulate::tableScene({part}, {2, 2, 0, 700, 60, 1}, 1);
  Trial trial{{{part}}, {scan(scene, simulate::kinect(), 1)}};
  for (const Lesson& lesson : record(trial, 0)) EXPECT_EQ(instancesFound(lesson), 2U);
  for (auto& truth : trial.scans[0].truth) truth.scene_from_model.translation().x() += 25;
  for (const Lesson& lesson : record(trial, 0)) {
    EXPECT_FALSE(lesson.examples.empty());
    EXPECT_EQ(instancesFound(lesson), 0U);
  }
}

TEST(Trials, DependOnTheSeedAlone) {
  constexpr std::uint64_t kTurntable = 7;  // the quickest kind
  const auto vertices = randomTrial(kTurntable).models.at(0).mesh.vertices;
  EXPECT_EQ(vertices, randomTrial(kTurntable).models.at(0).mesh.vertices);
  EXPECT_NE(vertices, randomTrial(kTurntable + 12).models.at(0).mesh.vertices);
}

}  // namespace
}  // namespace spincue::fit
