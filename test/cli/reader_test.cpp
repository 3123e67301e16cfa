// The readers' exact values, on files small enough to show here.
#include "io/file.h"
#include "reading.h"

namespace spincue::test {
namespace {

using Reader = InFolder;

TEST_F(Reader, TextAsPeopleSaveIt) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("x\ty\tz\r\n1,5\t-2,25\t3\r\n4\t5,5\t-6\r\n")) utf16 += {c, '\0'};
  for (const std::string& text : std::vector<std::string>{
           "1.5 -2.25 3\n4 5.5 -6",
           "  1.5   -2.25\t3 \r\n\r\n+4 55e-1 -6.\r\n",
           "1.5 -2.25 3\r4 5.5 -6\r",
           "1.5, -2.25, 3\n4, 5.5, -6\n",
           "1.5,-2.25,3,\n,,,\n4,5.5,-6,\n",
           "1.5|-2.25|3\n4|5.5|-6\n",
           "1,5 -2,25 3\n4 5,5 -6\n",
           "1,5;-2,25;3\n4;5,5;-6\n",
           "\"1,5\",\"-2,25\",3\n4,\"5,5\",-6\n",
           "\xEF\xBB\xBF\"x\",\"y\",\"z\"\n\"1.5\",\"-2.25\",\"3\"\n\"4\",\"5.5\",\"-6\"\n",
           "sep=;\nBay 3, 2024-05-06;;\n\nX (mm);Y (mm);Z (mm)\n1.5;-2.25;3\n4;5.5;-6\n",
           "# 1 2 3\n//X Y Z Intensity\n2\n1.5 -2.25 3 7\n# half way\n4 5.5 -6 8\n",
           "id,z,note,x,y\n1,3,\"a, b\",1.5,-2.25\n2,-6,5\" pipe,4,5.5\n",
           ",x,y,z\n0,1.5,-2.25,3\n,x,y,z\n1,4,5.5,-6\n",
           "Point,Northing,Easting,Elevation\nP1,-2.25,1.5,3\nP2,5.5,4,-6\n",
           "P1 1.5 -2.25 3 wall\nP2 4 5.5 -6 floor\n",
           ",1.5,-2.25,3\n,4,5.5,-6\n",
           "1\n1.5 -2.25 3\n1\n4 5.5 -6\n",
           "1.5,,\u22122.25,3\n4,,5.5,-6\n",
           "x,y,z\n-,-,-\n1.5,-2.25,3\n4,5.5,-6\n",
           utf16}) {
    EXPECT_EQ(rowsIn(read("a.csv", text)), (Rows{{1.5, -2.25, 3}, {4, 5.5, -6}})) << text;
  }
}

TEST_F(Reader, HeadersThatNameTheAxesInOtherWays) {
  for (const char* text :
       {"azimuth,elevation,x,y,z\n9,9,1.5,-2.25,3\n9,9,4,5.5,-6\n",
        "u,v,point_x,point_y,point_z\n0,0,1.5,-2.25,3\n1,0,4,5.5,-6\n",
        "ID,X Coordinate,Y Coordinate,Z Coordinate\n1,1.5,-2.25,3\n2,4,5.5,-6\n",
        "i,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2\n9,1.5,-2.25,3\n9,4,5.5,-6\n",
        "0,1,2\n1.5,-2.25,3\n4,5.5,-6\n", ",0,1,2\n0,1.5,-2.25,3\n1,4,5.5,-6\n",
        "Scan of bay\n1.5 -2.25 3\n4 5.5 -6\n"}) {
    EXPECT_EQ(rowsIn(read("a.csv", text)), (Rows{{1.5, -2.25, 3}, {4, 5.5, -6}})) << text;
  }
  EXPECT_EQ(rowsIn(read("a.csv", "0,1,2\n3,4,5\n")), (Rows{{0, 1, 2}, {3, 4, 5}}));
}

TEST_F(Reader, AHeaderThatIsNotUnderstoodIsListed) {
  expectUnread("a.csv", "# TIME (ns), ROW, X1 (m), Y1 (m), Z1 (m)\n7,0,1.5,2,3\n",
               R"-("TIME (ns)", "ROW", "X1 (m)", "Y1 (m)", "Z1 (m)": pass --columns)-");
  expectUnread("b.xyz", "range azimuth elevation\n1.5 2 3\n", "\"azimuth\"");
  expectUnread("c.csv", "x (px),y (px),x (mm),y (mm),z (mm)\n0,0,1.5,2,3\n", "--columns");
  expectUnread("d.csv", "day;part;a;b;c\n-;-;-;-;-\nMon;nut;1.5;2;3\n", "\"part\"");
  expectUnread("a.pcd", "FIELDS a b c\nPOINTS 1\nDATA ascii\n1 2 3\n", R"(only "a" "b" "c")");
}

