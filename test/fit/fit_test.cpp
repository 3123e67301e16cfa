#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "fit/descent.h"
#include "fit/folder.h"
#include "fit/reader.h"
#include "simulate/parts.h"

namespace spincue::fit {
namespace {

using Eigen::AngleAxisd;
using Eigen::Isometry3d;
using Eigen::Translation3d;
using Eigen::Vector3d;
using simulate::kPi;

Design designWith(const char* sign_of_y) { return {"test", {{"x", "RISES"}, {"y", sign_of_y}}, 1}; }

void add(Lesson& lesson, float x, float y, bool right, std::uint64_t group) {
  lesson.examples.push_back({group << kBodyBits, right});
  lesson.features.insert(lesson.features.end(), {x, y});
}

// Two Gaussian classes of deviation 10, whose means are 100 -+ 10 in both features. Their
// log-likelihood ratio is 0.2 (x - 100) + 0.2 (100 - y). One example in three is right.
Lesson twoGaussians() {
  simulate::Random random(1);
  Lesson lesson;
  for (std::size_t i = 0; i < 30000; ++i) {
    const double side = i % 3 == 0 ? 1 : -1;
    const auto x = static_cast<float>(100 + 10 * (random.normal() + side));
    add(lesson, x, static_cast<float>(100 + 10 * (random.normal() - side)), side > 0, i);
  }
  return lesson;
}

float oddsAt(const Weights& weights, float x, float y) {
  return oddsOf(weights, std::array{x, y}.data());
}

TEST(Descent, GivesTheCoreTheLikelihoodRatio) {
  const Weights weights = fitUnits(designWith("FALLS"), twoGaussians(), Weighing::kBalanced, 0);
  // The jitter adds about 17 to each class's variance of 100.
  for (const float x : {92.0F, 100.0F, 108.0F}) {
    for (const float y : {95.0F, 105.0F})
      EXPECT_NEAR(oddsAt(weights, x, y), 20.0 / 117 * (x - y), 0.3);
  }
  EXPECT_EQ(oddsAt(weights, NAN, 100), -INFINITY);
}

TEST(Descent, GivesTheOddsWhenExamplesWeighAlike) {
  const Lesson lesson = twoGaussians();
  const Weights weights = fitUnits(designWith("EITHER"), lesson, Weighing::kEven, 0);
  EXPECT_NEAR(oddsAt(weights, 100, 100), std::log(0.5), 0.2);
  EXPECT_NEAR(lossOf(0 * weights, lesson, Weighing::kEven), std::log(2), 1e-6);
}

TEST(Descent, LetsNoRisingFeatureLowerTheOdds) {
  const Weights weights = fitUnits(designWith("RISES"), twoGaussians(), Weighing::kBalanced, 0);
  EXPECT_GE(oddsAt(weights, 100, 130), oddsAt(weights, 100, 70));
  EXPECT_NEAR(oddsAt(weights, 108, 100), 20.0 / 117 * 8, 0.3);
}

TEST(Descent, CountsWrongPosesInFullOnlyWhereTheyWouldBeReported) {
  const auto odds_of_wrong_ones = [](bool beside_right_ones) {
    Lesson lesson;
    for (std::uint64_t body = 0; body < 100; ++body) {
      add(lesson, 1, 0, true, body);
      add(lesson, 0, 0, true, body + 100);
      add(lesson, 0, 0, false, beside_right_ones ? body : body + 200);
    }
    return oddsAt(fitUnits(designWith("EITHER"), lesson, Weighing::kBestOfGroup, 0), 0, 0);
  };
  EXPECT_GT(odds_of_wrong_ones(true), odds_of_wrong_ones(false) + 1);
}

TEST(Descent, RefusesExamplesOfOneKind) {
  Lesson lesson;
  add(lesson, 0, 0, false, 0);
  EXPECT_THROW(fitUnits(designWith("EITHER"), lesson, Weighing::kEven, 0), std::runtime_error);
}

TEST(Reader, GivesEachQuartersMeanWhicheverIsWhich) {
  Weights reader = Weights::Zero(1 + SC_PROFILE_INPUTS, SC_UNITS);
  reader(1, 2) = 1;                  // channel 2 adds the first input, where that is positive,
  reader(2, SC_UNITS / 2 + 2) = 10;  // and subtracts ten times the second
  for (const std::size_t end : {0, 1}) {
    sc_profiles profiles{};
    std::fill_n(profiles.values[0] + end * SC_QUARTER_PROFILES, SC_QUARTER_PROFILES / 2, 0.5F);
    std::fill_n(profiles.values[0] + (2 + end) * SC_QUARTER_PROFILES, SC_QUARTER_PROFILES, -1.0F);
    profiles.values[1][(2 + end) * SC_QUARTER_PROFILES] = 0.8F;
    std::array<float, SC_SILHOUETTE_FEATURES> readings{};
    readingsOf(reader, profiles, readings.data());
    decltype(readings) expected{};
    expected[2] = 0.25F;                    // the higher end
    expected[3 * SC_CHANNELS + 2] = -0.5F;  // the lower side
    EXPECT_EQ(readings, expected);
  }
}

// A pose is right if one input is high at one of its ends. Its sides, and all else, are noise.
TEST(Reader, LearnsWhatOnlyTheSilhouetteShows) {
  constexpr std::size_t kTelling = 4;
  const std::size_t features = designOf(SC_ASK_POSE).features.size();
  simulate::Random random(1);
  Lesson lesson;
  for (std::uint64_t i = 0; i < 600; ++i) {
    lesson.examples.push_back({i << kBodyBits, i % 2 == 0});
    for (std::size_t k = 0; k < features; ++k)
      lesson.features.push_back(k == 0 ? static_cast<float>(random.normal()) : 0);
    const std::size_t quarter = 2 * (i % 2) + random.below(2);
    for (std::size_t k = 0; k < std::size_t{SC_PROFILE_INPUTS} * SC_PROFILES; ++k) {
      const bool high = k / SC_QUARTER_PROFILES == kTelling * SC_QUARTERS + quarter;
      lesson.profiles.push_back(
          static_cast<std::int8_t>(random.uniform(-40, 40) + (high ? 80 : 0)));
    }
  }
  const auto loss = [&] {
    const Weights pose = fitUnits(designOf(SC_ASK_POSE), lesson, Weighing::kBalanced, 0);
    return lossOf(pose, lesson, Weighing::kBalanced);
  };
  EXPECT_GT(loss(), 0.6);
  readProfiles(fitReader(lesson, 300), lesson);
  EXPECT_LT(loss(), 0.05);
}

Networks committedNetworks() {
  std::ifstream file(WEIGHTS_FILE);
  return readNetworks(file);
}

TEST(Networks, AreReadAsWritten) {
  Networks networks = committedNetworks();
  for (Weights& weights : networks) weights.setRandom();
  std::stringstream text;
  writeNetworks(text, networks);
  const Networks read = readNetworks(text);
  for (std::size_t i = 0; i < networks.size(); ++i)
    EXPECT_TRUE(read[i].isApprox(networks[i], 1e-4F));

  std::string renamed = text.str();
  std::istringstream other_list(renamed.replace(renamed.rfind("ROW("), 4, "ROW(x"));
  EXPECT_THROW(readNetworks(other_list), std::runtime_error);
}

// Of a mesh that has slipped from its true pose, or from that of a scaled copy.
Answer answerFor(const simulate::Mesh& mesh, const Isometry3d& slip, double other_scale = 1) {
  const Context context = makeContext();
  const simulate::Mesh other = scaled(mesh, other_scale);
  Trial trial{{{mesh, Family::kBar, sizeOf(mesh)}}, {}};
  if (other_scale != 1) trial.models.push_back({other, Family::kBar, sizeOf(other)});
  const Parts parts = loadParts(context.get(), trainModels(context.get(), trial), trial);
  return parts.front().liesOn(parts.back(), slip, 0.07);
}

TEST(Truth, AllowsSymmetriesButNoSliding) {
  const simulate::Mesh rod = simulate::cylinder(5, 200);
  EXPECT_EQ(answerFor(rod, Isometry3d(AngleAxisd(kPi, Vector3d::UnitX()))), Answer::kRight);
  EXPECT_EQ(answerFor(rod, Isometry3d(Translation3d(0, 0, 20))), Answer::kWrong);
  const Isometry3d quarter(AngleAxisd(kPi / 2, Vector3d::UnitZ()));
  EXPECT_EQ(answerFor(simulate::box(100, 60, 30), quarter), Answer::kWrong);
}

TEST(Truth, LeavesNearSymmetriesAndLookAlikesOpen) {
  simulate::Mesh keyed = simulate::cylinder(40, 20);
  append(keyed, moved(simulate::box(24, 16, 20), Isometry3d(Translation3d(44, 0, 0))));
  EXPECT_EQ(answerFor(keyed, Isometry3d(AngleAxisd(kPi / 2, Vector3d::UnitZ()))), Answer::kNeither);
  EXPECT_EQ(answerFor(keyed, Isometry3d::Identity(), 1.02), Answer::kNeither);
  EXPECT_EQ(answerFor(keyed, Isometry3d::Identity(), 1.25), Answer::kWrong);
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
  Trial trial{{{part, Family::kMachined, 150}}, {{scan(scene, simulate::kinect(), 1), {0}}}};
  const Context context = makeContext();
  const Parts parts = loadParts(context.get(), trainModels(context.get(), trial), trial);
  const auto lessons = [&] {
    Lessons all;
    for (const Pass& pass : kPasses)
      record(context.get(), parts, trial.views[0], 0, pass, committedNetworks(), all);
    // Voters are not asked about in so small a scene.
    return std::vector<Lesson>{all[SC_ASK_VOTE], all[SC_ASK_ROUGH], all[SC_ASK_FIT],
                               all[SC_ASK_POSE], all[SC_ASK_REPORT]};
  };
  for (const Lesson& lesson : lessons()) EXPECT_EQ(instancesFound(lesson), 2U);
  for (auto& truth : trial.views[0].scan.truth) truth.scene_from_model.translation().x() += 45;
  for (const Lesson& lesson : lessons()) {
    EXPECT_FALSE(lesson.examples.empty());
    EXPECT_EQ(instancesFound(lesson), 0U);
  }
}

TEST(Trials, DependOnTheSeedAloneAndAreKeptWhole) {
  const auto trial = [](std::uint64_t seed) {
    return plainTrial(Family::kNut, Place::kRows, Camera::kStereo, seed);
  };
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / "spincue-fit-test";
  const Folder folder(path);
  folder.save(0, trial(1));
  const Trial kept = folder.trial(0);
  const Trial again = trial(1);
  EXPECT_EQ(kept.models.at(0).mesh.vertices, again.models[0].mesh.vertices);
  EXPECT_EQ(kept.views.at(0).scan.points.size(), again.views[0].scan.points.size());
  EXPECT_EQ(kept.views[0].scan.truth.at(1).visible, again.views[0].scan.truth[1].visible);
  EXPECT_NE(kept.models[0].mesh.vertices, trial(2).models[0].mesh.vertices);
  std::filesystem::resize_file(path / "trial-0", 1000);
  EXPECT_THROW(static_cast<void>(folder.trial(0)), std::runtime_error);
  std::filesystem::remove_all(path);
}

}  // namespace
}  // namespace spincue::fit
