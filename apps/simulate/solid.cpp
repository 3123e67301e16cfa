#include "simulate/solid.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace spincue::simulate {
namespace {

using Eigen::Vector3d;
using Eigen::Vector3i;

template <typename Vector>
double boxDistance(const Vector& beyond_faces) {
  return beyond_faces.cwiseMax(0.0).norm() + std::min(beyond_faces.maxCoeff(), 0.0);
}

/// One vertex in each grid cell that the surface crosses, and a quad on each crossed edge.
class SurfaceNet {
 public:
  SurfaceNet(const Solid& solid, double reach, double cell)
      : solid_(solid), cell_(cell), nodes_(2 * static_cast<int>(reach / cell) + 4) {}

  Mesh build() {
    inside_.resize(index(Vector3i(0, 0, nodes_)));
    for (int z = 0; z < nodes_; ++z) {
      for (int y = 0; y < nodes_; ++y) {
        classifyRow(y, z);
      }
    }
    for (int z = 1; z + 1 < nodes_; ++z) {
      for (int y = 1; y + 1 < nodes_; ++y) {
        for (int x = 1; x + 1 < nodes_; ++x) {
          addQuads(Vector3i(x, y, z));
        }
      }
    }
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] std::size_t index(const Vector3i& node) const {
    return (static_cast<std::size_t>(node.z()) * nodes_ + node.y()) * nodes_ + node.x();
  }
  [[nodiscard]] Vector3d position(const Vector3i& node) const {
    return (node.cast<double>().array() - (nodes_ - 1) / 2.0) * cell_;
  }

  void classifyRow(int y, int z) {
    for (int x = 0; x < nodes_;) {
      const double distance = solid_(position(Vector3i(x, y, z)));
      // The sign holds for the distance; a margin covers cones, which overstate it a little.
      const int run = std::min(nodes_ - x, 1 + static_cast<int>(0.7 * std::abs(distance) / cell_));
      std::fill_n(&inside_[index(Vector3i(x, y, z))], run, distance < 0 ? 1 : 0);
      x += run;
    }
  }

  void addQuads(const Vector3i& node) {
    const bool inside = inside_[index(node)] != 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (inside == (inside_[index(node + Vector3i::Unit(axis))] != 0)) {
        continue;
      }
      const Vector3i u = Vector3i::Unit((axis + (inside ? 1 : 2)) % 3);
      const Vector3i v = Vector3i::Unit((axis + (inside ? 2 : 1)) % 3);
      const std::array quad{vertex(node - u - v), vertex(node - v), vertex(node), vertex(node - u)};
      mesh_.triangles.push_back({quad[0], quad[1], quad[2]});
      mesh_.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }

  std::uint32_t vertex(const Vector3i& corner) {
    const auto [entry, is_new] =
        vertices_.try_emplace(index(corner), static_cast<std::uint32_t>(mesh_.vertices.size()));
    if (is_new) {
      const Vector3d centre = position(corner).array() + cell_ / 2;
      mesh_.vertices.emplace_back(project(project(centre)).cast<float>());
    }
    return entry->second;
  }

  [[nodiscard]] Vector3d project(const Vector3d& point) const {
    const double distance = solid_(point);
    Vector3d gradient;
    for (int axis = 0; axis < 3; ++axis) {
      gradient[axis] = solid_(point + Vector3d::Unit(axis) * (cell_ / 100)) - distance;
    }
    return point - distance * gradient.normalized();
  }

  const Solid& solid_;
  double cell_;
  int nodes_;
  std::vector<std::uint8_t> inside_;
  std::unordered_map<std::size_t, std::uint32_t> vertices_;
  Mesh mesh_;
};

}  // namespace

Solid block(const Vector3d& centre, const Vector3d& size) {
  return [=](const Vector3d& point) {
    return boxDistance<Vector3d>((point - centre).cwiseAbs() - size / 2);
  };
}

Solid rod(const Vector3d& from, const Vector3d& to, double radius) {
  const Vector3d centre = (from + to) / 2;
  const Vector3d axis = (to - from).normalized();
  const double half_length = (to - from).norm() / 2;
  return [=](const Vector3d& point) {
    const Vector3d offset = point - centre;
    return boxDistance(Eigen::Vector2d(offset.cross(axis).norm() - radius,
                                       std::abs(offset.dot(axis)) - half_length));
  };
}

Solid limb(const Vector3d& from, const Vector3d& to, double from_radius, double to_radius) {
  const Vector3d span = to - from;
  return [=](const Vector3d& point) {
    const double along = std::clamp((point - from).dot(span) / span.squaredNorm(), 0.0, 1.0);
    return (point - from - along * span).norm() - from_radius - along * (to_radius - from_radius);
  };
}

Solid join(Solid first, Solid second, double fillet) {
  return [first = std::move(first), second = std::move(second), fillet](const Vector3d& point) {
    const double a = first(point);
    const double b = second(point);
    const double overlap = fillet - std::abs(a - b);
    return std::min(a, b) - (overlap > 0 ? overlap * overlap / (4 * fillet) : 0);
  };
}

Solid cut(Solid body, Solid tool) {
  return [body = std::move(body), tool = std::move(tool)](const Vector3d& point) {
    return std::max(body(point), -tool(point));
  };
}

Mesh tessellate(const Solid& solid, double reach, double cell) {
  return SurfaceNet(solid, reach, cell).build();
}

}  // namespace spincue::simulate
