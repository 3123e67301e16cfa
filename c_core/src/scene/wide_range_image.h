/* Looking into a range image from a kernel. */
#ifndef SC_SCENE_WIDE_RANGE_IMAGE_H
#define SC_SCENE_WIDE_RANGE_IMAGE_H

#include "base/wide_vec.h"
#include "scene/range_image.h"

/* The pixel of a ray from the viewpoint, given in the image's basis with its length. A ray
 * outside the view gives a pixel of the border. */
SC_INLINE sc_wi range_pixel(const sc_range_image* image, sc_w3 ray, sc_wf length) {
  const sc_wf scale = wf_sqrt(2 / wf_max(length * (length + ray.z), wf_all(1e-20F)));
  const sc_wf u = (ray.x * scale - image->left) * image->per_pixel;
  const sc_wf v = (ray.y * scale - image->top) * image->per_pixel;
  return wi_from(wf_clamp(v, 1, (float)(image->height - 2))) * image->width +
         wi_from(wf_clamp(u, 1, (float)(image->width - 2)));
}

/* The pixel of a point of the scene, and its range. */
SC_INLINE sc_wi range_project(const sc_range_image* image, sc_w3 point, sc_wf* range) {
  const sc_w3 ray = w3_turn(&image->basis, w3_sub(point, w3_of(image->viewpoint)));
  *range = wf_sqrt(w3_dot(ray, ray));
  return range_pixel(image, ray, *range);
}

#endif
