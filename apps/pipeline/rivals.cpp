#include "pipeline/rivals.h"

#include <pcl/common/point_tests.h>
#include <pcl/keypoints/iss_3d.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "pipeline/sampling.h"
#include "pipeline/silence.h"

namespace spincue::pipeline {
namespace {

// In ASDK's smallest scales: the 6 and 4 point spacings of PCL's documentation.
constexpr double kIssSalientRadius = 3;
constexpr double kIssPeakRadius = 2;
constexpr int kIssTries = 4;

}  // namespace

WordSet chooseWords(const Model& model, Words choice) {
  if (choice == Words::SPCA) return informativeWords(model);
  if (choice == Words::ALL) return WordSet().set();
  const spincue_words_info info = spincue_model_words(model.get());
  std::mt19937 random;
  std::array<double, SPINCUE_WORD_COUNT> merit{};
  for (std::size_t word = 0; word < merit.size(); ++word) {
    merit[word] = choice == Words::RANDOM ? static_cast<double>(random()) : info.frequency[word];
  }
  std::array<std::size_t, SPINCUE_WORD_COUNT> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return merit[a] > merit[b]; });
  WordSet words;
  for (std::size_t rank = 0; rank < info.kept_count; ++rank) words.set(order[rank]);
  return words;
}

Cloud uniformKeypoints(const Surface& surface, std::size_t count) {
  return thinned(*surface.points, count);
}

Cloud issKeypoints(const Cloud::ConstPtr& cloud, double scale, std::size_t count, int threads) {
  const auto finite = pcl::make_shared<Cloud>();
  for (const pcl::PointXYZ& point : *cloud) {
    if (pcl::isFinite(point)) finite->push_back(point);
  }
  const Silence silence;
  Cloud keypoints;
  double peak_radius = kIssPeakRadius * scale;
  for (int tries = 0; tries < kIssTries && keypoints.size() < count; ++tries) {
    pcl::ISSKeypoint3D<pcl::PointXYZ, pcl::PointXYZ> detector(kIssSalientRadius * scale);
    detector.setNonMaxRadius(peak_radius);
    detector.setNumberOfThreads(threadCount(threads));
    detector.setInputCloud(finite);
    keypoints.clear();
    detector.compute(keypoints);
    peak_radius *= 0.75;
  }
  return thinned(keypoints, count);
}

}  // namespace spincue::pipeline
