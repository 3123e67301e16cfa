// What the core asks itself while it searches a view, with the true answers.
#pragma once

#include "fit/networks.h"
#include "fit/truth.h"

namespace spincue::fit {

// A group's low bits tell the body, and the others the scan and the model.
inline constexpr unsigned kBodyBits = 24;

inline constexpr float kProfileSteps = 127;

struct Example {
  // Shared by one model's poses on one body of one scan, of which only the best would be reported.
  std::uint64_t group = 0;
  bool right = false;
  bool mostly_hidden = false;
  bool on_body = false;  // rightly or wrongly
};

// The examples of one question. `profile` has none of its own: it learns from those of `pose`.
struct Lesson {
  std::vector<Example> examples;
  std::vector<float> features;        // example after example
  std::vector<std::int8_t> profiles;  // of poses: a sc_profiles each, times kProfileSteps

  Lesson& operator+=(const Lesson& more);
};

using Lessons = std::array<Lesson, SC_QUESTIONS>;

// The networks are fitted in this order. Each pass searches with the networks of the passes before
// it, and with no others, so the result does not depend on the weights that the core has now.
struct Pass {
  std::size_t first, last;  // its questions
  std::size_t view_step;    // it takes one view in this many
};
inline constexpr std::array kPasses{Pass{SC_ASK_VOTER, SC_ASK_ROUGH, 5},
                                    Pass{SC_ASK_FIT, SC_ASK_POSE, 1},
                                    Pass{SC_ASK_REPORT, SC_ASK_REPORT, 1}};

// Of the wrong examples before refinement, which are very many, only a sample is kept. `number`
// keeps the groups of different views apart.
void record(spincue_context* context, const Parts& parts, const View& view, std::uint64_t number,
            const Pass& pass, const Networks& networks, Lessons& lessons);

// `search`, with these networks in place of the core's.
std::vector<spincue_instance> searchWith(const Networks& networks, spincue_context* context,
                                         const Parts& parts, const View& view, float min_score);

}  // namespace spincue::fit
