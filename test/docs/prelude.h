/* The names that code in the manual may use without declaring them. */
#pragma once

#ifdef __cplusplus
#include <spincue/instance.h>
#include <spincue/model.h>

extern pcl::PointCloud<pcl::PointXYZ>::Ptr scene, kept, model_cloud;
extern spincue::Model model;
extern Eigen::Isometry3d base_from_camera;
pcl::PointCloud<pcl::PointXYZ>::Ptr takeScan();
void pick(const Eigen::Isometry3d& base_from_model);
#else
#include <spincue/spincue.h>

extern spincue_context* context;
extern spincue_model* model;
extern spincue_cloud scene;
#endif
