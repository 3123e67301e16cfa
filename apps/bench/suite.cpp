#include "bench/suite.h"

#include <algorithm>
#include <filesystem>

#include "bench/measure.h"

namespace spincue::bench {
namespace {

constexpr std::size_t kSurfaceSamples = 80000;

Points surfaceOf(const io::Cloud& cloud) {
  simulate::Mesh mesh = meshOf(cloud);
  if (!mesh.triangles.empty()) return simulate::sampleSurface(mesh, kSurfaceSamples);
  Points& points = mesh.vertices;
  std::erase_if(points, [](const auto& point) { return !point.allFinite(); });
  return points;
}

}  // namespace

Part::Part(std::string part_name, io::Cloud shape, bool is_symmetric, double known_diameter)
    : name(std::move(part_name)),
      cloud(std::move(shape)),
      symmetric(is_symmetric),
      surface(surfaceOf(cloud)),
      diameter(known_diameter > 0 ? known_diameter : simulate::diameter(surface)) {
  if (surface.empty() || !(diameter > 0)) io::fail("the model ", name, " has no surface");
}

bool Frame::isUnlabelled(const Eigen::Vector3d& point) const {
  return std::ranges::any_of(
      unlabelled, [&](const Ball& ball) { return (point - ball.centre).norm() < ball.radius; });
}

double Suite::medianDiameter() const {
  std::vector<double> diameters(parts.size());
  std::ranges::transform(parts, diameters.begin(), [](const Part& part) { return part.diameter; });
  return median(diameters);
}

Suite openSuite(const std::string& source, std::size_t limit) {
  const auto names = generatedSuites();
  if (std::ranges::count(names, source) > 0) return generateSuite(source, limit);
  return io::blaming(source, [&] {
    if (!std::filesystem::exists(source)) io::fail("no such file, folder or generated suite");
    Suite suite = std::filesystem::is_directory(source) ? readBopSplit(source, limit)
                                                        : readSuiteFile(source, limit);
    if (suite.parts.empty() || suite.frames.empty()) io::fail("holds no models or no scenes");
    return suite;
  });
}

}  // namespace spincue::bench
