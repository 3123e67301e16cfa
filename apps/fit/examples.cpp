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
constexpr double kTouching = 0.04;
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
      return distanceTo(point.cast<float>(), surface_.rows());
    };
    return simulate::poseError(slip, probes_, symmetric_, distance) / info_.diameter;
  }

  [[nodiscard]] bool touches(const Eigen::Vector3f& point) const {
    constexpr Eigen::Index kSpread = 512;
    return (point - Eigen::Vector3d(info_.centre).cast<float>()).norm() < 0.6 * info_.diameter &&
           distanceTo(point, std::min(kSpread, surface_.rows())) < kTouching * info_.diameter;
  }

 private:
  // To the nearest of the surface's first `count` points.
  [[nodiscard]] double distanceTo(const Eigen::Vector3f& point, Eigen::Index count) const {
    const auto along = [&](int axis) {
      return (surface_.col(axis).head(count).array() - point[axis]).square();
    };
    return std::sqrt((along(0) + along(1) + along(2)).minCoeff());
  }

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
    } else if (answer(about, clues.question == SC_ASK_POSE, example)) {
      keep(clues.question, example);
      if (clues.question == SC_ASK_POSE) return;
      keep(SC_ASK_VOTE, withAnswer(vote_, example));
      if (voter_ && example.right) voter_ = withAnswer(*voter_, example);
    }
  }

  static Example withAnswer(const Example& earlier, Example outcome) {
    outcome.clues = earlier.clues;
    return outcome;
  }

  // False if the pose is neither right nor wrong.
  bool answer(const spincue_instance& about, bool refined, Example& example) const {
    const Isometry3d pose(Eigen::Matrix4d(about.scene_from_model).transpose());
    const Part& part = parts_[about.model];
    double least = INFINITY;
    std::size_t label = 0;
    for (std::size_t i = 0; i < scan_.truth.size(); ++i) {
      const simulate::Placement& truth = scan_.truth[i];
      if (truth.model != about.model) continue;
      const double error = part.error(truth.scene_from_model.inverse() * pose);
      if (error >= least) continue;
      least = error;
      label = i + 1;
    }
    example.right = least < kRightPose;
    example.mostly_hidden = example.right && scan_.truth[label - 1].visible < kLeastVisible;
    if (!example.right) label = refined ? labelUnder(part, pose) : 0;
    example.group = number_ << 16U | label << 8U | about.model;
    return example.right || least > kWrong;
  }

  // The commonest among the scan's points that lie on the part.
  [[nodiscard]] std::size_t labelUnder(const Part& part, const Isometry3d& pose) const {
    constexpr std::size_t kStep = 23;
    const Eigen::Isometry3f part_from_scene = pose.inverse().cast<float>();
    std::vector<int> counts(scan_.truth.size() + 1);
    for (std::size_t i = 0; i < scan_.labels.size(); i += kStep) {
      if (scan_.labels[i] > 0 && part.touches(part_from_scene * scan_.points[i]))
        ++counts[scan_.labels[i]];
    }
    return std::max_element(counts.begin(), counts.end()) - counts.begin();
  }

  void keep(sc_question question, const Example& example) {
    if (question == SC_ASK_POSE || example.right || ++wrong_.at(question) % kWrongStep == 0) {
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
