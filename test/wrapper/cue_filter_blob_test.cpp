#include <spincue/cue_filter.h>

#include "world.h"

namespace spincue::test {

using Blob = pcl::PCLPointCloud2;

struct BlobFormat {
  const char* name;
  std::uint8_t datatype;
  std::array<std::uint32_t, 3> offsets;  ///< of x, y and z, after a 4-byte index and a spare byte
  std::uint32_t row_padding;
  bool big_endian;
  double origin;  ///< added to each coordinate
};

class CueFilterBlob : public testing::TestWithParam<BlobFormat> {
 protected:
  static constexpr std::uint32_t kPointStep = 29;

  CueFilterBlob() {
    const BlobFormat& format = GetParam();
    const simulate::Scan& scan = world().scan;
    blob_->header.frame_id = "camera";
    blob_->width = scan.width;
    blob_->height = scan.points.size() / scan.width;
    blob_->point_step = kPointStep;
    blob_->row_step = scan.width * kPointStep + format.row_padding;
    blob_->is_bigendian = format.big_endian;
    blob_->data.assign(std::size_t{blob_->height} * blob_->row_step, 0xee);
    blob_->fields = {{"label", 0, pcl::PCLPointField::UINT32, 1},
                     {"x", format.offsets[0], format.datatype, 1},
                     {"y", format.offsets[1], format.datatype, 1},
                     {"z", format.offsets[2], format.datatype, 1}};
    for (std::uint32_t i = 0; i < scan.points.size(); ++i) {
      std::memcpy(pointAt(*blob_, i), &i, sizeof i);
      for (int axis = 0; axis < 3; ++axis) {
        const auto bytes = encode(scan.points[i][axis] + format.origin);
        std::ranges::copy(bytes, pointAt(*blob_, i) + format.offsets[axis]);
      }
    }
    cue_.setModels(world().models);
    cue_.setViewpoint(Eigen::Vector3d::Constant(format.origin));
    base_.setInputCloud(blob_);
  }

  static std::uint8_t* pointAt(Blob& blob, std::size_t index) {
    return &blob.data[index / blob.width * blob.row_step + index % blob.width * kPointStep];
  }

  static std::vector<std::uint8_t> encode(double wide) {
    const auto narrow = static_cast<float>(wide);
    const bool is_wide = GetParam().datatype == pcl::PCLPointField::FLOAT64;
    std::vector<std::uint8_t> bytes(is_wide ? sizeof wide : sizeof narrow);
    std::memcpy(bytes.data(), is_wide ? static_cast<const void*>(&wide) : &narrow, bytes.size());
    if (GetParam().big_endian) std::ranges::reverse(bytes);
    return bytes;
  }

  Blob::Ptr blob_ = pcl::make_shared<Blob>();
  CueFilter<Blob> cue_;
  pcl::FilterIndices<Blob>& base_ = cue_;
};

TEST_P(CueFilterBlob, KeepsWhatTheCoreKeeps) {
  pcl::Indices kept;
  base_.filter(kept);
  if (GetParam().origin == 0) {
    EXPECT_EQ(kept, keptIndices());
  } else {  // The voxels fall elsewhere.
    const auto shared = std::ranges::count_if(kept, [](int i) { return keptByCore()[i]; });
    EXPECT_GT(shared, 0.85 * std::max(kept.size(), keptIndices().size()));
  }
}

TEST_P(CueFilterBlob, CopiesWholePointsInPlace) {
  pcl::Indices kept;
  base_.setNegative(true);
  base_.filter(kept);
  ASSERT_FALSE(kept.empty());
  std::vector<std::uint8_t> expected;
  for (const pcl::index_t index : kept) {
    expected.insert(expected.end(), pointAt(*blob_, index), pointAt(*blob_, index) + kPointStep);
  }
  base_.filter(*blob_);
  EXPECT_TRUE(blob_->data == expected);
  EXPECT_EQ(blob_->width, kept.size());
  EXPECT_EQ(blob_->height, 1U);
  EXPECT_EQ(blob_->row_step, expected.size());
  EXPECT_EQ(blob_->fields.size(), 4U);
  EXPECT_EQ(blob_->is_bigendian, GetParam().big_endian);
  EXPECT_EQ(blob_->header.frame_id, "camera");
}

TEST_P(CueFilterBlob, KeepsTheCloudOrganizedAndChangesOnlyCoordinates) {
  base_.setKeepOrganized(true);
  base_.setUserFilterValue(-7);
  Blob output;
  base_.filter(output);
  ASSERT_GT(base_.getRemovedIndices()->size(), world().scan.points.size() / 2);
  const auto blank = encode(-7);
  for (const pcl::index_t index : *base_.getRemovedIndices()) {
    for (const std::uint32_t offset : GetParam().offsets) {
      std::ranges::copy(blank, pointAt(*blob_, index) + offset);
    }
  }
  EXPECT_TRUE(output.data == blob_->data);
  EXPECT_EQ(output.height, blob_->height);
  EXPECT_EQ(output.row_step, blob_->row_step);
}

TEST_P(CueFilterBlob, AnInconsistentBlobLeavesAStatus) {
  const std::pair<void (*)(Blob&), const char*> faults[] = {
      {[](Blob& blob) { blob.data.resize(blob.data.size() / 2); }, "does not match"},
      {[](Blob& blob) { blob.row_step = kPointStep; }, "does not match"},
      {[](Blob& blob) { blob.fields[3].name = "range"; }, "no x, y and z"},
      {[](Blob& blob) { blob.fields[3].offset = kPointStep - 1; }, "past point_step"},
      {[](Blob& blob) { blob.fields[3].datatype = 99; }, "not a number"}};
  const Blob intact = *blob_;
  for (const auto& [spoil, words] : faults) {
    for (const bool organized : {false, true}) {
      *blob_ = intact;
      spoil(*blob_);
      base_.setKeepOrganized(organized);
      Blob output;
      base_.filter(output);
      EXPECT_TRUE(output.data.empty());
      EXPECT_TRUE(failedWith(cue_.getStatus(), SPINCUE_INVALID_ARGUMENT, words));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Formats, CueFilterBlob,
    testing::Values(BlobFormat{"Unaligned", pcl::PCLPointField::FLOAT32, {5, 9, 13}, 0, false, 0},
                    BlobFormat{"PaddedRows", pcl::PCLPointField::FLOAT32, {5, 9, 13}, 11, false, 0},
                    BlobFormat{"Reordered", pcl::PCLPointField::FLOAT32, {21, 5, 13}, 0, false, 0},
                    BlobFormat{"BigEndian", pcl::PCLPointField::FLOAT32, {5, 9, 13}, 0, true, 0},
                    BlobFormat{
                        "UtmDoubles", pcl::PCLPointField::FLOAT64, {5, 13, 21}, 0, false, 5e9}),
    [](const auto& format) { return format.param.name; });

}  // namespace spincue::test
