#include "pcl_files.h"

#include "boost_enums.h"

#include <pcl/io/obj_io.h>
#include <pcl/io/pcd_io.h>
#include <pcl/io/ply_io.h>
#include <pcl/io/vtk_io.h>
#include <pcl/io/vtk_lib_io.h>

#include <cstring>
#include <filesystem>

namespace spincue::test {
namespace {

using Field = pcl::PCLPointField;

template <typename Number>
double load(const std::uint8_t* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

pcl::PCLPointCloud2 richCloud(const Points& points) {
  struct Record {
    float x, y, z;
    std::uint32_t rgb;
    float intensity;
    std::uint32_t label;
    std::uint16_t ring, padding;
  };
  pcl::PCLPointCloud2 cloud;
  cloud.fields = {{"x", 0, Field::FLOAT32, 1},          {"y", 4, Field::FLOAT32, 1},
                  {"z", 8, Field::FLOAT32, 1},          {"rgb", 12, Field::FLOAT32, 1},
                  {"intensity", 16, Field::FLOAT32, 1}, {"label", 20, Field::UINT32, 1},
                  {"ring", 24, Field::UINT16, 1}};
  cloud.width = points.size();
  cloud.height = 1;
  cloud.point_step = sizeof(Record);
  cloud.row_step = cloud.width * cloud.point_step;
  cloud.data.resize(cloud.row_step);
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const Eigen::Vector3f point = points[i].cast<float>();
    const Record record{point.x(),
                        point.y(),
                        point.z(),
                        0x010203 * (i % 80),
                        static_cast<float>(i) / 4,
                        i,
                        static_cast<std::uint16_t>(i % 64),
                        0};
    std::memcpy(&cloud.data[i * sizeof record], &record, sizeof record);
  }
  return cloud;
}

}  // namespace

Points Loaded::points() const {
  Points points;
  for (std::size_t i = 0; i < values.at("x").size(); ++i) {
    points.emplace_back(values.at("x")[i], values.at("y")[i], values.at("z")[i]);
  }
  return points;
}

Loaded loadWithPcl(const std::string& path) {
  pcl::PCLPointCloud2 cloud;
  Eigen::Vector4f origin = Eigen::Vector4f::Zero();
  Eigen::Quaternionf orientation;
  const bool is_pcd = std::filesystem::path(path).extension() == ".pcd";
  if ((is_pcd ? pcl::io::loadPCDFile(path, cloud, origin, orientation)
              : pcl::io::loadPLYFile(path, cloud)) < 0) {
    throw std::runtime_error("PCL cannot read " + path);
  }
  const std::map<int, std::pair<const char*, double (*)(const std::uint8_t*)>> types{
      {Field::UINT16, {"uint16", load<std::uint16_t>}},
      {Field::UINT32, {"uint32", load<std::uint32_t>}},
      {Field::FLOAT32, {"float32", load<float>}},
      {Field::FLOAT64, {"float64", load<double>}}};
  Loaded loaded;
  loaded.width = cloud.width;
  loaded.viewpoint = origin.head<3>().cast<double>();
  for (const Field& field : cloud.fields) {
    const auto [type, read] = types.at(field.datatype);
    loaded.names.push_back(field.name);
    loaded.types[field.name] = type;
    std::vector<double>& values = loaded.values[field.name];
    for (std::size_t i = 0; i < std::size_t{cloud.width} * cloud.height; ++i) {
      const std::uint8_t* bytes = &cloud.data[i * cloud.point_step + field.offset];
      values.push_back(field.name == "rgb" ? bytes[0] + 256 * (bytes[1] + 256 * bytes[2])
                                           : read(bytes));
    }
  }
  return loaded;
}

std::vector<std::string> saveRichCloudsWithPcl(const Points& points) {
  const pcl::PCLPointCloud2 cloud = richCloud(points);
  const Eigen::Vector4f origin = Eigen::Vector4f::Zero();
  const Eigen::Quaternionf upright = Eigen::Quaternionf::Identity();
  pcl::PCDWriter().writeASCII("ascii.pcd", cloud, origin, upright, 9);
  pcl::PCDWriter().writeBinary("binary.pcd", cloud);
  pcl::PCDWriter().writeBinaryCompressed("compressed.pcd", cloud);
  pcl::PLYWriter().writeASCII("ascii.ply", cloud, origin, upright, 9);
  pcl::PLYWriter().writeBinary("binary.ply", cloud);
  return {"ascii.pcd", "binary.pcd", "compressed.pcd", "ascii.ply", "binary.ply"};
}

std::string saveMeshWithPcl(const std::string& path, const simulate::Mesh& mesh, bool is_binary) {
  pcl::PolygonMesh polygons;
  polygons.cloud = richCloud(widened(mesh.vertices));
  polygons.cloud.fields.resize(3);
  for (const auto& triangle : mesh.triangles) {
    polygons.polygons.emplace_back().vertices.assign(triangle.begin(), triangle.end());
  }
  const std::string extension = std::filesystem::path(path).extension();
  if (extension == ".obj") pcl::io::saveOBJFile(path, polygons, 9);
  if (extension == ".stl") pcl::io::savePolygonFileSTL(path, polygons, is_binary);
  if (extension == ".vtk" && is_binary) pcl::io::savePolygonFileVTK(path, polygons, true);
  if (extension == ".vtk" && !is_binary) pcl::io::saveVTKFile(path, polygons, 9);
  return path;
}

}  // namespace spincue::test
