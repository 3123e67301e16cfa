// Bad files, bad outputs and bad usage.
#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "io/file.h"
#include "pcl_files.h"
#include "scenes.h"

namespace spincue::test {
namespace {

namespace fs = std::filesystem;

class Failure : public InFolder {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    report({"train", saveMesh("box.ply", simulate::box()), "-o", "box.cue"});
    scan_.points = widened(simulate::sampleSurface(simulate::box(), 3000));
    savePcd("scan.pcd", scan_);
  }

  // As a scene and as a model, and with no output left behind.
  static void expectBadFile(const std::string& path, const std::string& cause) {
    expectRefusal(
        spincue({"cue", "-m", "box.cue", path, "-o", "out.pcd", "--intrinsics", "1,1,0,0"}), path,
        cause);
    expectRefusal(spincue({"train", path, "-o", "out.cue", "--intrinsics", "1,1,0,0"}), path,
                  cause);
    EXPECT_FALSE(fs::exists("out.pcd") || fs::exists("out.cue"));
  }

  // A sound file in each format that can tell when it was cut short.
  std::vector<std::string> soundFiles() const {
    const simulate::Mesh ring = simulate::ring();
    return saveRichCloudsWithPcl(scan_.points) +
           Arguments{saveMesh("big.ply", ring, Encoding::kBigEndian),
                     saveStl("binary.stl", ring, Encoding::kLittleEndian),
                     saveStl("ascii.stl", ring, Encoding::kAscii),
                     saveMeshWithPcl("binary.vtk", ring, true),
                     saveMeshWithPcl("ascii.vtk", ring, false),
                     saveDepthPng("depth.png", std::vector<std::uint16_t>(4096, 900), 64),
                     save("count.pts", "3000\n" + rowsOf(scan_.points))};
  }

