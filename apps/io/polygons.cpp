#include "io/context.h"
#include "io/formats.h"

namespace spincue::io {

void addPolygons(const Polygons& polygons, Cloud& cloud) {
  if (polygons.sizes.empty()) return;
  const spincue_cloud vertices = cloud.view();
  const spincue_faces faces{
      polygons.corners.data(), polygons.sizes.data(), polygons.sizes.size(), {}};
  const Context context = makeContext(1);
  cloud.triangles.resize(3 * spincue_triangle_count(&faces));
  check(spincue_triangulate(context.get(), &vertices, &faces, cloud.triangles.data()),
        context.get());
}

std::uint32_t& MeshWelder::slotOf(const Point& corner) {
  const auto bytes = [](const Point& point) {
    return std::string_view(reinterpret_cast<const char*>(point.data()), sizeof point);
  };
  for (std::size_t hash = std::hash<std::string_view>()(bytes(corner));; ++hash) {
    std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
    if (slot == 0 || bytes(vertices_[slot - 1]) == bytes(corner)) return slot;
  }
}

void MeshWelder::add(const std::array<Point, 3>& triangle) {
  checkClaim(vertices_.size() + 3, "vertices", 0, 0);
  if (2 * (vertices_.size() + 3) > slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), 0);
    for (std::uint32_t i = 0; i < vertices_.size(); ++i) slotOf(vertices_[i]) = i + 1;
  }
  for (Point corner : triangle) {
    for (double& coordinate : corner) coordinate += 0;  // -0 becomes 0
    std::uint32_t& slot = slotOf(corner);
    if (slot == 0) {
      vertices_.push_back(corner);
      slot = vertices_.size();
    }
    triangles_.push_back(slot - 1);
  }
}

Cloud MeshWelder::finish(Type coordinates) {
  Cloud cloud;
  cloud.count = vertices_.size();
  cloud.addFields({"x", "y", "z"}, coordinates, reinterpret_cast<const double*>(vertices_.data()));
  cloud.triangles = std::move(triangles_);
  cloud.prepare();
  return cloud;
}

}  // namespace spincue::io
