/* What the scan is like around a pose, whether or not the pose is right. It tells the score which
 * misfits are the sensor's. */
#ifndef SC_SCORE_SCAN_QUALITY_H
#define SC_SCORE_SCAN_QUALITY_H

#include "base/dispatch.h"
#include "scene/pixels.h"

/* All 0 without pixels. */
typedef struct sc_scan_quality {
  /* How much depth bends between neighbouring pixels, over how much it does between pixels that
   * are three apart: 1 in white noise, a third at a sharp edge, and a ninth at a blurred one. */
  float sharpness;
  float lost; /* the share of the pixels that gave no return */
} sc_scan_quality;

/* Within about `size` of `centre`. */
SC_DECLARE_KERNEL(sc_scan_quality, sc_measure_scan_quality,
                  (const sc_pixels* pixels, sc_v3 centre, float size));

#endif
