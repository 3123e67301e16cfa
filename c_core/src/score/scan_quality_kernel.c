#include "base/wide.h"
#include "score/scan_quality.h"

/* Runs of pixels, on a grid about the centre. */
enum { ROWS = 12, COLUMNS = 5, RUN = SC_MAX_LANES, FAR_APART = 3 };
/* In sizes: a bend counts for no more, so that one deep edge does not outweigh all. */
constexpr float MOST_BEND = 0.1F;

SC_INLINE sc_wf bend_at(const float* depth, ptrdiff_t apart) {
  return wf_abs(wf_load(depth - apart) + wf_load(depth + apart) - 2 * wf_load(depth));
}

sc_scan_quality SC_KERNEL(sc_measure_scan_quality)(const sc_pixels* pixels, sc_v3 centre,
                                                   float size) {
  if (pixels->width == 0) return (sc_scan_quality){};
  const sc_projected middle = sc_camera_project(&pixels->camera, centre);
  if (!(middle.depth > 0)) return (sc_scan_quality){};
  const float reach = size / sc_camera_footprint(&pixels->camera, middle.depth);
  const sc_wf most = wf_all(MOST_BEND * size);
  sc_wf near_bends = {}, far_bends = {}, lost = {}, known = {};
  for (int run = 0; run < ROWS * COLUMNS; ++run) {
    const int row = run / COLUMNS;
    const float u =
        middle.u + reach * ((2.0F * (float)(run % COLUMNS) + 1) / COLUMNS - 1) - RUN / 2.0F;
    const float v = middle.v + reach * ((2.0F * (float)row + 1) / ROWS - 1);
    if (!(u >= 0 && u < (float)(pixels->width - RUN) && v >= 0 && v < (float)pixels->height))
      continue;
    const float* first = pixels->depth + (ptrdiff_t)v * pixels->width + (ptrdiff_t)u;
    for (const float* depth = first; depth < first + RUN; depth += SC_LANES) {
      lost += wf_where(wf_load(depth) == SC_NO_RETURN, wf_all(1));
      known += wf_where(wf_load(depth) <= SC_NO_RETURN, wf_all(1));
      const sc_wf near = bend_at(depth, 1);
      const sc_wf far = bend_at(depth, FAR_APART);
      near_bends += wf_where(near + far < SC_NO_RETURN, wf_min(near, most));
      far_bends += wf_where(near + far < SC_NO_RETURN, wf_min(far, most));
    }
  }
  const sc_quad sums = wf_sums(near_bends, far_bends, lost, known);
  return (sc_scan_quality){sc_min(sums[0] / (sums[1] + most[0]), 1), sums[2] / (sums[3] + 1)};
}
