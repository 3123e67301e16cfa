/* Choosing among the poses that place a symmetric part alike. */
#ifndef SC_SEARCH_SYMMETRIC_POSE_H
#define SC_SEARCH_SYMMETRIC_POSE_H

#include "model/model.h"

sc_pose sc_nearest_symmetric_pose(const spincue_model* model, sc_pose pose, const sc_pose* near);

/* The one whose x axis lies best along the base's x axis, with y and z counting less. */
sc_pose sc_standard_pose(const spincue_model* model, sc_pose pose, sc_m3 scene_from_base);

/* About how far the model's points are apart under the nearest of those poses, in diameters. */
float sc_symmetric_distance(const spincue_model* model, const sc_pose* a, const sc_pose* b);

#endif
