#include <spincue/cue_filter.h>

#include <future>

#include "world.h"

namespace spincue::test {

class RunnerTest : public testing::Test {
 protected:
  RunnerTest() {
    cue_.setModels(world().models);
    cue_.setInputCloud(world().scene());
  }

  static pcl::Indices run(CueFilter<pcl::PointXYZ>& cue) {
    pcl::Indices kept;
    cue.filter(kept);
    return kept;
  }

  CueFilter<pcl::PointXYZ> cue_;
};

TEST_F(RunnerTest, AnyThreadCountGivesTheSame) {
  for (const unsigned int threads : {1U, 2U, 8U, ~0U}) {
    cue_.setNumberOfThreads(threads);
    EXPECT_EQ(run(cue_), keptIndices());
  }
}

TEST_F(RunnerTest, CopiesRunAtOnceOnSharedModels) {
  run(cue_);
  std::vector<CueFilter<pcl::PointXYZ>> copies(4, cue_);
  std::vector<std::future<pcl::Indices>> results;
  results.reserve(copies.size());
  for (auto& copy : copies) results.push_back(std::async(std::launch::async, run, std::ref(copy)));
  for (auto& result : results) EXPECT_EQ(result.get(), keptIndices());
}

TEST_F(RunnerTest, TheCallbackSeesProgressAndCancels) {
  double last = 0;
  cue_.setProgressCallback([&](const char* /*stage*/, double done) {
    last = done;
    return true;
  });
  EXPECT_EQ(run(cue_), keptIndices());
  EXPECT_EQ(last, 1);

  cue_.setProgressCallback([](const char* /*stage*/, double /*done*/) { return false; });
  EXPECT_TRUE(run(cue_).empty());
  EXPECT_EQ(cue_.getStatus().code, SPINCUE_CANCELLED);
  EXPECT_EQ(errorOf([&] { Model::train(polygonMeshOf(simulate::box()), cue_); }).code,
            SPINCUE_CANCELLED);
}

TEST_F(RunnerTest, AnExceptionFromTheCallbackReachesTheCaller) {
  bool throws = true;
  cue_.setProgressCallback([&](const char* /*stage*/, double /*done*/) {
    if (throws) throw std::domain_error("stop");
    return true;
  });
  EXPECT_THROW(run(cue_), std::domain_error);
  throws = false;
  EXPECT_EQ(run(cue_), keptIndices());
}

TEST_F(RunnerTest, ForcesAnInstructionSetOrSaysThatTheCpuLacksIt) {
  for (const spincue_isa isa : {SPINCUE_ISA_BASELINE, SPINCUE_ISA_AVX2, SPINCUE_ISA_AVX512}) {
    cue_.setInstructionSet(isa);
    EXPECT_EQ(run(cue_).empty(), !spincue_isa_supported(isa));
    EXPECT_EQ(cue_.getStatus().ok(), spincue_isa_supported(isa));
  }
}

}  // namespace spincue::test
