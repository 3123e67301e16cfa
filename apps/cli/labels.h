// Labels for the views of results that come without any: 1 + an index, or 0, for each point.
#pragma once

#include <spincue/spincue.h>

#include <cstdint>
#include <vector>

namespace spincue::cli {

// The points on each posed model's surface.
std::vector<std::uint32_t> labelPoints(const std::vector<const spincue_model*>& models,
                                       const std::vector<spincue_instance>& instances,
                                       const spincue_cloud& scene);

// The points within each keypoint's scale.
std::vector<std::uint32_t> labelPoints(const std::vector<spincue_keypoint>& keypoints,
                                       const spincue_cloud& scene);

}  // namespace spincue::cli
