// spincue._core: the C API, call for call. The package around it gives the interface.
#include <mutex>
#include <vector>

#include "views.h"

namespace spincue::python {
namespace {

using namespace py::literals;
using Matrix = std::array<double, 16>;

struct Model {
  std::shared_ptr<spincue_model> handle;
};

struct Tracker {
  Tracker() {
    if (spincue_tracker_create(&handle) != SPINCUE_OK) throw std::bad_alloc();
  }
  ~Tracker() { spincue_tracker_destroy(handle); }

  spincue_tracker* handle = nullptr;
  std::mutex in_use;
};

std::vector<const spincue_model*> handlesOf(const std::vector<Model>& models) {
  std::vector<const spincue_model*> handles;
  handles.reserve(models.size());
  for (const Model& model : models) handles.push_back(model.handle.get());
  return handles;
}

template <typename Function>
Model makeModel(int threads, const Function& function) {
  spincue_model* model = nullptr;
  Call(threads).run([&](spincue_context* context) { return function(context, &model); });
  return {{model, spincue_model_destroy}};
}

Model train(const Cloud& vertices, const MaybeBuffer& triangles, std::size_t count, int threads) {
  const Items<const std::uint32_t> corners(triangles, 3 * count, "triangles");
  return makeModel(threads, [&](spincue_context* context, spincue_model** model) {
    return spincue_model_train(context, vertices.get(), corners.get(), count, model);
  });
}

py::tuple teach(const std::vector<const Cloud*>& scans, int threads) {
  std::vector<spincue_cloud> clouds;
  clouds.reserve(scans.size());
  for (const Cloud* scan : scans) clouds.push_back(*scan->get());
  std::vector<spincue_taught_view> views(scans.size());
  const Model model = makeModel(threads, [&](spincue_context* context, spincue_model** made) {
    return spincue_teach(context, clouds.data(), clouds.size(), views.data(), made);
  });
  py::list poses;
  for (const auto& view : views) poses.append(tupleOf(view.scene_from_model, view.joined ? 16 : 0));
  return py::make_tuple(model, poses);
}

Model load(const py::bytes& file) {
  const std::string_view bytes = file;
  return makeModel(0, [&](spincue_context* context, spincue_model** model) {
    return spincue_model_load(context, bytes.data(), bytes.size(), model);
  });
}

py::bytes save(const Model& model) {
  std::string bytes(spincue_model_saved_size(model.handle.get()), '\0');
  Call().run([&](spincue_context* context) {
    return spincue_model_save(context, model.handle.get(), bytes.data(), bytes.size());
  });
  return bytes;
}

Model scale(const Model& given, double factor) {
  return makeModel(0, [&](spincue_context* context, spincue_model** model) {
    return spincue_model_scale(context, given.handle.get(), factor, model);
  });
}

py::dict describe(const Model& model) {
  const spincue_model_info info = spincue_model_describe(model.handle.get());
  py::list symmetries;
  for (std::size_t i = 0; i < info.symmetry_count; ++i)
    symmetries.append(
        py::make_tuple(tupleOf(info.symmetries[i].axis, 3), info.symmetries[i].order));
  return py::dict("centre"_a = tupleOf(info.centre, 3), "diameter"_a = info.diameter,
                  "closed"_a = info.closed, "surface_points"_a = info.surface_points,
                  "symmetries"_a = symmetries);
}

void surface(const Model& model, const py::buffer& points, const py::buffer& normals) {
  const std::size_t count = 3 * spincue_model_describe(model.handle.get()).surface_points;
  spincue_model_surface(model.handle.get(), Items<double>(points, count, "points").get(),
                        Items<float>(normals, count, "normals").get(), nullptr);
}

Cloud prepare(const Cloud& cloud, int threads) {
  spincue_scene* scene = nullptr;
  Call(threads).run(
      [&](spincue_context* context) { return spincue_scene_create(context, cloud.get(), &scene); });
  return Cloud(scene);
}

Cloud fromDepth(const py::buffer& depths, const std::array<double, 4>& intrinsics,
                double depth_scale, int threads) {
  const py::buffer_info rows = depths.request();
  if (rows.ndim != 2 || rows.strides[0] <= 0 || rows.strides[1] != rows.itemsize ||
      (rows.itemsize != sizeof(std::uint16_t) && rows.itemsize != sizeof(float)))
    raise(SPINCUE_INVALID_ARGUMENT, "a depth image must have rows and columns, and one channel");
  spincue_depth_image image{};
  image.depths = rows.ptr;
  image.type = rows.itemsize == sizeof(float) ? SPINCUE_DEPTH_FLOAT32 : SPINCUE_DEPTH_UINT16;
  image.height = rows.shape[0];
  image.width = rows.shape[1];
  image.row_stride = rows.strides[0];
  std::tie(image.fx, image.fy, image.cx, image.cy) = std::tuple_cat(intrinsics);
  image.depth_scale = depth_scale;
  spincue_scene* scene = nullptr;
  Call(threads).run(
      [&](spincue_context* context) { return spincue_scene_from_depth(context, &image, &scene); });
  return Cloud(scene);
}

py::dict dictOf(const spincue_scene_report& report, std::size_t models) {
  py::dict stages;
  for (int stage = 0; stage < SPINCUE_STAGE_COUNT; ++stage)
    stages[spincue_stage_name(static_cast<spincue_stage>(stage))] =
        report.stage_milliseconds[stage];
  return py::dict("valid_points"_a = report.valid_points, "spacing"_a = report.scan_spacing,
                  "noise"_a = report.noise,
                  "viewpoint"_a = tupleOf(report.viewpoint, report.has_viewpoint ? 3 : 0),
                  "skipped"_a = tupleOf(report.skipped, models), "stage_milliseconds"_a = stages);
}

py::dict dictOf(const spincue_instance& found) {
  return py::dict("model"_a = found.model, "pose"_a = tupleOf(found.scene_from_model, 16),
                  "score"_a = found.score, "id"_a = found.id, "centre"_a = tupleOf(found.centre, 3),
                  "visible"_a = found.visible,
                  "covered_by"_a = tupleOf(found.covered_by, found.covered_by_count),
                  "rival_poses"_a = found.rival_poses, "residual"_a = found.residual,
                  "position_uncertainty"_a = found.position_uncertainty,
                  "angle_uncertainty"_a = found.angle_uncertainty,
                  "free_shifts"_a = tupleOf(&found.free_shifts[0][0], 3 * found.free_shift_count),
                  "free_turns"_a = tupleOf(&found.free_turns[0][0], 3 * found.free_turn_count));
}

py::dict dictOf(const spincue_find_result& result, std::size_t models) {
  py::list instances;
  for (std::size_t i = 0; i < result.instance_count; ++i)
    instances.append(dictOf(result.instances[i]));
  py::list rejections;
  for (std::size_t i = 0; i < result.rejection_count; ++i) {
    const spincue_instance& candidate = result.rejections[i].candidate;
    rejections.append(py::make_tuple(candidate.model, tupleOf(candidate.scene_from_model, 16),
                                     candidate.score,
                                     spincue_objection_name(result.rejections[i].objection)));
  }
  return py::dict("instances"_a = instances, "rejections"_a = rejections,
                  "best_scores"_a = tupleOf(result.best_scores, models),
                  "timed_out"_a = result.timed_out, "report"_a = dictOf(result.scene, models));
}

py::dict cue(const std::vector<Model>& models, const Cloud& scene, std::optional<float> threshold,
             const py::buffer& scores, const py::buffer& kept, int threads) {
  spincue_cue_options options = spincue_cue_defaults();
  options.threshold = threshold.value_or(options.threshold);
  const Items<float> score_items(scores, scene.size(), "scores");
  const Items<std::uint8_t> kept_items(kept, scene.size(), "kept");
  spincue_cue_result result{};
  Call call(threads);
  call.run([&](spincue_context* context) {
    return spincue_cue(context, handlesOf(models).data(), models.size(), scene.get(), &options,
                       score_items.get(), kept_items.get(), &result);
  });
  return dictOf(result.scene, models.size());
}

py::dict find(const std::vector<Model>& models, const Cloud& scene, std::optional<float> min_score,
              bool use_cue, const Matrix& base_from_scene, const std::array<double, 6>& box,
              const MaybeBuffer& mask, std::size_t max_instances, double time_limit,
              Tracker* tracker, std::size_t max_rejections, const MaybeBuffer& labels,
              const MaybeBuffer& deviations, int threads) {
  const Items<const std::uint8_t> mask_items(mask, scene.size(), "the mask");
  const Items<std::uint32_t> label_items(labels, scene.size(), "labels");
  const Items<float> deviation_items(deviations, scene.size(), "deviations");
  spincue_find_options options = spincue_find_defaults();
  options.min_score = min_score.value_or(options.min_score);
  options.use_cue = use_cue;
  std::ranges::copy(base_from_scene, options.base_from_scene);
  std::ranges::copy(box, options.box);
  options.mask = mask_items.get();
  options.max_instances = max_instances;
  options.max_rejections = max_rejections;
  options.time_limit_milliseconds = time_limit;
  options.tracker = tracker ? tracker->handle : nullptr;
  options.deviations = deviation_items.get();
  spincue_find_result result{};
  Call call(threads);
  call.run([&](spincue_context* context) {
    const auto turn = tracker ? std::unique_lock(tracker->in_use) : std::unique_lock<std::mutex>();
    return spincue_find(context, handlesOf(models).data(), models.size(), scene.get(), &options,
                        label_items.get(), &result);
  });
  return dictOf(result, models.size());
}

py::dict refine(const std::vector<Model>& models, const Cloud& scene,
                const std::vector<std::tuple<std::size_t, Matrix, std::uint64_t>>& poses,
                const Matrix& base_from_scene, const MaybeBuffer& labels,
                const MaybeBuffer& deviations, int threads) {
  std::vector<spincue_instance> rough;
  for (const auto& [model, pose, id] : poses) {
    rough.emplace_back().model = model;
    rough.back().id = id;
    std::ranges::copy(pose, rough.back().scene_from_model);
  }
  const Items<std::uint32_t> label_items(labels, scene.size(), "labels");
  const Items<float> deviation_items(deviations, scene.size(), "deviations");
  spincue_refine_options options = spincue_refine_defaults();
  std::ranges::copy(base_from_scene, options.base_from_scene);
  options.deviations = deviation_items.get();
  spincue_find_result result{};
  Call call(threads);
  call.run([&](spincue_context* context) {
    return spincue_refine(context, handlesOf(models).data(), models.size(), scene.get(), &options,
                          rough.data(), rough.size(), label_items.get(), &result);
  });
  return dictOf(result, models.size());
}

/// Rows of index, x, y, z, scale and response, as doubles.
py::bytearray keypoints(const Cloud& cloud, const Model* model,
                        std::optional<std::pair<double, double>> scales, std::size_t max_count,
                        int threads) {
  spincue_keypoint_options options =
      model ? spincue_keypoint_model_defaults(model->handle.get()) : spincue_keypoint_defaults();
  if (scales) std::tie(options.min_scale, options.max_scale) = *scales;
  options.max_count = max_count;
  spincue_keypoint_result result{};
  Call call(threads);
  call.run([&](spincue_context* context) {
    return spincue_keypoints(context, cloud.get(), nullptr, &options, &result);
  });
  std::vector<double> rows;
  for (std::size_t i = 0; i < result.count; ++i) {
    const spincue_keypoint& point = result.keypoints[i];
    rows.insert(rows.end(), {static_cast<double>(point.index), point.position[0], point.position[1],
                             point.position[2], point.scale, point.response});
  }
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(double)};
}

void spinImages(const Cloud& cloud, const Cloud& centres, const py::buffer& radii, unsigned width,
                float support_angle_cos, const py::buffer& images, int threads) {
  const std::size_t bins = spincue_spin_bins(width);
  const Items<const float> radius_items(radii, centres.size(), "the radii");
  const Items<float> image_items(images, centres.size() * bins, "images");
  spincue_spin_options options = spincue_spin_defaults();
  options.width = width;
  options.support_angle_cos = support_angle_cos;
  spincue_spin_queries queries{};
  queries.centres = *centres.get();
  queries.radii = radius_items.get();
  Call(threads).run([&](spincue_context* context) {
    return spincue_spin_images(context, cloud.get(), &queries, &options, image_items.get(), bins);
  });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("VERSION") = spincue_version();
  module.attr("MAX_SPIN_WIDTH") = SPINCUE_MAX_SPIN_WIDTH;
  py::class_<Cloud>(module, "Cloud", py::buffer_protocol())
      .def(py::init<const py::buffer&, const MaybeBuffer&, std::size_t,
                    const std::array<double, 3>&>())
      .def_buffer(&Cloud::points);
  py::class_<Model>(module, "Model")
      .def("save", save)
      .def("scale", scale)
      .def("describe", describe)
      .def("surface", surface);
  py::class_<Tracker>(module, "Tracker").def(py::init<>());
  module.def("train", train)
      .def("teach", teach)
      .def("load", load)
      .def("prepare", prepare)
      .def("from_depth", fromDepth)
      .def("cue", cue)
      .def("find", find)
      .def("refine", refine)
      .def("keypoints", keypoints)
      .def("spin_images", spinImages);
}

}  // namespace spincue::python
