// Python's buffers as the core takes them. Nothing is copied, and NumPy's own interface is not
// used, so one build serves every NumPy. spincue/clouds.py puts arrays into these layouts.
#pragma once

#include <pybind11/stl.h>

#include <array>
#include <optional>

#include "call.h"

namespace spincue::python {

using MaybeBuffer = std::optional<py::buffer>;

/// A packed array of a known size, or null.
template <typename T>
class Items {
 public:
  Items(const MaybeBuffer& buffer, std::size_t count, const char* name) {
    if (!buffer) return;
    held_ = buffer->request(!std::is_const_v<T>);
    if (held_.itemsize != sizeof(T) || static_cast<std::size_t>(held_.size) != count ||
        !PyBuffer_IsContiguous(held_.view(), 'C')) {
      raise(SPINCUE_INVALID_ARGUMENT,
            std::string(name) + " must have " + std::to_string(count) + " items");
    }
  }
  [[nodiscard]] T* get() const { return static_cast<T*>(held_.ptr); }

 private:
  py::buffer_info held_;
};

/// The core's view of a cloud, and whatever keeps its memory in place.
class Cloud {
 public:
  Cloud(const py::buffer& points, const MaybeBuffer& normals, std::size_t width,
        const std::array<double, 3>& viewpoint)
      : points_(rowsOf(points)) {
    view_.points = points_.ptr;
    view_.count = points_.shape[0];
    view_.stride = points_.strides[0];
    view_.scalar = points_.itemsize == sizeof(float) ? SPINCUE_FLOAT32 : SPINCUE_FLOAT64;
    view_.width = width;
    std::ranges::copy(viewpoint, view_.viewpoint);
    if (!normals) return;
    normals_ = rowsOf(*normals);
    if (normals_.shape[0] != points_.shape[0] || normals_.itemsize != sizeof(float))
      raise(SPINCUE_INVALID_ARGUMENT, "there must be a normal for each point");
    view_.normals = normals_.ptr;
    view_.normal_stride = normals_.strides[0];
  }

  /// Takes the scene over.
  explicit Cloud(spincue_scene* scene)
      : scene_(scene, spincue_scene_destroy), view_(*spincue_scene_cloud(scene)) {}

  [[nodiscard]] const spincue_cloud* get() const { return &view_; }
  [[nodiscard]] std::size_t size() const { return view_.count; }

  [[nodiscard]] py::buffer_info points() const {
    const bool single = view_.scalar == SPINCUE_FLOAT32;
    const py::ssize_t item = single ? sizeof(float) : sizeof(double);
    return {const_cast<void*>(view_.points),
            item,
            single ? "f" : "d",
            2,
            {static_cast<py::ssize_t>(view_.count), py::ssize_t{3}},
            {static_cast<py::ssize_t>(view_.stride), item},
            true};
  }

 private:
  static py::buffer_info rowsOf(const py::buffer& buffer) {
    py::buffer_info rows = buffer.request();
    if (rows.ndim != 2 || rows.shape[1] != 3 || rows.strides[0] < 0 ||
        rows.strides[1] != rows.itemsize ||
        (rows.itemsize != sizeof(float) && rows.itemsize != sizeof(double)))
      raise(SPINCUE_INVALID_ARGUMENT, "points must be rows of x, y and z");
    return rows;
  }

  py::buffer_info points_, normals_;
  std::shared_ptr<spincue_scene> scene_;
  spincue_cloud view_{};
};

template <typename T>
py::tuple tupleOf(const T* items, std::size_t count) {
  py::tuple made(count);
  for (std::size_t i = 0; i < count; ++i) made[i] = items[i];
  return made;
}

}  // namespace spincue::python
