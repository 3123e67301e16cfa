/* The turns under which the search cannot tell a model from itself. Poses that differ by one are
 * one pose, and surface points that one maps onto each other share their votes. */
#ifndef SC_MODEL_TURNS_H
#define SC_MODEL_TURNS_H

#include "model/symmetry.h"

enum { SC_MOST_TURNS = 60 };

typedef struct sc_turns {
  size_t count; /* the first is no turn */
  sc_m3 rotations[SC_MOST_TURNS];
  bool revolved; /* each may be followed by any angle about `axis` */
  sc_v3 axis;
  float lever2; /* the surface's mean squared distance from its centroid */
} sc_turns;

void sc_list_turns(const sc_surface* surface, const sc_symmetries* symmetries, sc_turns* turns);

/* Whether two poses place the model within about `distance` sizes of each other. */
bool sc_same_placement(const sc_turns* turns, const sc_pose* a, const sc_pose* b, float distance);

/* Whether some turn takes one oriented point to within `distance` of another. */
bool sc_same_place(const sc_turns* turns, const sc_points* points, size_t a, size_t b,
                   float distance);

#endif
