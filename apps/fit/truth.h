// A trial's trained models: searching its views for them, and telling right poses from wrong ones.
#pragma once

#include <spincue/spincue.h>

#include <memory>

#include "fit/trial.h"

namespace spincue::fit {

using Context = std::unique_ptr<spincue_context, decltype(&spincue_context_destroy)>;

// With one thread, and the same arithmetic on every processor that has AVX2.
Context makeContext();

// A near miss, a near-symmetric flip or a look-alike is neither right nor wrong.
enum class Answer : std::uint8_t { kWrong, kRight, kNeither };

struct Verdict {
  Answer answer = Answer::kWrong;
  std::size_t body = 0;  // 1 + the index in the truth of the body that the pose is at, or 0
};

// The bytes of a .cue file.
using ModelFile = std::vector<std::uint8_t>;

std::vector<ModelFile> trainModels(spincue_context* context, const Trial& trial);

class Part {
 public:
  Part(spincue_context* context, const ModelFile& file, const Shape& shape);

  [[nodiscard]] const spincue_model* model() const { return model_.get(); }
  [[nodiscard]] const Eigen::Vector3d& centre() const { return centre_; }
  [[nodiscard]] double size() const { return size_; }
  [[nodiscard]] bool closed() const { return closed_; }

  // Whether this part lies on `other`. It may be off by `tolerance` times its size, apart from any
  // turn that leaves its shape as it was.
  [[nodiscard]] Answer liesOn(const Part& other, const Eigen::Isometry3d& other_from_this,
                              double tolerance) const;

 private:
  [[nodiscard]] float distanceTo(const Eigen::Vector3f& point) const;

  std::unique_ptr<spincue_model, decltype(&spincue_model_destroy)> model_;
  Eigen::Vector3d centre_;
  double size_;
  bool closed_;
  float spacing_;
  Eigen::MatrixX3f points_, normals_;
};

using Parts = std::vector<Part>;

Parts loadParts(spincue_context* context, const std::vector<ModelFile>& files, const Trial& trial);

// Each instance's `model` is an index into `view.sought`, here and below.
std::vector<spincue_instance> search(spincue_context* context, const Parts& parts, const View& view,
                                     float min_score);

// A pose that has not been refined yet may be further off.
Verdict verdictOn(const spincue_instance& instance, bool refined, const Parts& parts,
                  const View& view);

}  // namespace spincue::fit
