// Floors for recall and ceilings for false reports, with the core's own weights. The seeds are not
// among those of the fit.
#include <gtest/gtest.h>

#include <algorithm>

#include "fit/tally.h"

namespace spincue::fit {
namespace {

constexpr std::uint64_t kFirstSeed = 1000001;

struct Case {
  Family family;
  Place place;
  Camera camera;
};

Count countOf(const std::vector<Case>& cases, float least_visible = 0) {
  const Context context = makeContext();
  Tally tally;
  std::uint64_t seed = kFirstSeed;
  for (const auto& [family, place, camera] : cases) {
    const Trial trial = plainTrial(family, place, camera, seed++);
    const Parts parts = loadParts(context.get(), trainModels(context.get(), trial), trial);
    const View& view = trial.views.at(0);
    auto reports = search(context.get(), parts, view, spincue_find_defaults().min_score);
    const auto hidden = [&](const spincue_instance& found) {
      return found.visible < least_visible;
    };
    std::erase_if(reports, hidden);
    tally.add(reports, trial, parts, view);
  }
  return tally.total();
}

// The defaults hold unless a case is known to be harder.
struct Limits {
  double least_recall = 0.85;
  std::size_t most_false = 3;
};

Limits limitsOf(Camera camera) {
  if (camera == Camera::kFringeOnMetal) return {0.75, 3};
  return camera == Camera::kSpeckle || camera == Camera::kStereo ? Limits{0.7, 4} : Limits{};
}

Limits limitsOf(Family family) {
  switch (family) {
    case Family::kBentSheet:
      return {0.5, 7};
    case Family::kShell:
    case Family::kCarton:
      return {0.6, 3};
    case Family::kBar:
    case Family::kFastener:
      return {0.85, 5};
    default:
      return {};
  }
}

void expectWithin(const Limits& limits, const Count& count) {
  EXPECT_GE(count.instances, 10U);
  EXPECT_GE(static_cast<double>(count.found),
            limits.least_recall * static_cast<double>(count.instances));
  EXPECT_LE(count.false_reports, limits.most_false);
}

std::string testName(std::string name) {
  std::ranges::replace(name, ' ', '_');
  return name;
}

class EachCamera : public testing::TestWithParam<std::size_t> {};

TEST_P(EachCamera, FindsPartsInBinsAndOnBenches) {
  const auto camera = static_cast<Camera>(GetParam());
  expectWithin(limitsOf(camera), countOf({{Family::kFitting, Place::kBin, camera},
                                          {Family::kForging, Place::kBench, camera},
                                          {Family::kHousing, Place::kBin, camera},
                                          {Family::kFigurine, Place::kTable, camera}}));
}

// A rail's end looks like a bar, and a rim's corner like an angle plate, if the rest might be
// hidden.
TEST_P(EachCamera, FindsNothingToPickInEmptyBinsAndOnCounters) {
  const auto camera = static_cast<Camera>(GetParam());
  const std::vector<Case> cases{{Family::kBar, Place::kBare, camera},
                                {Family::kPlate, Place::kBare, camera},
                                {Family::kCarton, Place::kBare, camera},
                                {Family::kBar, Place::kBare, camera}};
  EXPECT_LE(countOf(cases).false_reports, 2U);
  EXPECT_EQ(countOf(cases, 0.7F).false_reports, 0U);
}

INSTANTIATE_TEST_SUITE_P(Quality, EachCamera, testing::Range<std::size_t>(0, kCameraNames.size()),
                         [](const auto& test) { return testName(kCameraNames.at(test.param)); });

class EachFamily : public testing::TestWithParam<std::size_t> {};

TEST_P(EachFamily, IsFoundHeapedPackedAndSpread) {
  const auto family = static_cast<Family>(GetParam());
  expectWithin(limitsOf(family), countOf({{family, Place::kBin, Camera::kFringe},
                                          {family, Place::kRows, Camera::kFringe},
                                          {family, Place::kBench, Camera::kFringe}}));
}

INSTANTIATE_TEST_SUITE_P(Quality, EachFamily, testing::Range<std::size_t>(0, kFamilyNames.size()),
                         [](const auto& test) { return testName(kFamilyNames.at(test.param)); });

}  // namespace
}  // namespace spincue::fit
