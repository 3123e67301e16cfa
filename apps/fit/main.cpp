// spincue-fit: finds the weights of the core's networks from simulated scans alone.
#include <CLI/CLI.hpp>
#include <iomanip>
#include <iostream>

#include "fit/descent.h"

namespace spincue::fit {
namespace {

Lessons recordTrials(std::size_t count) {
  std::vector<Lessons> each(count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t seed = 0; seed < count; ++seed) each[seed] = record(randomTrial(seed), seed);
  Lessons all;
  for (const Lessons& lessons : each) {
    for (std::size_t question = 0; question < all.size(); ++question)
      all.at(question) += lessons.at(question);
  }
  return all;
}

void printWeights(const Lessons& lessons) {
  constexpr std::array<const char*, SC_QUESTIONS> kNames{"voter", "vote", "rough pose", "pose"};
  const Eigen::IOFormat rows(4, Eigen::DontAlignCols, ",", ",\n", "    {", "}");
  std::cout << "/* Written by spincue-fit. */\n#include \"score/network.h\"\n\n"
            << "/* clang-format off */\nconst sc_network SC_NETWORKS[SC_NETWORK_COUNT] = {\n"
            << std::fixed;
  for (std::size_t network = 0; network < SC_NETWORK_COUNT; ++network) {
    const std::size_t question = std::min<std::size_t>(network, SC_ASK_POSE);
    const Lesson& lesson = lessons.at(question);
    const Weights weights = question == SC_ASK_POSE ? fitScore(lesson, network) : fitScreen(lesson);
    std::cout << "  /* For a " << kNames.at(question) << ", from " << lesson.examples.size()
              << " examples. */\n  {{\n"
              << weights.format(rows) << "}},\n";
  }
  std::cout << "};\n/* clang-format on */\n";
}

}  // namespace
}  // namespace spincue::fit

int main(int argc, char** argv) {
  CLI::App app(
      "Prints a new c_core/src/score/weights.c. It takes about five seconds of one core a "
      "layout.");
  std::size_t layouts = 480;
  app.add_option("--layouts", layouts, "How many to simulate; each is scanned six times")
      ->check(CLI::Range(1, 100000))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  spincue::fit::printWeights(spincue::fit::recordTrials(layouts));
}
