#include "score/scan_quality.h"

enum { ROWS = 16, MOST_COLUMNS = 96, FAR_APART = 3 };
/* In sizes: a bend counts for no more, so that one deep edge does not outweigh all. */
static const float MOST_BEND = 0.1F;

static float bend_at(const float* depth, ptrdiff_t apart) {
  return fabsf(depth[-apart] + depth[apart] - 2 * depth[0]);
}

sc_scan_quality sc_measure_scan_quality(const sc_pixels* pixels, sc_v3 centre, float size) {
  if (pixels->width == 0) return (sc_scan_quality){0};
  const sc_projected middle = sc_camera_project(&pixels->camera, centre);
  if (!(middle.depth > 0)) return (sc_scan_quality){0};
  const float reach = size / sc_camera_footprint(&pixels->camera, middle.depth);
  const float most = MOST_BEND * size;
  const int columns = (int)sc_clamp(2 * reach, 1, MOST_COLUMNS);
  float near_bends = 0, far_bends = 0, lost = 0, known = 0;
  for (int row = 0; row < ROWS; ++row) {
    sc_projected at = {0, middle.v + reach * ((2.0F * (float)row + 1) / ROWS - 1), middle.depth};
    for (int column = 0; column < columns; ++column) {
      at.u = middle.u + reach * ((2.0F * (float)column + 1) / (float)columns - 1);
      const float* depth = pixels->depth + sc_pixel_at(pixels, at);
      lost += *depth == SC_NO_RETURN;
      known += !isnan(*depth);
      const float near = bend_at(depth, 1);
      const float far = bend_at(depth, FAR_APART);
      if (!sc_is_measured(near + far)) continue;
      near_bends += sc_min(near, most);
      far_bends += sc_min(far, most);
    }
  }
  return (sc_scan_quality){sc_min(near_bends / (far_bends + most), 1), lost / (known + 1)};
}
