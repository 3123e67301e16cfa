#include <spincue/model.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "world.h"

namespace spincue::test {

class ModelFile : public testing::Test {
 protected:
  ModelFile() { std::filesystem::create_directory(folder_); }
  ~ModelFile() override { std::filesystem::remove_all(folder_); }

  const std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("spincue-model-" + std::to_string(getpid()));
  const std::string path_ = folder_ / "pièce \"7\" b.cue";
};

TEST_F(ModelFile, LoadsWhatWasSaved) {
  world().models[1].save(path_);
  world().models[0].save(path_);
  const auto loaded = Model::load(path_).getSurface();
  const auto saved = world().models[0].getSurface();
  ASSERT_GT(saved.size(), 100U);
  ASSERT_EQ(loaded.size(), saved.size());
  EXPECT_TRUE(
      std::equal(loaded.begin(), loaded.end(), saved.begin(), [](const auto& a, const auto& b) {
        return a.getVector3fMap() == b.getVector3fMap() &&
               a.getNormalVector3fMap() == b.getNormalVector3fMap();
      }));
}

TEST_F(ModelFile, NamesTheFileAndTheCause) {
  const auto load = [&] { Model::load(path_); };
  EXPECT_TRUE(failedWith(errorOf(load), SPINCUE_BAD_FILE, path_ + ": cannot read: No such"));
  EXPECT_TRUE(failedWith(errorOf([&] { Model::load(folder_); }), SPINCUE_BAD_FILE, "is a folder"));
  world().models[0].save(path_);
  std::filesystem::resize_file(path_, std::filesystem::file_size(path_) / 2);
  EXPECT_TRUE(failedWith(errorOf(load), SPINCUE_BAD_FILE, path_));
  std::filesystem::resize_file(path_, 0);
  EXPECT_TRUE(failedWith(errorOf(load), SPINCUE_BAD_FILE, path_ + ": the file is empty"));
  std::ofstream(path_) << "ply\nformat ascii 1.0\n";
  std::filesystem::resize_file(path_, std::uintmax_t{64} << 30U);  // Sparse, and never read.
  EXPECT_TRUE(failedWith(errorOf(load), SPINCUE_BAD_FILE, path_));
}

TEST_F(ModelFile, AFailedSaveLeavesTheOldFileWhole) {
  world().models[0].save(path_);
  // A limit on the size of files stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Status status = errorOf([&] { world().models[1].save(path_); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(failedWith(status, SPINCUE_BAD_FILE, path_));
  EXPECT_EQ(Model::load(path_).getInfo().diameter, world().models[0].getInfo().diameter);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 1);
  EXPECT_TRUE(failedWith(errorOf([&] { world().models[0].save(folder_ / "absent" / "a.cue"); }),
                         SPINCUE_BAD_FILE, "No such file"));
}

TEST_F(ModelFile, SavingFollowsALinkKeepsPermissionsAndSparesAPipe) {
  namespace fs = std::filesystem;
  world().models[0].save(path_);
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path_, private_file);
  fs::create_symlink(path_, folder_ / "link");
  world().models[1].save(folder_ / "link");
  EXPECT_EQ(Model::load(path_).getInfo().diameter, world().models[1].getInfo().diameter);
  EXPECT_EQ(fs::status(path_).permissions(), private_file);

  ASSERT_EQ(mkfifo((folder_ / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(errorOf([&] { world().models[0].save(folder_ / "pipe"); }).code, SPINCUE_BAD_FILE);
  EXPECT_EQ(errorOf([&] { Model::load(folder_ / "pipe"); }).code, SPINCUE_BAD_FILE);
  EXPECT_TRUE(fs::is_fifo(folder_ / "pipe"));
}

TEST(Model, ScalesToAnotherUnit) {
  const double diameter = simulate::diameter(world().meshes[0].vertices);
  EXPECT_NEAR(world().models[0].scaled(0.001).getInfo().diameter, diameter / 1000,
              diameter / 30000);
  EXPECT_EQ(errorOf([] { world().models[0].scaled(0); }).code, SPINCUE_INVALID_ARGUMENT);
}

TEST(Model, LeavesTheNotchOfAConcaveFaceOpen) {
  // A U, whose notch runs from x = 1 to 2 above y = 1.
  const simulate::Points corners{{0, 0, 5}, {3, 0, 5}, {3, 3, 5}, {2, 3, 5},
                                 {2, 1, 5}, {1, 1, 5}, {1, 3, 5}, {0, 3, 5}};
  pcl::PolygonMesh mesh = polygonMeshOf({corners, {}});
  mesh.polygons.emplace_back().vertices = indicesUpTo(corners.size());
  const auto surface = Model::train(mesh).getSurface();
  const auto count = [&](float left, float right) {
    return std::ranges::count_if(surface, [&](const pcl::PointNormal& point) {
      return point.x > left && point.x < right && point.y > 1.1F;
    });
  };
  EXPECT_GT(count(0, 1), 50);
  EXPECT_EQ(count(1.1F, 1.9F), 0);
  EXPECT_GT(count(2, 3), 50);
}

TEST(Model, RefusesBadGeometry) {
  pcl::PolygonMesh mesh = polygonMeshOf(simulate::box());
  for (const pcl::index_t corner : {8, -1}) {
    mesh.polygons[3].vertices[1] = corner;
    EXPECT_TRUE(failedWith(errorOf([&] { Model::train(mesh); }), SPINCUE_BAD_GEOMETRY,
                           "face 4 has an index out of range"));
  }
  EXPECT_EQ(errorOf([] { Model::train(Cloud()); }).code, SPINCUE_BAD_GEOMETRY);
  EXPECT_EQ(errorOf([] { Model::train(pcl::PolygonMesh()); }).code, SPINCUE_BAD_GEOMETRY);
  EXPECT_TRUE(failedWith(errorOf([] { Model().getInfo(); }), SPINCUE_INVALID_ARGUMENT, "empty"));
}

}  // namespace spincue::test
