#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolygon.h>

#include <cmath>

#include "io/error.h"
#include "io/formats.h"

namespace spincue::io {
namespace {

constexpr vtkIdType kMostCorners = 10000;  // cutting a face takes quadratic time

// Cuts a face that may be concave. The triangles index its corners; none if it is degenerate.
void cutEars(const spincue_cloud& vertices, const std::int64_t* corners, vtkIdType size,
             vtkPolygon& polygon, vtkIdList& triangles) {
  triangles.Reset();
  polygon.GetPoints()->SetNumberOfPoints(size);
  polygon.GetPointIds()->SetNumberOfIds(size);
  const Point origin = pointAt(vertices, corners[0]);
  for (vtkIdType i = 0; i < size; ++i) {
    Point point = pointAt(vertices, corners[i]);
    if (!std::isfinite(point[0] + point[1] + point[2])) return;
    for (std::size_t axis = 0; axis < 3; ++axis) point[axis] -= origin[axis];
    polygon.GetPoints()->SetPoint(i, point.data());
    polygon.GetPointIds()->SetId(i, i);
  }
  polygon.GetPoints()->Modified();
  if (polygon.EarCutTriangulation(&triangles) == 0) triangles.Reset();
}

}  // namespace

void addPolygons(const Polygons& polygons, Cloud& cloud) {
  const spincue_cloud vertices = cloud.view();
  const vtkNew<vtkPolygon> polygon;
  const vtkNew<vtkIdList> ears;
  const std::int64_t* corners = polygons.corners.data();
  for (std::size_t face = 0; face < polygons.sizes.size(); corners += polygons.sizes[face++]) {
    const auto size = static_cast<vtkIdType>(polygons.sizes[face]);
    for (vtkIdType i = 0; i < size; ++i) {
      if (corners[i] < 0 || static_cast<std::size_t>(corners[i]) >= cloud.count) {
        fail("face ", face + 1, " has an index out of range: there are ", cloud.count, " vertices");
      }
    }
    if (size > kMostCorners) fail("face ", face + 1, " has more than ", kMostCorners, " corners");
    const auto add = [&](vtkIdType corner) {
      cloud.triangles.push_back(static_cast<std::uint32_t>(corners[corner]));
    };
    if (size > 3) cutEars(vertices, corners, size, *polygon, *ears);
    if (size > 3 && ears->GetNumberOfIds() > 0) {
      for (const vtkIdType corner : *ears) add(corner);
      continue;
    }
    for (vtkIdType last = 2; last < size; ++last) {
      for (const vtkIdType corner : {vtkIdType{0}, last - 1, last}) add(corner);
    }
  }
}

}  // namespace spincue::io