  Scan scan_;
};

TEST_F(Failure, MissingEmptyAndUnknownFiles) {
  expectBadFile("absent.pcd", "No such file");
  fs::create_directory("folder.pcd");
  expectBadFile("folder.pcd", "folder");
  expectBadFile(save("scan.las", "LASF"), "unknown format");
  for (const std::string extension : {"pcd", "ply", "obj", "stl", "vtk", "xyz", "csv", "pts", "png",
                                      "cue", "step", "glb", "npy"}) {
    expectBadFile(save("empty." + extension, ""), "empty");
  }
}

TEST_F(Failure, TruncatedFiles) {
  for (const std::string& path : soundFiles()) {
    const std::string bytes = contents(path);
    for (const std::size_t size : {std::size_t{30}, bytes.size() / 3, bytes.size() * 3 / 4}) {
      const std::string cut = save(std::to_string(size) + path, bytes.substr(0, size));
      expectRefusal(spincue({"info", cut, "--intrinsics", "1,1,0,0"}), cut, "");
    }
  }
  expectBadFile(save("cut.obj", "v 0 0 0\nv 1 0 0\nv 0 1"), "line 3");
  expectBadFile(save("cut.xyz", "0 0 1\n1 0 1\n0 1"), "line 3");
}

TEST_F(Failure, MislabelledFiles) {
  std::string noise;
  for (unsigned i = 0; i < 5000; ++i) noise += static_cast<char>(i * i * 2654435761U >> 24U);
  const std::vector<std::string> sources{
      "scan.pcd",
      saveMesh("a.ply", simulate::box(), Encoding::kAscii),
      saveObj("a.obj", simulate::box()),
      saveStl("a.stl", simulate::box(), Encoding::kAscii),
      saveStl("b.stl", simulate::box(), Encoding::kLittleEndian),
      saveMeshWithPcl("a.vtk", simulate::box(), false),
      save("a.xyz", rowsOf(scan_.points)),
      save("noise.bin", noise),
      save("zeros.bin", std::string(5000, 0)),
      save("page.html", "<html>\n<body>404 Not Found</body>\n</html>\n")};
  for (const std::string extension :
       {".pcd", ".ply", ".obj", ".stl", ".vtk", ".xyz", ".png", ".cue"}) {
    for (const std::string& source : sources) {
      if (fs::path(source).extension() == extension) continue;
      const std::string path = save(source + extension, contents(source));
      expectRefusal(spincue({"info", path, "--intrinsics", "1,1,0,0"}), path, "");
    }
  }
}

TEST_F(Failure, FaceIndexOutOfRange) {
  simulate::Mesh mesh = simulate::box();
  mesh.triangles[5][1] = 800;
  for (const std::string& path :
       {saveMesh("a.ply", mesh), saveMesh("b.ply", mesh, Encoding::kAscii), saveObj("a.obj", mesh),
        saveMeshWithPcl("a.vtk", mesh, false)}) {
    expectBadFile(path, "has an index out of range");
  }
  expectBadFile(save("negative.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 -4\n"), "");
}

TEST_F(Failure, HeadersThatClaimBillions) {
  soundFiles();
  for (const std::string claim : {"4000000000", "1900000000"}) {
    for (const char* path : {"ascii.pcd", "binary.pcd", "ascii.ply", "binary.ply"}) {
      expectBadFile(save(claim + path, replaced(contents(path), " 3000\n", ' ' + claim + '\n')),
                    claim);
    }
    expectBadFile(
        save("huge.pcd", replaced(contents("compressed.pcd"), " 3000\n", ' ' + claim + '\n')),
        "header");
    expectBadFile(
        save("huge.vtk", "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS " + claim +
                             " float\n1 2 3\n"),
        claim);
    expectBadFile(save("huge.pts", claim + "\n1 2 3\n"), claim);
  }
  expectBadFile(save("huge.stl", contents("binary.stl").replace(80, 4, "\xFF\xFF\xFF\xEF")),
                "claims");
}

TEST_F(Failure, NumbersAreNeverCutSilently) {
  expectBadFile(save("a.csv", "1,5,2,25,3,5\n4,5,5,5,6,75\n"), "line 1");
  expectBadFile(save("b.csv", "x,y,z\n1,5,2,25,3,5\n"), "line 2");
  expectBadFile(save("c.csv", "1,2,3\n4,5,5,6\n"), "line 2");
  expectBadFile(save("d.csv", "1.5;2;3\n1,234;5;6\n"), "line 2");
  expectBadFile(save("e.csv", "987;12;3\n1,234;5;6\n"), "line 2");
  expectBadFile(save("f.xyz", "1.5 2 3x\n4 5 6\n"), "line 1");
  expectBadFile(save("h.csv", "oops,2,3,100\n4.5,5,6,100\n"), "line 1");
  expectBadFile(save("g.xyz", "1 2 3\n4 5 6mm\n"), "line 2");
  expectBadFile(save("a.obj", "v 1 2 3\nv 1 2x 3\n"), "line 2");
  const std::string header = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 2\nDATA ascii\n";
  expectBadFile(save("a.pcd", header + "1.0 2.0 3.0\n4.0 5.0\n"), "line 7");
  expectBadFile(save("b.pcd", header + "1 2 3\n4 5 six\n"), "line 7");
  expectBadFile(save("c.pcd", header + "1 2 3\n4 5 6\n7 8 9\n"), "line 8");
}

TEST_F(Failure, DamagedOrNewerCueFiles) {
  const std::string bytes = contents("box.cue");
  std::string flipped = bytes;
  flipped[bytes.size() / 2] ^= 1;
  std::string newer = bytes;
  newer[8] = 99;  // the version follows the 8-byte signature
  for (const auto& [path, cause] : {std::pair{save("flipped.cue", flipped), "damaged"},
                                    {save("cut.cue", bytes.substr(0, bytes.size() / 2)), ""},
                                    {save("newer.cue", newer), "release"}}) {
    expectRefusal(spincue({"find", "-m", path, "scan.pcd"}), path, cause);
  }
}

TEST_F(Failure, ADepthImageNeedsItsCamera) {
  expectRefusal(spincue({"info", saveDepthPng("depth.png", {1, 2, 3, 4}, 2)}), "depth.png",
                "--intrinsics");
  report({"keypoints", "scan.pcd", "--png", "picture.png"});
  expectBadFile("picture.png", "16-bit");
}

TEST_F(Failure, AModelWithNoSurface) {
  expectRefusal(spincue({"train", save("point.xyz", "1 2 3\n"), "-o", "out.cue"}), "point.xyz", "");
}

TEST_F(Failure, OneBadSceneDoesNotStopABatch) {
  const Outcome outcome = spincue({"find", "--json", "-m", "box.cue", "scan.pcd",
                                   save("bad.pcd", "?"), savePcd("last.pcd", scan_)});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(mentions(outcome.err, "bad.pcd: "));
  ASSERT_EQ(outcome.json().size(), 2U);
  EXPECT_EQ(outcome.json()[1]["scene"], "last.pcd");
}

TEST_F(Failure, ASceneRewrittenDuringItsSearchDoesNotStopABatch) {
  // The command waits, with its search done, until its coloured cloud has been read from a pipe.
  savePcd("scan.pcd", fittings().scan);
  ASSERT_EQ(mkfifo("scan.ply", 0600), 0);
  std::thread camera([] {
    std::ifstream seen("scan.ply");
    save("scan.pcd", "");
    seen.ignore(std::numeric_limits<std::streamsize>::max());
  });
  const Outcome outcome = spincue(
      {"find", "--json", "-m", "box.cue", "scan.pcd", savePcd("last.pcd", scan_), "-o", "{}.ply"});
  camera.join();
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(mentions(outcome.err, "scan.pcd: was rewritten"));
  ASSERT_EQ(outcome.json().size(), 1U);
  EXPECT_EQ(outcome.json()[0]["scene"], "last.pcd");
}

TEST_F(Failure, UnwritableOutputs) {
  fs::create_directory("folder.pcd");
  for (const char* path : {"absent/kept.pcd", "box.ply/kept.pcd", "folder.pcd"}) {
    expectRefusal(spincue({"cue", "-m", "box.cue", "scan.pcd", "-o", path}), path, "cannot write");
  }
}

TEST_F(Failure, AFullDiskLeavesTheOldFileWhole) {
  const auto fill_disk = [] {
    const rlimit bytes{2000, 2000};
    setrlimit(RLIMIT_FSIZE, &bytes);
  };
  const Arguments cue{"cue", "-m", "box.cue", "scan.pcd", "--threshold", "0"};
  for (const Arguments& command :
       {cue + Arguments{"-o", "old.pcd"}, cue + Arguments{"-o", "old.ply"},
        cue + Arguments{"--png", "old.png"}, Arguments{"train", "box.ply", "-o", "old.cue"}}) {
    const std::string path = save(command.back(), "the old contents");
    const auto files = [] { return std::distance(fs::directory_iterator("."), {}); };
    const auto before = files();
    expectRefusal(spincue(command, fill_disk), path, "cannot write");
    EXPECT_EQ(contents(path), "the old contents");
    EXPECT_EQ(files(), before);
  }
}

TEST_F(Failure, AnInterruptLeavesNoPartialFile) {
  fs::create_directory("out");
  const auto interrupted = [] {
    std::signal(SIGTERM, SIG_DFL);
    io::cleanUpOnSignals();
    io::OutputFile file("out/kept.pcd");
    file.write("the first half");
    std::raise(SIGTERM);
  };
  EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_TRUE(fs::is_empty("out"));
}

TEST_F(Failure, AnOutputKeepsItsLinkAndItsPermissions) {
  fs::permissions(save("real.cue", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.cue", "link.cue");
  report({"train", "box.ply", "-o", "link.cue"});
  EXPECT_TRUE(fs::is_symlink("link.cue"));
  EXPECT_EQ(contents("real.cue"), contents("box.cue"));
  EXPECT_EQ(fs::status("real.cue").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Failure, BadUsageExitsWithTwoAndLosesNothing) {
  const std::string before = contents("scan.pcd");
  const Arguments find{"find", "-m", "box.cue", "scan.pcd"};
  std::vector<Arguments> commands{{},
                                  {"frobnicate"},
                                  {"demo", "-o", "."},
                                  {"find", "scan.pcd"},
                                  {"train", "box.ply"},
                                  {"teach", "scan.pcd"},
                                  {"refine", "-m", "box.cue", "scan.pcd"},
                                  {"train", "box.ply", "-o", "box.ply"},
                                  {"cue", "-m", "box.cue", "scan.pcd", "-o", "./scan.pcd"},
                                  {"cue", "-m", "box.cue", "scan.pcd", "box.ply"},
                                  {"keypoints", "scan.pcd", "--scales", "5,1"}};
  for (const Arguments& flags :
       std::vector<Arguments>{{"--bogus"},
                              {"--threads", "-1"},
                              {"--threads", "100000"},
                              {"--threshold", "nan"},
                              {"--min-score", "2"},
                              {"--model-scale", "0"},
                              {"--model-scale", "inf"},
                              {"--model-scale", "1", "--model-scale", "2"},
                              {"--viewpoint", "1,2"},
                              {"--intrinsics", "0,0,1,1"},
                              {"--depth-scale", "-1"},
                              {"--columns", "x,y"},
                              {"--columns", "0,1,2"},
                              {"--box", "0,0,0,1,1"},
                              {"--box", "0,0,2,1,1,1"},
                              {"--base-from-scene", "2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1"},
                              {"--base-from-scene", "1,0,0,0,0,1,0,0,0,0,1,0,5,6,7,1"},
                              {"--max-instances", "0"},
                              {"--time-limit", "-5"},
                              {"--track", "--pipeline", "pcl"},
                              {"--isa", "mmx"},
                              {"--grouping", "gc"},
                              {"-o", "seen.las"},
                              {"box.ply", "-o", "both.pcd"}}) {
    commands.push_back(find + flags);
  }
  for (const Arguments& command : commands) {
    const Outcome outcome = spincue(command);
    EXPECT_EQ(outcome.code, 2) << testing::PrintToString(command) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
  EXPECT_EQ(contents("scan.pcd"), before);
}

}  // namespace
}  // namespace spincue::test
