/* A pose between the user's frames, and the same pose in the search's own. */
#ifndef SC_SEARCH_INSTANCE_H
#define SC_SEARCH_INSTANCE_H

#include "cue/target.h"

spincue_instance sc_instance_of(const sc_hunt* hunt, size_t target, const sc_pose* pose,
                                float score);
sc_pose sc_local_pose(const sc_hunt* hunt, const spincue_instance* instance);

#endif
