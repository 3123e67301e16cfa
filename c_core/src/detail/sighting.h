/* A posed model before the scan's own pixels, and what the kernels measure of it. Lengths are in
 * the model's size, and vectors in its frame. */
#ifndef SC_DETAIL_SIGHTING_H
#define SC_DETAIL_SIGHTING_H

#include "detail/detail.h"
#include "model/model.h"
#include "scene/pixels.h"

typedef struct sc_sighting {
  const sc_pixels* pixels;
  const spincue_model* model;
  sc_pose scene_from_model;
  sc_v3 eye;   /* far off, for parallel rays */
  float pixel; /* the side of one, at the model */
  float noise; /* the scan's own, there */

  /* The sensor's real error, as this instance shows it. */
  float deviation;     /* along the surface's normal */
  float rim_deviation; /* across the outline */
  float rim_bias;      /* how far the scan's outline lies outside the model's, all round */
} sc_sighting;

/* Sets the pose, and what follows from it. */
static inline void sc_sighting_move(sc_sighting* sighting, const sc_pose* scene_from_model) {
  const sc_camera* camera = &sighting->pixels->camera;
  const sc_pose back = sc_pose_inverse(scene_from_model);
  sighting->scene_from_model = *scene_from_model;
  sighting->eye = camera->projection == SC_PARALLEL
                      ? v3_scale(m3_apply(back.rotation, camera->basis.z), -1000)
                      : sc_pose_apply(&back, camera->origin);
  const float depth = sc_camera_view(camera, scene_from_model->shift).depth;
  sighting->pixel = sc_camera_footprint(camera, fabsf(depth)) * back.scale;
  sighting->noise = sc_pixels_noise(sighting->pixels, depth) * back.scale;
}

/* A measured point this close to the surface is on it. */
static inline float sc_on_tolerance(const sc_sighting* sighting) {
  return 3.5F * sighting->deviation + 0.001F;
}

/* An edge may show this far from where it is. */
static inline float sc_edge_tolerance(const sc_sighting* sighting) {
  return sighting->pixel + 1.5F * sighting->rim_deviation + fabsf(sighting->rim_bias);
}

typedef struct sc_pixel_fit {
  float share; /* of the surface that faces the sensor, on which the scan lies */
  float rms;
  sc_covariance covariance;
  float rim_share; /* of the rims that face the sensor, at which the scan has an edge */
} sc_pixel_fit;

typedef enum sc_fit_plan {
  SC_FIT_NOTHING, /* only the errors are measured */
  SC_FIT_NEAR,
  SC_FIT_FAR /* the part may have slid by a tenth of its size */
} sc_fit_plan;

/* Aligns the surface and the outline together, and sets the sighting's errors. */
SC_DECLARE_KERNEL(sc_pixel_fit, sc_fit_pixels, (sc_sighting * sighting, sc_fit_plan plan));

/* For a scan with no pixels: how well its points that lie on the model hold the pose. `share` is
 * not set. */
SC_DECLARE_KERNEL(sc_pixel_fit, sc_measure_points,
                  (const spincue_model* model, const sc_pose* model_from_scene, sc_vectors points,
                   size_t count));

/* Projected areas. */
typedef struct sc_piercing {
  float matched;
  float pierced; /* the sensor saw through the model, there and all around */
} sc_piercing;

SC_DECLARE_KERNEL(sc_piercing, sc_measure_piercing, (const sc_sighting* sighting));

/* Lengths of the outline. */
typedef struct sc_outline {
  float matched;
  float filled;  /* of the model's holes and slots, where the scan has none */
  float overrun; /* where the face goes on past its end, but not as far as a neighbour's would */
  float joined;  /* where it goes on further */
} sc_outline;

SC_DECLARE_KERNEL(sc_outline, sc_measure_outline, (const sc_sighting* sighting));

/* Counts of one pose's points that are off another's by more than the scan's error. */
typedef struct sc_votes {
  float telling; /* in view or not */
  float on, through;
  float beside; /* on the scan too, but level with a face of the pose and past its outer edge */
} sc_votes;

typedef struct sc_tally {
  sc_votes own, other;
} sc_tally;

SC_DECLARE_KERNEL(sc_tally, sc_tally_differences,
                  (const sc_sighting* sighting, const sc_self_similar* similar));

/* The votes that are lost because something else is in the way, or because nothing came back. */
SC_DECLARE_KERNEL(float, sc_obscured_votes,
                  (const sc_sighting* sighting, const sc_self_similar* similar));

/* Counts the points of one model that the scan lies on, but that are well off another's. */
SC_DECLARE_KERNEL(int, sc_count_unshared, (const sc_sighting* own, const sc_sighting* other));

enum { SC_COVER_POINTS = 512 };

/* What lies between a model and the sensor. */
typedef struct sc_cover {
  float visible;
  size_t looked_at, count;
  float points[3][SC_COVER_POINTS + SC_MAX_LANES]; /* those near it, in the scene's frame */
} sc_cover;

SC_DECLARE_KERNEL(void, sc_find_cover, (const sc_sighting* sighting, sc_cover* cover));

#endif
