#pragma once

#include "bench/peers/clouds.h"

namespace spincue::bench {

// pcl::GlobalHypothesesVerification as PCL ships it, at its tutorial's settings.
std::vector<bool> verifyAsInTutorial(const Cloud::Ptr& scene, std::vector<Cloud::ConstPtr> placed);

}  // namespace spincue::bench
