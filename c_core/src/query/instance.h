/* A pose between the user's frames, and the same pose in the search's own. */
#ifndef SC_QUERY_INSTANCE_H
#define SC_QUERY_INSTANCE_H

#include "query/query.h"

spincue_instance sc_instance_of(const sc_query* query, size_t target, const sc_pose* pose,
                                float score);
sc_pose sc_local_pose(const sc_query* query, const spincue_instance* instance);

/* About how far the model's points are apart under its nearest symmetric poses, in diameters. */
float sc_symmetric_distance(const spincue_model* model, const sc_pose* a, const sc_pose* b);

/* Fails the call unless these are few enough, and each has a model's index and a rigid pose. */
bool sc_check_instances(spincue_context* context, const spincue_instance* instances, size_t count,
                        size_t model_count);

#endif
