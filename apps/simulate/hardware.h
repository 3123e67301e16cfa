// Factory parts and packaging with random proportions, each a few units across.
#pragma once

#include "simulate/mesh.h"
#include "simulate/random.h"

namespace spincue::simulate {

Mesh randomFastener(Random& random);  ///< a bolt, a screw or a pin, with its head
Mesh randomNut(Random& random);
Mesh randomWasher(Random& random);  ///< or a spacer, or a bearing's ring
Mesh randomBar(Random& random);     ///< a rod, a pipe or a bar, up to 50 times its width
Mesh randomShaft(Random& random);   ///< with steps; a stubby one is a motor or a roller
Mesh randomWheel(Random& random);   ///< a gear, a pulley or a flange
Mesh randomPlate(Random& random);   ///< thin, and most often with holes
Mesh randomBentSheet(Random& random);
Mesh randomFitting(Random& random);  ///< an elbow, a coupling or a tee
Mesh randomForging(Random& random);  ///< a crank or a lever
Mesh randomCarton(Random& random);   ///< or a block
Mesh randomBottle(Random& random);   ///< or a can
Mesh randomCup(Random& random);      ///< or a bowl

}  // namespace spincue::simulate