TEST_F(Reader, ColumnsAreChosenByNameOrByNumber) {
  const std::string text = "A title\nring,x (px),Z1 (m),x (m),Y1 (m)\n7,9,3,1.5,2\n";
  io::ReadOptions options;
  for (const io::Columns& columns :
       {io::Columns({"x (m)", "Y1", "z1"}), io::Columns({"4", "5", "3"})}) {
    options.columns = columns;
    const io::Cloud cloud = read("a.csv", text, options);
    EXPECT_EQ(rowsIn(cloud), (Rows{{1.5, 2, 3}}));
    EXPECT_EQ(cloud.field("ring")->value(0), 7);
  }
  EXPECT_EQ(rowsIn(read("a.xyz", "7 9 3 1.5 2\n", options)), (Rows{{1.5, 2, 3}}));
  expectUnread("a.xyz", "1 2 3\n", "line 1", options);
  options.columns = {{"a", "b", "c"}};
  expectUnread("a.csv", "x,y,z\n1,2,3\n", R"("x", "y", "z")", options);
  expectUnread("a.csv", "1,2,3\n", "--columns", options);
  EXPECT_EQ(report({"info", save("a.csv", text), "--columns", "x (m),Y1,Z1"})["box"][0],
            Json({1.5, 2, 3}));
}

TEST_F(Reader, AMatrixIsNotRowsOfPoints) {
  std::string text;
  for (int i = 1; i <= 40 * 30; ++i) text += i % 40 == 0 ? "1.5\n" : "1.5,";
  expectUnread("heights.csv", text, "40 x 30 matrix");
}

TEST_F(Reader, Open3DsExtensionsNameTheirColumns) {
  EXPECT_EQ(static_cast<const float*>(read("a.xyzn", "1 2 3 0 0 -1\n").view().normals)[2], -1);
  EXPECT_EQ(read("a.xyzrgb", "1 2 3 0 0.5 1\n").field("green")->value(0), 0.5);
}

TEST_F(Reader, EverySpellingOfNanIsAMissingReturn) {
  const std::string pcd = "FIELDS x y z ok\nSIZE 4 4 4 1\nTYPE F F F B\nPOINTS 2\nDATA ascii\n";
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
      "property float z\nproperty uchar ok\nend_header\n";
  const std::string vtk =
      "# vtk DataFile Version 3.0\nnan\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n";
  for (const char* nan : {"nan", "-nan", "NaN", "-nan(ind)", "1.#QNAN", "-1.#IND00"}) {
    for (const auto& [name, text] : {std::pair{"a.pcd", pcd + "? ? ? ?\n1 2 3 1\n"},
                                     {"a.ply", ply + "? ? ? ?\n1 2 3 1\n"},
                                     {"a.vtk", vtk + "? ? ?\n1 2 3\n"},
                                     {"a.xyz", "? ? ?\n1 2 3\n"}}) {
      const Rows rows = rowsIn(read(name, replaced(text, "?", nan)));
      EXPECT_TRUE(std::isnan(rows.at(0)[0])) << name << ' ' << nan;
      EXPECT_EQ(rows.at(1), (io::Point{1, 2, 3}));
    }
  }
  expectUnread("a.pcd", replaced(pcd, "F F F", "I I I") + "nan 2 3 1\n1 2 3 1\n", "line 6");
}

TEST_F(Reader, BytesThatTheHeaderLeavesOutAreAnError) {
  const std::string points = bytesOf<float>({1, 2, 3, 4, 5, 6});
  for (const auto& [name, header] :
       {std::pair{"a.pcd", "FIELDS x y z\nPOINTS 2\nDATA binary\n"},
        {"a.ply",
         "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\n"
         "property float y\nproperty float z\nend_header\n"}}) {
    const std::string whole = header + points;
    expectUnread(name, whole + "\x7F\x7F", "2 bytes more");
    EXPECT_EQ(read(name, whole + std::string(4000, '\0')).count, 2U) << "PCL's padding";
    EXPECT_EQ(read(name, whole + "\r\n").count, 2U);
  }
}

TEST_F(Reader, AFileThatIsRewrittenIsAnErrorAndNeverACrash) {
  const std::string bytes =
      "FIELDS x y z\nPOINTS 1000\nDATA binary\n" + bytesOf(std::vector<float>(3000, 7));
  const io::Cloud cloud = read("a.pcd", bytes);
  const io::FileStamp stamp("a.pcd");
  stamp.check();
  save("a.pcd", "");
  EXPECT_EQ(rowsIn(cloud), Rows(1000, {7, 7, 7}));
  EXPECT_THROW(stamp.check(), io::FileError);
  std::filesystem::rename(save("next.pcd", bytes), "a.pcd");
  EXPECT_NO_THROW(stamp.check());

  io::ReadOptions options;
  options.progress = [](double /*done*/) { save("a.pcd", "?"); };
  expectUnread("a.pcd", bytes, "rewritten", options);
}

TEST_F(Reader, AHugeFileOfTheWrongKindIsNotRead) {
  for (const char* name : {"a.pcd", "a.ply", "a.csv", "a.tif", "a.step", "a.cue"}) {
    std::filesystem::resize_file(save(name, "?"), std::size_t{1} << 32U);
    expectRefusal(spincue({"info", name}), name, "");
  }
}

