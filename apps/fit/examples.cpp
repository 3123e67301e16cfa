#include "fit/examples.h"

#include <algorithm>
#include <optional>

#include "io/model.h"
#include "simulate/cloud.h"
#include "simulate/pose_error.h"

namespace spincue::fit {
namespace {

using Eigen::Isometry3d;
using simulate::kRightPose;

// In diameters. Between kRightPose and this, a pose is neither right nor wrong.
constexpr double kWrong = 0.15;
constexpr double kSamePlace = 0.3;
constexpr double kLeastVisible = 0.3;
constexpr std::size_t kWrongStep = 16;

// A trained model, and enough of its surface to tell how far off a pose is.
class Part {
 public:
  Part(spincue_context* context, const Shape& shape)
      : model_(io::trainModel(context, simulate::cloudOf(shape.mesh))),
        info_(spincue_model_describe(model_.get())),
        symmetric_(shape.symmetric) {
    constexpr int kProbes = 16;  // any leading part of the surface covers all of it
    Eigen::Matrix3Xd surface(3, info_.surface_points);
    spincue_model_surface(model_.get(), surface.data(), nullptr, nullptr);
    surface_ = surface.transpose().cast<float>();
    for (int i = 0; i < kProbes; ++i) probes_.emplace_back(surface_.row(i));
  }

  [[nodiscard]] const spincue_model* model() const { return model_.get(); }

  // Infinite if `slip` moves the part to some other place.
  [[nodiscard]] double error(const Isometry3d& slip) const {
    const Eigen::Vector3d centre(info_.centre);
    if (!((slip * centre - centre).norm() < kSamePlace * info_.diameter)) return INFINITY;
    const auto distance = [&](const Eigen::Vector3d& point) {
      const Eigen::Vector3f at = point.cast<float>();
      return std::sqrt(((surface_.col(0).array() - at.x()).square() +
                        (surface_.col(1).array() - at.y()).square() +
                        (surface_.col(2).array() - at.z()).square())
                           .minCoeff());
    };
    return simulate::poseError(slip, probes_, symmetric_, distance) / info_.diameter;
  }

 private:
  io::Model model_;
  spincue_model_info info_;
  Eigen::MatrixX3f surface_;
  simulate::Points probes_;
  bool symmetric_;
};

// Hears one search. A voter comes before its votes, and a vote before its rough pose, so each waits
// for the answers that follow it.
class Witness {
 public:
  Witness(const std::vector<Part>& parts, const simulate::Scan& scan, std::uint64_t number,
          Lessons& lessons)
      : parts_(parts), scan_(scan), number_(number), lessons_(lessons) {}

  static void hear(void* self, const spincue_instance* about, const sc_clues* clues) {
    static_cast<Witness*>(self)->take(*about, *clues);
  }

  void settleVoter() {
    if (voter_) keep(SC_ASK_VOTER, *voter_);
    voter_.reset();
  }

 private:
  void take(const spincue_instance& about, const sc_clues& clues) {
    lessons_.at(clues.question).rising = clues.rising;
    lessons_.at(clues.question).clue_count = clues.count;
    Example example;
    std::copy_n(clues.values, clues.count, example.clues.begin());
    if (clues.question == SC_ASK_VOTER) {
      settleVoter();
      voter_ = example;
    } else if (clues.question == SC_ASK_VOTE) {
      vote_ = example;
    } else if (answer(about, example)) {
      keep(clues.question, example);
      if (clues.question == SC_ASK_POSE) return;
      keep(SC_ASK_VOTE, withAnswer(vote_, example));
      if (voter_ && example.answer == Answer::kRight) voter_ = withAnswer(*voter_, example);
    }
  }

  static Example withAnswer(const Example& earlier, Example outcome) {
    outcome.clues = earlier.clues;
    return outcome;
  }

  // False if the pose is neither right nor wrong.
  bool answer(const spincue_instance& about, Example& example) const {
    const Isometry3d pose(Eigen::Matrix4d(about.scene_from_model).transpose());
    double least = INFINITY;
    example.group = number_ << 16U | about.model;
    for (std::size_t i = 0; i < scan_.truth.size(); ++i) {
      const simulate::Placement& truth = scan_.truth[i];
      if (truth.model != about.model) continue;
      const double error = parts_[truth.model].error(truth.scene_from_model.inverse() * pose);
      if (error >= least) continue;
      least = error;
      example.answer = error < kRightPose ? Answer::kRight : Answer::kTurned;
      if (error >= kRightPose) continue;
      example.group = number_ << 16U | (i + 1) << 8U;
      example.mostly_hidden = truth.visible < kLeastVisible;
    }
    return least < kRightPose || least > kWrong;
  }

  void keep(sc_question question, const Example& example) {
    if (question == SC_ASK_POSE || example.answer == Answer::kRight ||
        ++wrong_.at(question) % kWrongStep == 0) {
      lessons_.at(question).examples.push_back(example);
    }
  }

  const std::vector<Part>& parts_;
  const simulate::Scan& scan_;
  std::uint64_t number_;
  Lessons& lessons_;
  std::optional<Example> voter_;
  Example vote_;
  std::array<std::size_t, SC_QUESTIONS> wrong_{};
};

}  // namespace

Lesson& Lesson::operator+=(const Lesson& more) {
  rising = std::max(rising, more.rising);
  clue_count = std::max(clue_count, more.clue_count);
  examples.insert(examples.end(), more.examples.begin(), more.examples.end());
  return *this;
}

Lessons record(const Trial& trial, std::uint64_t number) {
  const io::Context owner = io::makeContext(1);  // one thread, so that the judgements come in order
  spincue_context* context = owner.get();
  std::vector<Part> parts;
  std::vector<const spincue_model*> models;
  for (const Shape& shape : trial.models)
    models.push_back(parts.emplace_back(context, shape).model());

  Lessons lessons;
  for (std::size_t i = 0; i < trial.scans.size(); ++i) {
    Witness witness(parts, trial.scans[i], number << 8U | i, lessons);
    sc_watch(context, Witness::hear, &witness);
    const io::Cloud scan = simulate::cloudOf(trial.scans[i].points, trial.scans[i].width);
    const spincue_cloud cloud = scan.view();
    spincue_find_result result;
    const spincue_status status =
        spincue_find(context, models.data(), models.size(), &cloud, nullptr, nullptr, &result);
    // A camera that happens to stand inside a body sees too little to be in the models' unit.
    if (status != SPINCUE_SCALE_MISMATCH) io::check(status, context);
    witness.settleVoter();
  }
  return lessons;
}

}  // namespace spincue::fit
