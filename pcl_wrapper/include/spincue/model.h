// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <pcl/PolygonMesh.h>
#include <pcl/point_cloud.h>
#include <pcl/point_types.h>
#include <spincue/cloud_view.h>
#include <spincue/detail/file.h>
#include <spincue/runner.h>
#include <spincue/spincue.h>
#include <spincue/status.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace spincue {

/** A trained model. It is immutable: copies share it, and any number of threads may use it.
 * Calls that fail throw Error. A Runner argument gives the threads and the progress callback. */
class Model {
 public:
  /** Holds nothing yet. */
  Model() = default;

  /** Takes ownership of a model from the C API. */
  explicit Model(spincue_model* model) : model_(model, spincue_model_destroy) {}
  explicit Model(std::shared_ptr<const spincue_model> model) : model_(std::move(model)) {}

  /** From a scan or a closed cloud. Uses its normals, if any, and its sensor_origin_. */
  template <typename PointT>
  static Model train(const pcl::PointCloud<PointT>& cloud, const Runner& runner = {}) {
    return train(CloudView(cloud), {}, runner);
  }

  /** Faces may be concave, with up to SPINCUE_MAX_CORNERS. With no faces, it counts as a cloud. */
  static Model train(const pcl::PolygonMesh& mesh, const Runner& runner = {}) {
    std::vector<std::uint32_t> corners;
    std::vector<std::uint32_t> sizes;
    for (const pcl::Vertices& face : mesh.polygons) {
      corners.insert(corners.end(), face.vertices.begin(), face.vertices.end());
      sizes.push_back(static_cast<std::uint32_t>(face.vertices.size()));
    }
    const CloudView vertices(mesh.cloud);
    const spincue_faces faces{corners.data(), sizes.data(), sizes.size(), {}};
    std::vector<std::uint32_t> triangles(3 * spincue_triangle_count(&faces));
    runOrThrow({}, "", [&](spincue_context* context) {
      return spincue_triangulate(context, vertices.get(), &faces, triangles.data());
    });
    return train(vertices, triangles, runner);
  }

  /** `triangles` holds three vertex indices for each, or nothing for a cloud. */
  static Model train(const CloudView& vertices, const std::vector<std::uint32_t>& triangles,
                     const Runner& runner = {}) {
    return make(runner, "", [&](spincue_context* context, spincue_model** model) {
      return spincue_model_train(context, vertices.get(),
                                 triangles.empty() ? nullptr : triangles.data(),
                                 triangles.size() / 3, model);
    });
  }

  /** Without CAD: from scans of the part, with table showing all round it. `views` may be null, or
   * gets whether each scan could be joined to the others, and where the model lies in it. */
  static Model teach(const std::vector<CloudView>& scans,
                     std::vector<spincue_taught_view>* views = nullptr, const Runner& runner = {}) {
    std::vector<spincue_cloud> clouds;
    clouds.reserve(scans.size());
    for (const CloudView& scan : scans) clouds.push_back(*scan.get());
    if (views) views->assign(scans.size(), {});
    return make(runner, "", [&](spincue_context* context, spincue_model** model) {
      return spincue_teach(context, clouds.data(), clouds.size(), views ? views->data() : nullptr,
                           model);
    });
  }

  static Model load(const std::string& path, const Runner& runner = {}) {
    const detail::MappedFile file(path);
    return make(runner, path + ": ", [&](spincue_context* context, spincue_model** model) {
      return spincue_model_load(context, file.data(), file.size(), model);
    });
  }

  /** Writes a .cue file, whole or not at all. */
  void save(const std::string& path) const {
    std::vector<char> bytes(spincue_model_saved_size(get()));
    runOrThrow({}, path + ": ", [&](spincue_context* context) {
      return spincue_model_save(context, get(), bytes.data(), bytes.size());
    });
    detail::OutputFile file(path, detail::OutputFile::Streams::kRefuse);
    file.write(bytes.data(), bytes.size());
    file.commit();
  }

  /** The model in another unit: 0.001 turns millimetres into metres. */
  Model scaled(double factor) const {
    return make({}, "", [&](spincue_context* context, spincue_model** model) {
      return spincue_model_scale(context, get(), factor, model);
    });
  }

  spincue_model_info getInfo() const { return spincue_model_describe(get()); }

  /** The sampled outer surface, with outward normals. */
  pcl::PointCloud<pcl::PointNormal> getSurface() const {
    const std::size_t count = getInfo().surface_points;
    std::vector<double> points(3 * count);
    std::vector<float> normals(3 * count);
    spincue_model_surface(get(), points.data(), normals.data(), nullptr);
    pcl::PointCloud<pcl::PointNormal> surface;
    surface.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      surface[i].getVector3fMap() = Eigen::Vector3d(&points[3 * i]).cast<float>();
      surface[i].getNormalVector3fMap() = Eigen::Vector3f(&normals[3 * i]);
    }
    return surface;
  }

  bool empty() const { return !model_; }

  /** For the C API. Throws if empty(). */
  const spincue_model* get() const {
    if (empty()) throw Error(SPINCUE_INVALID_ARGUMENT, "the model is empty");
    return model_.get();
  }

 private:
  template <typename Call>
  static void runOrThrow(Runner runner, const std::string& subject, const Call& call) {
    if (!runner.run(call)) {
      throw Error(runner.getStatus().code, subject + runner.getStatus().message);
    }
  }

  template <typename Call>
  static Model make(const Runner& runner, const std::string& subject, const Call& call) {
    Model made;
    runOrThrow(runner, subject, [&](spincue_context* context) {
      spincue_model* model = nullptr;
      const spincue_status code = call(context, &model);
      if (code == SPINCUE_OK) made = Model(model);
      return code;
    });
    return made;
  }

  std::shared_ptr<const spincue_model> model_;
};

/** The models as the core takes them. Throws Error if there are none, or one is empty. */
inline std::vector<const spincue_model*> handlesOf(const std::vector<Model>& models) {
  if (models.empty()) throw Error(SPINCUE_INVALID_ARGUMENT, "no model has been set");
  std::vector<const spincue_model*> handles;
  handles.reserve(models.size());
  for (const Model& model : models) handles.push_back(model.get());
  return handles;
}

}  // namespace spincue
