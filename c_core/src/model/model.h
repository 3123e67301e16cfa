/* A trained model. All of it but `frame` is in sizes about the centroid. */
#ifndef SC_MODEL_MODEL_H
#define SC_MODEL_MODEL_H

#include "model/classifier.h"
#include "model/long_axis.h"
#include "model/mesh.h"
#include "model/nearest.h"
#include "model/pairs.h"
#include "model/self_similar.h"
#include "model/sides.h"
#include "model/symmetry.h"
#include "model/words.h"

struct spincue_model {
  sc_arena memory;
  sc_frame frame; /* the centroid and the size, in the user's frame */
  sc_mesh mesh;
  sc_surface surface;

  /* Derived from the surface alone. */
  sc_nearest nearest;
  sc_sides sides;
  sc_long_axis long_axis;
  sc_creases creases;
  sc_turns turns;
  sc_pairs pairs;
  sc_classifier classifier;
  sc_symmetries symmetries;
  sc_words words;

  /* For the last pass. With no mesh, `fine` is the surface, and there are no rims or self-similar
   * poses. */
  sc_surface fine;
  sc_axes axes;
  sc_rims rims;
  sc_group group;
  sc_self_similars similar;
};

/* Opens a public call that makes a model. Null on failure. */
spincue_model* sc_model_begin(spincue_context* context, spincue_model** result);
/* Closes that call: hands the model over, or destroys it if the call has failed. */
spincue_status sc_model_end(spincue_context* context, spincue_model* model, spincue_model** result);

/* Makes all of the model from a mesh or, with no triangles, from a cloud. */
bool sc_model_build(spincue_context* context, const spincue_cloud* vertices,
                    const uint32_t* triangles, size_t triangle_count, spincue_model* model);
/* Makes the rest of a model that has its frame, its mesh and its surface. */
bool sc_model_derive(spincue_context* context, spincue_model* model);

/* Makes what a file does not hold, since it is quicker made than read. */
bool sc_model_complete(spincue_context* context, sc_arena* arena, spincue_model* model);

/* Fails the call unless these are between one and SPINCUE_MAX_MODELS models. */
bool sc_check_models(spincue_context* context, const spincue_model* const* models, size_t count);

#endif
