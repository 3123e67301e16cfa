/* The wide plane that a posed model stands on, or is sunk into. */
#ifndef SC_VERIFY_GROUND_H
#define SC_VERIFY_GROUND_H

#include "query/query.h"

/* In the model's frame. */
typedef struct sc_ground {
  bool found;
  sc_v3 point, up;
  float clearance;  /* of the model's lowest point; negative if it is sunk */
  float surrounded; /* the share of the directions around that point in which the plane is seen */
  float waviness;   /* how far its cells stray from it: the sensor's smooth error there */
} sc_ground;

sc_ground sc_find_ground(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                         sc_v3 viewpoint);

#endif
