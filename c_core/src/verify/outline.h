/* A posed model's creases against the scan's edges. They place what a flat face or a bar leaves
 * free, and they see gaps and steps that are finer than the window. */
#ifndef SC_VERIFY_OUTLINE_H
#define SC_VERIFY_OUTLINE_H

#include "model/align.h"
#include "model/model.h"
#include "scene/pixels.h"

/* Lengths are in sizes. */
typedef struct sc_outline {
  float exposed;  /* of the creases that the sensor should have seen */
  float matched;  /* of the edges that lie on creases */
  float crossing; /* of the edges that lie across a face, where the model goes on */
  float
      enclosed; /* the share of the directions with creases in view in which edges bear them out */
  float
      weakest; /* the share of the creases that is borne out, in the direction where it is least */
} sc_outline;

/* `spacing` is the length that each edge stands for. */
SC_DECLARE_KERNEL(sc_outline, sc_compare_outline,
                  (const spincue_model* model, const sc_pose* scene_from_model,
                   const sc_pixels* pixels, const sc_edge_set* edges, float spacing,
                   float tolerance));

#endif
