#include "fit/truth.h"

#include <stdexcept>

namespace spincue::fit {
namespace {

using Eigen::Isometry3d;

// In sizes: the mean error of a right pose, before and after refinement, and of a near miss.
constexpr double kRoughTolerance = 0.1;
constexpr double kTolerance = 0.07;
constexpr double kNearMiss = 0.13;
// In sizes: surfaces this close on average differ only in detail.
constexpr double kAlike = 0.03;
// In sizes: a pose this near to a body's centre is at that body.
constexpr double kSamePlace = 0.45;
constexpr int kProbes = 48;  // any leading part of a model's surface covers all of it

void check(spincue_status status, const spincue_context* context) {
  if (status != SPINCUE_OK) throw std::runtime_error(spincue_context_message(context));
}

spincue_cloud cloudOf(const simulate::Points& points, std::size_t width) {
  spincue_cloud cloud{};
  cloud.points = points.data();
  cloud.count = points.size();
  cloud.stride = sizeof(Eigen::Vector3f);
  cloud.width = width;
  return cloud;
}

spincue_model* load(spincue_context* context, const ModelFile& file) {
  spincue_model* model = nullptr;
  check(spincue_model_load(context, file.data(), file.size(), &model), context);
  return model;
}

}  // namespace

Context makeContext() {
  spincue_context_options options = spincue_context_defaults();
  options.threads = 1;
  if (spincue_isa_supported(SPINCUE_ISA_AVX2)) options.isa = SPINCUE_ISA_AVX2;
  spincue_context* context = nullptr;
  if (spincue_context_create(&options, &context) != SPINCUE_OK) throw std::bad_alloc();
  return {context, spincue_context_destroy};
}

std::vector<ModelFile> trainModels(spincue_context* context, const Trial& trial) {
  std::vector<ModelFile> files;
  for (const auto& [mesh, family, size] : trial.models) {
    const spincue_cloud vertices = cloudOf(mesh.vertices, 0);
    const std::uint32_t* triangles = mesh.triangles.empty() ? nullptr : mesh.triangles[0].data();
    spincue_model* model = nullptr;
    check(spincue_model_train(context, &vertices, triangles, mesh.triangles.size(), &model),
          context);
    ModelFile& file = files.emplace_back(spincue_model_saved_size(model));
    const spincue_status status = spincue_model_save(context, model, file.data(), file.size());
    spincue_model_destroy(model);
    check(status, context);
  }
  return files;
}

Part::Part(spincue_context* context, const ModelFile& file, const Shape& shape)
    : model_(load(context, file), spincue_model_destroy) {
  const spincue_model_info info = spincue_model_describe(model());
  centre_ = Eigen::Vector3d(info.centre);
  size_ = shape.size;
  closed_ = info.closed;
  spacing_ = static_cast<float>(info.spacing);
  Eigen::Matrix3Xd points(3, info.surface_points);
  Eigen::Matrix3Xf normals(3, info.surface_points);
  spincue_model_surface(model(), points.data(), normals.data(), nullptr);
  points_ = points.transpose().cast<float>();
  normals_ = normals.transpose();
}

float Part::distanceTo(const Eigen::Vector3f& point) const {
  const auto along = [&](int axis) { return (points_.col(axis).array() - point[axis]).square(); };
  const Eigen::ArrayXf squares = along(0) + along(1) + along(2);
  const float least = squares.minCoeff();
  const Eigen::Index nearest = std::ranges::find(squares, least) - squares.begin();
  // Between its points, the surface is their tangent planes.
  const float height = normals_.row(nearest).dot(point.transpose() - points_.row(nearest));
  return std::max(std::abs(height), std::sqrt(least) - spacing_);
}

Answer Part::liesOn(const Part& other, const Isometry3d& other_from_this, double tolerance) const {
  const double shift = (other_from_this * centre_ - other.centre_).norm() / size_;
  if (!(shift < kNearMiss) || std::abs(other.size_ / size_ - 1) > kNearMiss) return Answer::kWrong;
  const Eigen::Isometry3f slip = other_from_this.cast<float>();
  const auto probe = [&](int i) { return Eigen::Vector3f(points_.row(i % points_.rows())); };
  double direct = &other == this ? 0 : INFINITY;
  for (int i = 0; i < kProbes; ++i) direct += (slip * probe(i) - probe(i)).norm() / kProbes / size_;
  if (direct < tolerance) return Answer::kRight;
  const double far = 0.6 * tolerance;
  double mean = 0;
  double worst = 0;
  for (int i = 0; i < kProbes && (worst < far || mean < kAlike); ++i) {
    const double distance = other.distanceTo(slip * probe(i)) / size_;
    mean += distance / kProbes;
    worst = std::max(worst, distance);
  }
  if (&other == this && shift < tolerance && worst < far) return Answer::kRight;
  return direct < kNearMiss || mean < kAlike ? Answer::kNeither : Answer::kWrong;
}

Parts loadParts(spincue_context* context, const std::vector<ModelFile>& files, const Trial& trial) {
  Parts parts;
  parts.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i)
    parts.emplace_back(context, files[i], trial.models.at(i));
  return parts;
}

std::vector<spincue_instance> search(spincue_context* context, const Parts& parts, const View& view,
                                     float min_score) {
  std::vector<const spincue_model*> models;
  models.reserve(view.sought.size());
  for (const std::size_t model : view.sought) models.push_back(parts[model].model());
  const spincue_cloud cloud = cloudOf(view.scan.points, view.scan.width);
  spincue_find_options options = spincue_find_defaults();
  options.min_score = min_score;
  spincue_find_result result{};
  const spincue_status status =
      spincue_find(context, models.data(), models.size(), &cloud, &options, nullptr, &result);
  // A camera that happens to stand inside a body sees too little to be in the models' unit.
  if (status == SPINCUE_SCALE_MISMATCH || status == SPINCUE_BAD_GEOMETRY) return {};
  check(status, context);
  return {result.instances, result.instances + result.instance_count};
}

Verdict verdictOn(const spincue_instance& instance, bool refined, const Parts& parts,
                  const View& view) {
  const Isometry3d pose(Eigen::Matrix4d(instance.scene_from_model).transpose());
  const Part& part = parts[view.sought[instance.model]];
  Verdict verdict;
  double nearest = kSamePlace * part.size();
  for (std::size_t i = 0; i < view.scan.truth.size(); ++i) {
    const simulate::Placement& truth = view.scan.truth[i];
    const Part& there = parts[truth.model];
    const double distance = (truth.scene_from_model * there.centre() - pose * part.centre()).norm();
    if (!(distance < kSamePlace * part.size())) continue;
    Answer answer = part.liesOn(there, truth.scene_from_model.inverse() * pose,
                                refined ? kTolerance : kRoughTolerance);
    // One side of a can fits it all the way round.
    if (answer == Answer::kWrong && refined && &there == &part && !part.closed())
      answer = Answer::kNeither;
    // Thin parts lie within the tolerance of those under them, so the nearest is the one.
    const bool better = answer == verdict.answer
                            ? distance < nearest
                            : answer == Answer::kRight || verdict.answer == Answer::kWrong;
    if (!better) continue;
    verdict = {answer, i + 1};
    nearest = distance;
  }
  return verdict;
}

}  // namespace spincue::fit
