// SPDX-License-Identifier: BSD-3-Clause
// pcl::Keypoint and pcl::Feature refer to PCL's search classes even where no tree is built, and
// PCL's libraries hold those for its own point types alone.
#pragma once

#include <pcl/kdtree/impl/kdtree_flann.hpp>
#include <pcl/search/impl/kdtree.hpp>
#include <pcl/search/impl/organized.hpp>
#include <pcl/search/impl/search.hpp>
