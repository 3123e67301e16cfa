/* The points of a layer that lie on a posed model. Distances are in sizes. */
#ifndef SC_REFINE_INLIERS_H
#define SC_REFINE_INLIERS_H

#include "query/query.h"

/* Called with a batch of their indices, which rise. */
typedef void (*sc_inlier_visitor)(void* job, const uint32_t* points, size_t count);

/* `start` has each cell's first point. */
void sc_visit_inliers(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                      float reach, const sc_grid* grid, const uint32_t* start, sc_vectors points,
                      sc_inlier_visitor visit, void* job);

/* Lists the first SC_MOST_NEAR of them. */
void sc_list_on_model(spincue_isa isa, const sc_target* target, const sc_tiles* tiles,
                      const sc_pose* model_from_scene, float reach, sc_near* near);

/* Copies at most `most` of the layer's samples that are among them, evenly spread. */
void sc_copy_samples_on(spincue_isa isa, const sc_target* target, const sc_pose* scene_from_model,
                        float reach, size_t most, sc_points* samples);

#endif
