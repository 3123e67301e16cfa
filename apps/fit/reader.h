// The `profile` network, which reads a pose's silhouette for the `pose` network.
#pragma once

#include "fit/examples.h"

namespace spincue::fit {

// Fits it together with a stand-in for `pose`, so that it learns what the other features lack.
Weights fitReader(const Lesson& poses, int steps = 6000);

// Sets the features of each example that are readings of its profiles.
void readProfiles(const Weights& reader, Lesson& poses);

}  // namespace spincue::fit
