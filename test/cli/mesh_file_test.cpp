// Meshes as their exporters write them.
#include <zlib.h>

#include "reading.h"

namespace spincue::test {
namespace {

using MeshFiles = InFolder;

// A right triangle of area 6.
const char* const kFacet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 4 0\nendloop\nendfacet\n";

// With no compression.
std::string zipOf(const std::vector<std::pair<std::string, std::string>>& files) {
  const auto words = [](std::vector<std::size_t> values) {
    return bytesOf(std::vector<std::uint32_t>(values.begin(), values.end()));
  };
  std::string entries;
  std::string directory;
  for (const auto& [name, text] : files) {
    const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
    const std::string facts = std::string(10, '\0').replace(0, 1, "\24") +
                              words({sum, text.size(), text.size(), name.size()});
    directory +=
        io::join("PK\1\2\24", '\0', facts, std::string(10, '\0'), words({entries.size()}), name);
    entries += io::join("PK\3\4", facts, name, text);
  }
  return entries + directory + "PK\5\6" +
         words({0, files.size() * 0x10001, directory.size(), entries.size()}) +
         std::string(2, '\0');
}

TEST_F(MeshFiles, StlTextWithAnyNameAndAnyNumberOfSolids) {
  const std::string solid = std::string("solid ?\n") + kFacet + "endsolid ?\n";
  for (const std::string& text :
       {replaced(solid, "?", "\u652F\u67B6\u96F6\u4EF6\u4E00\u53F7\u88C5\u914D\u4F53"),
        "\xEF\xBB\xBF" + solid, replaced(replaced(solid, "vertex", "VERTEX"), "solid", "SOLID")}) {
    EXPECT_EQ(areaOf(read("a.stl", text)), 6) << text;
  }
  const io::Cloud two = read("a.stl", solid + replaced(solid, "0 4 0", "-0 0 4"));
  EXPECT_EQ(areaOf(two), 12);
  EXPECT_EQ(two.count, 4U) << "corners that coincide are one vertex";
  expectUnread("a.stl", replaced(solid, "vertex 3 0 0\n", ""), "line 6");
  expectUnread("a.stl", replaced(solid, "endsolid ?\n", ""), "truncated");
}

TEST_F(MeshFiles, StlTextKeepsItsDigits) {
  expectBox(read("a.stl",
                 "solid\nfacet\nouter loop\nvertex 5e5 5000000 1\nvertex 5e5 5000000.06 1\n"
                 "vertex 5e5 5000000 1.02\nendloop\nendfacet\nendsolid\n"),
            {5e5, 5e6, 1}, {5e5, 5000000.06, 1.02});
}

TEST_F(MeshFiles, ObjWithWrappedLinesAndComments) {
  const std::string corners = "v 0 0 0 # origin\nv 3 \\\n 0 0\nv 0 4 0\n";
  for (const char* face : {"f 1 2 \\\r\n  3\n", "f 1 2 3 # face\n", "f 1// 2// 3//\n",
                           "# C:\\parts\\\nf 1/9 2/9 -1/9\n"}) {
    EXPECT_EQ(areaOf(read("a.obj", corners + face)), 6) << face;
  }
  expectUnread("a.obj", corners + "cstype bspline\ndeg 1 1\nsurf 0 1 0 1 1 2 3 3\n", "free-form");
  expectUnread("a.obj", corners + "cstype bezier\ndeg 2\ncurv 0 1 1 2 3\n", "free-form");
}

TEST_F(MeshFiles, Off) {
  // An L of area 3. A fan from its first corner would cover 4.
  const std::string text =
      "OFF\n# an L\n6 1 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 0 1 2 3 4 5\n";
  EXPECT_EQ(areaOf(read("a.off", text)), 3);
  expectUnread("a.off", replaced(text, "4 5\n", "4 6\n"), "out of range");
  expectUnread("a.off", replaced(text, "4 5\n", "4"), "line 10");
  expectUnread("a.off", replaced(text, "1 2 0", "1 2x 0"), "line 6");
  expectUnread("a.off", replaced(text, "6 1 0", "1900000000 1 0"), "claims");
  expectUnread("a.off", "OFF\n3 1 0\n0 5e6 0\n0 5000000.06 0\n1 5e6 0\n3 0 1 2\n", "too far");
}

TEST_F(MeshFiles, GltfPlacesEachNodesMesh) {
  const std::string corners = bytesOf<float>({0, 0, 0, 3, 0, 0, 0, 4, 0});
  std::string json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0, "translation": [10, 0, 0], "children": [1]},
                {"mesh": 0, "translation": [0, 0, 5], "scale": [2, 2, 2]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{? "byteLength": 36}]})";
  const std::string text = replaced(json, "?", R"("uri": "corners.bin",)");
  expectUnread("a.gltf", text, "corners.bin");
  save("corners.bin", corners);
  json = replaced(json, "?", "");
  json.resize(600, ' ');
  const std::string binary = "glTF" + bytesOf<std::uint32_t>({2, 664, 600}) + "JSON" + json +
                             bytesOf<std::uint32_t>({36}) + std::string("BIN\0", 4) + corners;
  for (const io::Cloud& mesh : {read("a.gltf", text), read("a.glb", binary)}) {
    EXPECT_EQ(areaOf(mesh), 6 + 24);
    expectBox(mesh, {10, 0, 0}, {16, 8, 5});
  }
  expectUnread("a.glb", binary.substr(0, 650), "truncated");
}

TEST_F(MeshFiles, ThreeMfPlacesEachItem) {
  const std::string bytes = zipOf(
      {{"_rels/.rels",
        R"(<Relationships><Relationship Target="/3D/3dmodel.model" Id="a" Type=)"
        R"("http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
       {"3D/3dmodel.model", R"(<model unit="millimeter"><resources><object id="1"><mesh><vertices>
          <vertex x="0" y="0" z="0"/><vertex x="3" y="0" z="0"/><vertex x="0" y="4" z="0"/>
          </vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>
          </resources><build><item objectid="1"/>
          <item objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 7"/></build></model>)"}});
  const io::Cloud mesh = read("a.3mf", bytes);
  EXPECT_EQ(areaOf(mesh), 12);
  expectBox(mesh, {-4, 0, 0}, {3, 4, 7});
  expectUnread("a.3mf", bytes.substr(0, bytes.size() / 2), "truncated");
}

TEST_F(MeshFiles, WithoutOpenCascadeStepSaysWhy) {
  namespace fs = std::filesystem;
  // A copy of the command has no modules beside it.
  fs::copy_file(SPINCUE, "spincue");
  save("a.step", "ISO-10303-21;\n");
  const Outcome outcome =
      spincue({}, [] { execl("./spincue", "spincue", "info", "a.step", nullptr); });
  expectRefusal(outcome, "a.step", "built without Open CASCADE");
}

}  // namespace
}  // namespace spincue::test
