// STEP and IGES, of shapes whose measures are known.
#include <BRepPrimAPI_MakeBox.hxx>
#include <BRepPrimAPI_MakeCylinder.hxx>
#include <BRep_Builder.hxx>
#include <IGESControl_Controller.hxx>
#include <IGESControl_Writer.hxx>
#include <Interface_Static.hxx>
#include <STEPControl_Writer.hxx>
#include <TopoDS_Compound.hxx>

#include "reading.h"

namespace spincue::test {
namespace {

using Cad = InFolder;

// A plate of 100 x 60 x 10 mm, and two copies of a pin 8 across and 30 long.
TopoDS_Shape plateWithPins() {
  TopoDS_Compound assembly;
  const BRep_Builder builder;
  builder.MakeCompound(assembly);
  builder.Add(assembly, BRepPrimAPI_MakeBox(100, 60, 10).Shape());
  const TopoDS_Shape pin = BRepPrimAPI_MakeCylinder(4, 30).Shape();
  for (const double x : {20, 70}) {
    gp_Trsf placement;
    placement.SetTranslation({x, 30, 10});
    builder.Add(assembly, pin.Moved(placement));
  }
  return assembly;
}

std::string stepIn(const char* unit) {
  STEPControl_Writer writer;
  Interface_Static::SetCVal("write.step.unit", unit);
  Interface_Static::SetIVal("write.step.assembly", 1);
  writer.Model(true);
  writer.Transfer(plateWithPins(), STEPControl_AsIs);
  writer.Write("written");
  return contents("written");
}

std::string igesIn(const char* unit) {
  IGESControl_Controller::Init();
  IGESControl_Writer writer(unit);
  writer.AddShape(plateWithPins());
  writer.Write("written");
  return contents("written");
}

void expectPlateWithPins(const io::Cloud& mesh) {
  expectBox(mesh, {0, 0, 0}, {100, 60, 40}, 1e-3);
  EXPECT_NEAR(areaOf(mesh), 15200 + 2 * std::numbers::pi * (8 * 30 + 2 * 16), 3);
  // The middle of each edge on a pin's side is within a ten-thousandth of the size of the cylinder.
  const Rows vertices = rowsIn(mesh);
  int edges = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const io::Point& a = vertices[mesh.triangles[i]];
    const io::Point& b = vertices[mesh.triangles[i / 3 * 3 + (i + 1) % 3]];
    if (std::abs(a[2] - b[2]) < 20 || a[0] > 50) continue;
    EXPECT_NEAR(std::hypot((a[0] + b[0]) / 2 - 20, (a[1] + b[1]) / 2 - 30), 4, 0.0123);
    ++edges;
  }
  EXPECT_GT(edges, 40);
}

TEST_F(Cad, AnAssemblyInAnyUnitIsOneMeshInMillimetres) {
  ASSERT_TRUE(mentions(stepIn("INCH"), "'INCH'"));
  ASSERT_TRUE(mentions(stepIn("MM"), "NEXT_ASSEMBLY_USAGE_OCCURRENCE"));
  for (const char* unit : {"MM", "M", "INCH"}) {
    SCOPED_TRACE(unit);
    // Through the command, whose Open CASCADE has not been set up by the writers here.
    for (const std::string& path : {save("a.step", stepIn(unit)), save("a.IGS", igesIn(unit))}) {
      const Json described = report({"info", path});
      EXPECT_EQ(described["unit"], "mm");
      EXPECT_NEAR(described["box"][1][0], 100, 1e-3);
      expectPlateWithPins(io::readCloud(path));
    }
  }
}

TEST_F(Cad, TheUnitErrorSaysMillimetres) {
  std::string metres;
  for (int i = 0; i < 2500; ++i)
    metres += io::join(i % 50 * 0.002, ' ', (i - i % 50) * 4e-5, " 1\n");
  expectRefusal(spincue({"find", "-m", save("a.stp", stepIn("MM")), save("scan.xyz", metres)}),
                "scan.xyz", "a.stp is read in millimetres");
}

TEST_F(Cad, NoPartOfADamagedFileIsRead) {
  const std::string step = stepIn("MM");
  const std::string iges = igesIn("MM");
  expectUnread("a.step", step.substr(0, step.size() * 9 / 10), "truncated");
  expectUnread("a.iges", iges.substr(0, iges.size() * 9 / 10), "truncated");
  expectUnread("a.step", replaced(step, "CYLINDRICAL_SURFACE", "UNHEARD_OF_SURFACE"), "damaged");
  const std::size_t line = step.rfind('\n', step.find("= PLANE("));
  expectUnread("a.step", step.substr(0, line) + step.substr(step.find('\n', line + 1)), "damaged");
  expectUnread("a.step", "ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n",
               "");
}

}  // namespace
}  // namespace spincue::test
