// A model's surface on a canvas: shaded, or as its outline.
#pragma once

#include "picture/camera.h"
#include "picture/canvas.h"
#include "picture/surface.h"
#include "picture/tag_layout.h"

namespace spincue::picture {

void drawShaded(const Surface& surface, const Camera& camera, Canvas& canvas);

// The whole silhouette, hidden parts too. Returns the pixels inside it.
TagLayout::Mask drawOutline(const Surface& surface, const Camera& camera, Colour colour,
                            Canvas& canvas);

}  // namespace spincue::picture
