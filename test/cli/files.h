// Input files, written without the program's own code. Each function returns the path.
#pragma once

#include <Eigen/Geometry>
#include <string>
#include <vector>

#include "simulate/mesh.h"

namespace spincue::test {

using Points = std::vector<Eigen::Vector3d>;

struct Scan {
  Points points;
  Points normals;  // may be empty
  int width = 0;
  Eigen::Vector3d viewpoint = Eigen::Vector3d::Zero();
  bool is_double = false;
};

enum class Encoding { kAscii, kLittleEndian, kBigEndian };

Points widened(const simulate::Points& points);
Points finite(Points points);

// "x y z" and a line end for each point, with enough digits for a float or a double.
std::string rowsOf(const Points& points, bool is_double = false);

std::string savePcd(const std::string& path, const Scan& scan,
                    Encoding encoding = Encoding::kLittleEndian);
std::string savePly(const std::string& path, const Scan& scan, Encoding encoding,
                    const std::vector<std::array<std::uint32_t, 3>>& triangles = {});
std::string saveMesh(const std::string& path, const simulate::Mesh& mesh,
                     Encoding encoding = Encoding::kLittleEndian);
std::string saveObj(const std::string& path, const simulate::Mesh& mesh);
std::string saveStl(const std::string& path, const simulate::Mesh& mesh, Encoding encoding);
std::string saveDepthPng(const std::string& path, const std::vector<std::uint16_t>& depths,
                         int width);

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels;
};
Picture loadPicture(const std::string& path);
// Pixels in a shade of `colour`, in one of the picture's equal panels.
int pixelsLike(std::uint32_t colour, const Picture& picture, int panel, int panels);

}  // namespace spincue::test
