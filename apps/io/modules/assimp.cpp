// 3MF, glTF and OFF, through Assimp: all meshes of the file's scene, each in its place, as one.
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <Eigen/Geometry>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <cfloat>

#include "io/formats.h"
#include "io/module.h"
#include "io/text.h"

namespace spincue::io {
namespace {

// The coarsest rounding that a mesh may suffer, over its size.
constexpr double kCoarsestRounding = 1e-3;
constexpr std::size_t kMostOffCorners = 9;

// Assimp mends or drops what is wrong with a file, and says so only in its log.
class FirstError : public Assimp::LogStream {
 public:
  void write(const char* message) override {
    const std::string_view line = message;  // "Error, T0: ..." or "Warn,  T0: ..."
    const bool is_loss = line.starts_with("Error") || line.contains("dropped");
    const std::string_view cause = line.substr(line.find(": ") + 2);
    if (is_loss && text.empty()) text = cause.substr(0, cause.find('\n'));
  }
  std::string text;
};

// Assimp would allocate whatever the header claims, cut a malformed number short, and drop a face
// with many corners.
void checkOff(const Input& input) {
  Lines lines(input);
  Words words;
  const auto next_row = [&] {
    for (words.clear(); words.empty();) {
      if (!lines.next()) fail("truncated: it ends before the header says");
      splitWords(lines.line().substr(0, lines.line().find('#')), words);
    }
  };
  next_row();
  const std::size_t magic = words[0].find("OFF");
  if (magic == std::string_view::npos) fail("does not start with \"OFF\"");
  words[0].remove_prefix(magic + 3);
  if (words[0].empty()) words.erase(words.begin());
  if (words.empty()) next_row();
  if (words.size() < 2) lines.fail("the counts of vertices and faces are missing");
  const std::size_t vertices = lines.count(words[0]);
  const std::size_t faces = lines.count(words[1]);
  checkClaim(vertices, "vertices", 1, lines.rest().size());
  checkClaim(faces, "faces", 1, lines.rest().size());
  for (std::size_t row = 0; row < vertices + faces; ++row) {
    next_row();
    const std::size_t needed = row < vertices ? 3 : 1 + lines.count(words[0]);
    if (needed > 1 + kMostOffCorners) lines.fail("over nine corners: save the mesh as triangles");
    if (words.size() < needed) lines.fail("fewer than ", needed, " values");
    for (std::size_t i = 0; i < needed; ++i) lines.number(words[i]);
  }
}

struct Geometry {
  std::vector<Eigen::Vector3d> vertices;
  Polygons polygons;
  double rounding = 0;  // the most that Assimp's floats may have moved a vertex

  void add(const aiMesh& mesh, const Eigen::Affine3d& placement) {
    const auto first = static_cast<std::int64_t>(vertices.size());
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const Eigen::Vector3d stored(mesh.mVertices[i].x, mesh.mVertices[i].y, mesh.mVertices[i].z);
      vertices.push_back(placement * stored);
      rounding = std::max(rounding, FLT_EPSILON / 2 * (placement.linear() * stored).norm());
    }
    for (unsigned i = 0; i < mesh.mNumFaces; ++i) {
      const aiFace& face = mesh.mFaces[i];
      if (face.mNumIndices < 3) continue;
      polygons.sizes.push_back(face.mNumIndices);
      for (unsigned k = 0; k < face.mNumIndices; ++k) polygons.addCorner(first + face.mIndices[k]);
    }
  }
};

Geometry geometryOf(const aiScene& scene) {
  Geometry geometry;
  std::vector<std::pair<const aiNode*, Eigen::Affine3d>> nodes{
      {scene.mRootNode, Eigen::Affine3d::Identity()}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i].first;
    const Eigen::Affine3d placement(
        nodes[i].second.matrix() *
        Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>(&node.mTransformation.a1).cast<double>());
    for (unsigned k = 0; k < node.mNumMeshes; ++k) {
      geometry.add(*scene.mMeshes[node.mMeshes[k]], placement);
    }
    for (unsigned k = 0; k < node.mNumChildren; ++k) {
      nodes.emplace_back(node.mChildren[k], placement);
    }
  }
  return geometry;
}

}  // namespace

void spincue_read(const Input& input, const std::string& path, Cloud& cloud) {
  if (extensionOf(path) == ".off") checkOff(input);
  auto* error = new FirstError;  // the logger owns it
  Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)
      ->attachStream(error, Assimp::Logger::Err | Assimp::Logger::Warn);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path, 0);
  if (scene == nullptr) fail("damaged or truncated: ", printable(importer.GetErrorString()));
  if (!error->text.empty()) fail("damaged: ", printable(error->text));

  const Geometry geometry = geometryOf(*scene);
  if (geometry.vertices.empty()) fail("holds no mesh");
  Eigen::AlignedBox3d box;
  for (const Eigen::Vector3d& vertex : geometry.vertices) box.extend(vertex);
  if (geometry.rounding > kCoarsestRounding * box.diagonal().norm()) {
    fail("lies too far from its origin to be read as floats: move it, or save it as PLY or OBJ");
  }
  cloud.count = geometry.vertices.size();
  cloud.addFields({"x", "y", "z"}, kFloat64, geometry.vertices[0].data());
  cloud.prepare();
  addPolygons(geometry.polygons, cloud);
}

}  // namespace spincue::io
