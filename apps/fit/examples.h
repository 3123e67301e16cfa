// What the core asks itself while it searches a trial, with the true answers.
#pragma once

#include <spincue/spincue.h>

#include <array>

#include "fit/trial.h"
extern "C" {
#include "score/network.h"
}

namespace spincue::fit {

struct Example {
  std::array<float, SC_MOST_CLUES> clues{};
  bool right = false;
  // Shared by one model's poses on one body of one scan, of which only the best would be reported.
  std::uint64_t group = 0;
  bool mostly_hidden = false;
};

// The examples of one question.
struct Lesson {
  std::size_t rising = 0;
  std::size_t clue_count = 0;
  std::vector<Example> examples;

  Lesson& operator+=(const Lesson& more);
};

using Lessons = std::array<Lesson, SC_QUESTIONS>;

// Of the wrong examples before refinement, which are very many, only a sample is kept. `number`
// keeps the groups of different trials apart.
Lessons record(const Trial& trial, std::uint64_t number);

}  // namespace spincue::fit
