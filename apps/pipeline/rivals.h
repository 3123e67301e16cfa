// What ASDK and sparse PCA are compared with, each cut to the count that they give.
#pragma once

#include "pipeline/describe.h"
#include "pipeline/types.h"

namespace spincue::pipeline {

WordSet chooseWords(const Model& model, Words choice);

Cloud uniformKeypoints(const Surface& surface, std::size_t count);

// `scale` is ASDK's smallest, from which the radii follow.
Cloud issKeypoints(const Cloud::ConstPtr& cloud, double scale, std::size_t count, int threads);

}  // namespace spincue::pipeline
