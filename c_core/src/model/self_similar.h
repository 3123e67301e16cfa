/* The poses that lay a mesh on itself. Those that do so wholly are its true symmetries. Each of the
 * others is kept with the places that tell it apart. */
#ifndef SC_MODEL_SELF_SIMILAR_H
#define SC_MODEL_SELF_SIMILAR_H

#include "model/axes.h"
#include "model/differences.h"
#include "model/group.h"

enum { SC_MOST_SELF_SIMILAR = 400 };

typedef struct sc_self_similar {
  sc_pose model_from_other;
  float distance; /* the furthest that it moves a part of the model, symmetries aside */
  sc_differences own, other;
} sc_self_similar;

typedef struct sc_self_similars {
  size_t count;
  sc_self_similar* poses;
} sc_self_similars;

bool sc_find_self_similar(spincue_context* context, sc_arena* arena, const sc_mesh_tree* tree,
                          const sc_surface* fine, const sc_nearest* nearest, const sc_axes* axes,
                          sc_group* group, sc_self_similars* similar);

#endif