TEST_F(Reader, ThousandsSeparatorsThatCanBeNothingElse) {
  for (const char* text :
       {"1,234.5 -2,000,000.25 3", "1.234,5;-2.000.000,25;3", "1 234,5;-2\u00A0000\u00A0000,25;3",
        "\"1,234.5\",\"-2,000,000.25\",3", "1'234.5;-2'000'000.25;3"}) {
    EXPECT_EQ(rowsIn(read("a.csv", text)), (Rows{{1234.5, -2000000.25, 3}})) << text;
  }
}

TEST_F(Reader, RowNumbersAreNotCoordinates) {
  std::string text;
  for (int i = 1; i <= 12; ++i) text += std::to_string(i) + ",0.5,1.5,2.5\n";
  EXPECT_EQ(rowsIn(read("a.csv", text)), Rows(12, {0.5, 1.5, 2.5}));
}

TEST_F(Reader, EmptyAndNanCellsAreMissingReturns) {
  const Rows rows = rowsIn(read("a.csv", "x,y,z,i\n,,,5\nNaN,nan,NaN,6\nNA,NA,NA,7\n1,2,3,\n"));
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(std::ranges::count_if(rows, io::isReturn), 1);
}

TEST_F(Reader, TextIsFloatUnlessThatLosesADigit) {
  for (const char* text : {"0.1 123.456 -7.000001", "1.00000001490116119e-01 2e3 0.333333343"}) {
    EXPECT_EQ(read("a.xyz", text).view().scalar, SPINCUE_FLOAT32) << text;
    EXPECT_EQ(read("a.obj", std::string("v ") + text).view().scalar, SPINCUE_FLOAT32) << text;
  }
  EXPECT_EQ(rowsIn(read("a.xyz", "512345.678 5123456.789 1")),
            (Rows{{512345.678, 5123456.789, 1}}));
  EXPECT_NEAR(rowsIn(read("a.obj", "v 5123456.789 0 0"))[0][0], 5123456.789, 1e-6);
  EXPECT_EQ(rowsIn(read("a.xyz", "5.123456789e6 0 0")), (Rows{{5123456.789, 0, 0}}));
}

TEST_F(Reader, ColumnsBecomeFields) {
  const io::Cloud named =
      read("a.csv", "X,Y,Z,Nx,Ny,Nz,GPS time,kind\n1,2,3,0,0,1,1700000000.125,wall\n");
  EXPECT_EQ(named.field("GPS_time")->value(0), 1700000000.125);
  EXPECT_EQ(static_cast<const float*>(named.view().normals)[2], 1);
  const io::Cloud pts = read("a.pts", "1\n1 2 3 -900 10 20 30\n");
  EXPECT_EQ(pts.field("intensity")->value(0), -900);
  EXPECT_EQ(pts.field("blue")->value(0), 30);
}

TEST_F(Reader, CoordinatesMayHaveAnyTypeAndOrder) {
  const io::Cloud cloud =
      read("a.pcd",
           "FIELDS t z y x\nSIZE 8 2 4 8\nTYPE U I F F\nCOUNT 2 1 1 1\nPOINTS 1\n"
           "DATA ascii\n18446744073709551615 1 -3 2.5 5123456.789\n");
  EXPECT_EQ(rowsIn(cloud), (Rows{{5123456.789, 2.5, -3}}));
  EXPECT_EQ(std::string(cloud.field("t")->at(0), 8), std::string(8, '\xFF'));
}

TEST_F(Reader, ConcaveFacesKeepTheirArea) {
  // An L of area 3. A fan from its first corner would cover 4.
  const std::string corners = "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n";
  EXPECT_EQ(
      areaOf(read("a.obj", "v " + replaced(corners, "\n", "\nv ") + "9 9 9\nf 1 2 3 4 5 -2\n")), 3);
  EXPECT_EQ(areaOf(read("a.ply",
                        "ply\nformat ascii 1.0\nelement vertex 6\nproperty int x\nproperty int y\n"
                        "property int z\nelement face 1\nproperty list uchar int vertex_index\n"
                        "property list uchar float texcoord\nend_header\n" +
                            corners + "6 0 1 2 3 4 5 2 0.5 0.5\n")),
            3);
  EXPECT_EQ(
      areaOf(read("a.vtk",
                  "# vtk DataFile Version 3.0\nan L\nASCII\nDATASET POLYDATA\nPOINTS 6 double\n" +
                      corners + "POLYGONS 1 7\n6 0 1 2 3 4 5\n")),
      3);
}

TEST_F(Reader, VtkSolidsGiveTheirSurfaceAndArraysTheirFields) {
  const io::Cloud cloud = read("a.vtk",
                               "# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                               "POINTS 4 double\n5e6 0 0 5000000.1 0 0 5e6 1 0 5e6 0 1\n"
                               "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n"
                               "POINT_DATA 4\nSCALARS heat float\nLOOKUP_TABLE default\n7 7 7 7\n");
  EXPECT_EQ(cloud.triangles.size(), 12U);
  const Rows rows = rowsIn(cloud);
  EXPECT_EQ(*std::ranges::max_element(rows), (io::Point{5000000.1, 0, 0}));
  EXPECT_EQ(cloud.field("heat")->value(3), 7);
}

}  // namespace
}  // namespace spincue::test
