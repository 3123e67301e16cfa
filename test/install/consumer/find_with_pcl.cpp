#include <spincue/cue_filter.h>
#include <spincue/recognizer.h>

#include <iostream>

#include "lump.h"

#ifdef __AVX__
#error An instruction-set flag has leaked from the package.
#endif

int main() {
  pcl::PointCloud<pcl::PointXYZ> lump(LUMP_POINTS, 1);
  const auto scene = lump.makeShared();
  for (int i = 0; i < LUMP_POINTS; ++i) {
    lump_point(i, lump[i].data);
    scan_point(i, (*scene)[i].data);
  }
  const auto model = spincue::Model::train(lump);

  spincue::CueFilter<pcl::PointXYZ> cue;
  cue.setModel(model);
  cue.setInputCloud(scene);
  pcl::Indices kept;
  cue.filter(kept);

  spincue::Recognizer<pcl::PointXYZ> recognizer;
  recognizer.setModel(model);
  recognizer.setInputCloud(scene);
  const auto instances = recognizer.recognize();
  const bool found = instances.size() == 1 && is_true_pose(instances[0].scene_from_model(1, 0),
                                                           instances[0].scene_from_model(2, 3));
  std::cout << "spincue::pcl: kept " << kept.size() << (found ? ", found " : ", missed ")
            << recognizer.getStatus().message << '\n';
  return found && kept.size() > LUMP_POINTS / 4 ? 0 : 1;
}
