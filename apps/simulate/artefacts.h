// What a camera's optics and firmware do to a depth image. Lengths are in millimetres.
#pragma once

#include "simulate/random.h"

namespace spincue::simulate {

/// The defaults change nothing.
struct Artefacts {
  double edge = 10;         ///< neighbouring pixels whose depths differ by more lie at an edge
  int fattening = 0;        ///< pixels by which the near side of an edge spreads; may be negative
  double mixed = 0;         ///< share of the pixels at an edge that land between its two sides
  double edge_loss = 0;     ///< rough width in pixels of the ragged gap on either side of an edge
  double blur = 0;          ///< standard deviation in pixels
  double bridged = 10;      ///< steps in depth up to this are blurred into slopes
  double lost_patches = 0;  ///< share of the image
  int patch_size = 6;       ///< in pixels
  int filled = 0;           ///< gaps in a row up to this many pixels are filled by a straight line
  double strays = 0;        ///< share of the pixels that are off by up to a fifth of their depth
};

/// Indexed by column, then row. NaN where nothing returned.
using DepthImage = Eigen::ArrayXXf;

void addArtefacts(const Artefacts& artefacts, DepthImage& depth, Random& random);

}  // namespace spincue::simulate
