// STEP and IGES, through Open CASCADE: all faces of all parts as one mesh, in millimetres.
#include <BRepBndLib.hxx>
#include <BRepGProp.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <GProp_GProps.hxx>
#include <IGESControl_Reader.hxx>
#include <Interface_Check.hxx>
#include <Interface_InterfaceModel.hxx>
#include <Poly_Triangulation.hxx>
#include <STEPControl_Reader.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>

#include "io/formats.h"
#include "io/module.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// How far a triangle may lie from its face, over the part's size: under any scanner's noise.
constexpr double kDeflection = 1e-4;
// Radians between neighbouring triangles, which keeps small bores round.
constexpr double kAngle = 0.2;
// Of the size squared. Exporters leave slivers that cannot be meshed and that no scan would show.
constexpr double kSliverArea = 1e-5;

// Open CASCADE reads what it can of a damaged file, and leaves the rest out.
void checkNothingIsLost(const XSControl_Reader& reader) {
  const auto model = reader.Model();
  if (model->GlobalCheck()->HasFailed()) {
    fail("damaged: ", printable(model->GlobalCheck()->CFail(1)));
  }
  const auto process = reader.WS()->TransferReader()->TransientProcess();
  for (int i = 1; !process.IsNull() && i <= process->NbMapped(); ++i) {
    const auto& entity = process->Mapped(i);
    const bool is_surface = entity->IsKind("StepShape_Face") ||
                            !entity->IsKind("StepShape_TopologicalRepresentationItem");
    if (is_surface && process->Check(entity)->HasFailed() &&
        TransferBRep::ShapeResult(process, entity).IsNull()) {
      fail("damaged: one of its shapes cannot be built (",
           printable(trim(process->Check(entity)->CFail(1))), "): export it again");
    }
  }
}

TopoDS_Shape shapeIn(XSControl_Reader& reader, const std::string& path) {
  if (reader.ReadFile(path.c_str()) != IFSelect_RetDone) {
    fail("damaged: it does not follow the format");
  }
  reader.TransferRoots();
  checkNothingIsLost(reader);
  return reader.OneShape();
}

TopoDS_Shape readStep(const Input& input, const std::string& path) {
  if (!input.bytes.contains("ISO-10303-21")) fail("is not a STEP file");
  if (!input.bytes.contains("END-ISO-10303-21")) {
    fail("truncated: it ends before END-ISO-10303-21");
  }
  STEPControl_Reader reader;
  return shapeIn(reader, path);
}

TopoDS_Shape readIges(const Input& input, const std::string& path) {
  constexpr std::size_t kSectionColumn = 72;
  char section = 0;
  for (Lines lines(input); lines.next();) {
    if (lines.line().size() > kSectionColumn) section = lines.line()[kSectionColumn];
  }
  if (section != 'T') fail("truncated, or not an IGES file: it has no terminate section");
  IGESControl_Reader reader;
  reader.SetReadVisible(true);  // construction surfaces are exported as blanked
  return shapeIn(reader, path);
}

Cloud meshOf(const TopoDS_Shape& shape) {
  Bnd_Box box;
  for (TopExp_Explorer faces(shape, TopAbs_FACE); faces.More(); faces.Next()) {
    BRepBndLib::Add(faces.Current(), box);
  }
  if (box.IsVoid() || box.IsOpen()) {
    fail("holds no bounded faces: export the solids or surfaces, all in this one file");
  }
  const BRepMesh_IncrementalMesh mesher(shape, kDeflection * std::sqrt(box.SquareExtent()), false,
                                        kAngle);
  MeshWelder mesh;
  for (TopExp_Explorer faces(shape, TopAbs_FACE); faces.More(); faces.Next()) {
    const TopoDS_Face& face = TopoDS::Face(faces.Current());
    TopLoc_Location placement;
    const auto& triangles = BRep_Tool::Triangulation(face, placement);
    if (triangles.IsNull()) {
      GProp_GProps surface;
      BRepGProp::SurfaceProperties(face, surface);
      if (std::abs(surface.Mass()) < kSliverArea * box.SquareExtent()) continue;
      fail("a face of ", std::abs(surface.Mass()), " square mm cannot be meshed: export an STL");
    }
    const bool is_reversed = face.Orientation() == TopAbs_REVERSED;
    for (int i = 1; i <= triangles->NbTriangles(); ++i) {
      const auto corner = [&](int k) {
        const gp_Pnt node = triangles->Node(triangles->Triangle(i)(k)).Transformed(placement);
        return Point{node.X(), node.Y(), node.Z()};
      };
      mesh.add({corner(1), corner(is_reversed ? 3 : 2), corner(is_reversed ? 2 : 3)});
    }
  }
  return mesh.finish(kFloat64);
}

}  // namespace

void spincue_read(const Input& input, const std::string& path, Cloud& cloud) {
  const bool is_iges = extensionOf(path).starts_with(".ig");
  cloud = meshOf(is_iges ? readIges(input, path) : readStep(input, path));
}

}  // namespace spincue::io
