/* Lays pixels over the view of an unorganized scan. */
#ifndef SC_SCENE_LAYOUT_H
#define SC_SCENE_LAYOUT_H

#include "scene/pixels.h"
#include "scene/sample.h"

typedef struct sc_layout {
  sc_camera camera;      /* without its lens */
  float low[2], high[2]; /* of the view coordinates */
  float pitch[2];
  bool lattice[2]; /* the points lie in the sensor's own columns, or rows, one of them at `low` */
  bool guessed;    /* nothing but what the scan hides speaks for this view */
} sc_layout;

/* A pinhole at `origin`, or a spinning scanner if the scan surrounds it. */
sc_camera sc_camera_at(const sc_scan_sample* sample, sc_v3 origin);

/* `points` is how many the whole scan has. False if this camera does not face them. */
bool sc_layout_plan(spincue_context* context, const sc_scan_sample* sample, size_t points,
                    const sc_camera* camera, sc_layout* layout);

/* An image with no arrays yet. Its width is a multiple of every vector's length. */
sc_pixels sc_layout_pixels(const sc_layout* layout, size_t points);

#endif
