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

}  // namespace spincue::io
