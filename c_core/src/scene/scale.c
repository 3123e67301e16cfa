#include "scene/scale.h"

/* In diameters: a scan this small, or this coarse, is in another unit than the model. */
constexpr double LEAST_EXTENT = 0.125;
constexpr double MOST_SPACING = 0.7;
/* In diameters: even where the scan is finest, a few points would cover the model. */
constexpr double MOST_USEFUL_SPACING = 0.125;
/* In diameters: the few points of a nearly empty frame may be this far apart. */
constexpr double SCATTERED_SPACING = 4;
/* In spacings: no sensor spans more, so a larger model is no mere neighbour of a small patch. */
constexpr double WIDEST_VIEW = 8000;
/* Fewer points say nothing about units. A few more may be a scrap of a nearly empty frame. */
enum { LEAST_TO_JUDGE = 200, LEAST_FULL_SCAN = 4000 };

/* The diagonal of what the sensor could have seen. */
static double field_of_view(const sc_scene* scene) {
  const sc_pixels* pixels = &scene->pixels;
  return fmax(scene->report.extent,
              scene->report.scan_spacing * hypot(pixels->width, pixels->height));
}

static double finest_spacing(const sc_scene* scene) {
  const sc_camera* camera = &scene->pixels.camera;
  if (!scene->has_viewpoint) return scene->report.scan_spacing / 2;
  return scene->frame.unit * sc_min(camera->pitch[0], camera->pitch[1]) *
         sc_camera_spread(camera, scene->pixels.near_depth);
}

bool sc_check_scales(spincue_context* context, const sc_scene* scene, const sc_model_size* sizes,
                     size_t count, bool* skipped) {
  const spincue_scene_report* report = &scene->report;
  const bool judged = report->valid_points >= LEAST_TO_JUDGE && report->extent > 0;
  const bool full = report->valid_points >= LEAST_FULL_SCAN;
  const bool gridded = scene->has_viewpoint && !scene->pixels.resampled;
  size_t mismatches = 0;
  bool too_large = false;
  for (size_t i = 0; i < count; ++i) {
    const double diameter = sizes[i].diameter;
    too_large = field_of_view(scene) < LEAST_EXTENT * diameter;
    skipped[i] = judged && (too_large || finest_spacing(scene) > MOST_USEFUL_SPACING * diameter);
    const bool other_unit =
        too_large ? full || diameter > WIDEST_VIEW * report->scan_spacing
                  : report->scan_spacing > MOST_SPACING * diameter &&
                        (full || gridded || report->scan_spacing > SCATTERED_SPACING * diameter);
    mismatches += skipped[i] && other_unit;
  }
  if (mismatches < count) return true;
  const double diameter = sizes[count - 1].diameter;
  if (too_large) {
    return sc_fail(context, SPINCUE_SCALE_MISMATCH,
                   "the model is %.4g across but the whole scene only %.4g: their units differ",
                   diameter, report->extent);
  }
  return sc_fail(context, SPINCUE_SCALE_MISMATCH,
                 "the model is %.4g across but the scene is %.4g, with points %.3g apart: their "
                 "units differ",
                 diameter, report->extent, report->scan_spacing);
}
