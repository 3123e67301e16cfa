#include "fit/examples.h"

#include <algorithm>
#include <functional>
#include <optional>
extern "C" {
#include "score/judge.h"
}

namespace spincue::fit {
namespace {

constexpr double kLeastVisible = 0.3;
constexpr std::size_t kWrongStep = 8;
// In log-odds. Poses that the screens would just turn down are refined too, as further examples.
constexpr float kLeeway = 0.7F;
// In log-odds: what stands in for a network that has not been fitted yet.
constexpr float kSurelyRight = 3;
constexpr float kSurelyWrong = -20;

using Judge = std::function<float(sc_question, const float*, const sc_subject*)>;
thread_local Judge judge_of_thread;
thread_local const Weights* reader_of_thread;  // null until it has been fitted
thread_local sc_profiles last_profiles;

// Hears one search. A voter comes before its votes, and a vote before its rough pose, so each waits
// for the answers that follow it.
class Recorder {
 public:
  Recorder(const Parts& parts, const View& view, std::uint64_t number, const Pass& pass,
           const Networks& networks, Lessons& lessons)
      : parts_(parts),
        view_(view),
        number_(number),
        pass_(pass),
        networks_(networks),
        lessons_(lessons) {}

  float hear(sc_question question, const float* features, const sc_subject* subject) {
    if (question < pass_.first) {
      const bool lenient = question == SC_ASK_ROUGH && pass_.last == SC_ASK_POSE;
      return oddsOf(networks_.at(question), features) + (lenient ? kLeeway : 0);
    }
    // The last pass, which follows the reports, asks about some poses again.
    concluded_ |= question == SC_ASK_REPORT;
    if (question > pass_.last || (concluded_ && question != SC_ASK_REPORT)) return kSurelyWrong;
    if (question == SC_ASK_VOTER) {
      settleVoter();
      voter_ = Example{};
      voter_model_ = sc_subject_instance(subject).model;
    }
    asked_.at(question).assign(features, features + designOf(question).features.size());
    if (question < SC_ASK_ROUGH) return INFINITY;

    const std::optional<Example> example =
        answer(sc_subject_instance(subject), question != SC_ASK_ROUGH);
    if (!example) return kSurelyWrong;
    keep(question, *example);
    if (question == SC_ASK_FIT) return INFINITY;
    if (question != SC_ASK_ROUGH)
      return example->right && question == SC_ASK_POSE ? kSurelyRight : kSurelyWrong;
    if (!asked_[SC_ASK_VOTE].empty()) keep(SC_ASK_VOTE, *example);
    // The voters of some models are not asked about.
    if (voter_ && example->right && sc_subject_instance(subject).model == voter_model_)
      voter_ = example;
    return kSurelyWrong;
  }

  void settleVoter() {
    if (voter_) keep(SC_ASK_VOTER, *voter_);
    voter_.reset();
  }

 private:
  [[nodiscard]] std::optional<Example> answer(const spincue_instance& about, bool refined) const {
    const Verdict verdict = verdictOn(about, refined, parts_, view_);
    if (verdict.answer == Answer::kNeither) return std::nullopt;
    Example example;
    example.right = verdict.answer == Answer::kRight;
    example.on_body = verdict.body > 0;
    example.mostly_hidden =
        example.right && view_.scan.truth[verdict.body - 1].visible < kLeastVisible;
    example.group = (number_ << 8U | about.model) << kBodyBits |
                    (verdict.body > 0 ? verdict.body : placeOf(about));
    return example;
  }

  // A number for the cube, one size wide, that a pose lies in. It is no body's.
  [[nodiscard]] std::uint64_t placeOf(const spincue_instance& about) const {
    const Part& part = parts_[view_.sought[about.model]];
    const Eigen::Isometry3d pose(Eigen::Matrix4d(about.scene_from_model).transpose());
    const Eigen::Vector3d cube = (pose * part.centre() / part.size()).array().floor();
    std::uint64_t number = 1;
    for (const double index : cube) number = number << 7U | (std::llround(index) & 127);
    return number;
  }

  void keep(sc_question question, const Example& example) {
    const std::vector<float>& features = asked_.at(question);
    if (question <= SC_ASK_ROUGH && !example.right && ++wrong_.at(question) % kWrongStep != 0)
      return;
    if (!std::ranges::all_of(features, [](float x) { return std::isfinite(x); })) return;
    Lesson& lesson = lessons_.at(question);
    lesson.examples.push_back(example);
    lesson.features.insert(lesson.features.end(), features.begin(), features.end());
    if (question != SC_ASK_POSE) return;
    for (const auto& row : last_profiles.values) {
      for (const float value : row)
        lesson.profiles.push_back(static_cast<std::int8_t>(std::lrint(value * kProfileSteps)));
    }
  }

  const Parts& parts_;
  const View& view_;
  std::uint64_t number_;
  const Pass& pass_;
  const Networks& networks_;
  Lessons& lessons_;
  std::array<std::vector<float>, SC_QUESTIONS> asked_;  // the last features of each question
  std::optional<Example> voter_;
  std::size_t voter_model_ = 0;
  bool concluded_ = false;
  std::array<std::size_t, SC_QUESTIONS> wrong_{};
};

}  // namespace

Lesson& Lesson::operator+=(const Lesson& more) {
  examples.insert(examples.end(), more.examples.begin(), more.examples.end());
  features.insert(features.end(), more.features.begin(), more.features.end());
  profiles.insert(profiles.end(), more.profiles.begin(), more.profiles.end());
  return *this;
}

void record(spincue_context* context, const Parts& parts, const View& view, std::uint64_t number,
            const Pass& pass, const Networks& networks, Lessons& lessons) {
  Recorder recorder(parts, view, number, pass, networks, lessons);
  judge_of_thread = [&](auto... question) { return recorder.hear(question...); };
  reader_of_thread = pass.first > SC_ASK_POSE ? &networks[SC_ASK_PROFILE] : nullptr;
  search(context, parts, view, spincue_find_defaults().min_score);
  judge_of_thread = nullptr;
  recorder.settleVoter();
}

std::vector<spincue_instance> searchWith(const Networks& networks, spincue_context* context,
                                         const Parts& parts, const View& view, float min_score) {
  judge_of_thread = [&](sc_question question, const float* features, const sc_subject*) {
    return oddsOf(networks.at(question), features);
  };
  reader_of_thread = &networks[SC_ASK_PROFILE];
  std::vector<spincue_instance> reports = search(context, parts, view, min_score);
  judge_of_thread = nullptr;
  return reports;
}

}  // namespace spincue::fit

// The linker takes these, and leaves the core's in its archive.
float sc_judge(sc_question question, const float* features, const sc_subject* subject) {
  return spincue::fit::judge_of_thread(question, features, subject);
}

void sc_judge_silhouette(spincue_isa /*isa*/, const sc_profiles* profiles, float* readings) {
  using namespace spincue::fit;
  last_profiles = *profiles;
  std::fill_n(readings, SC_SILHOUETTE_FEATURES, 0);
  if (reader_of_thread) readingsOf(*reader_of_thread, *profiles, readings);
}
