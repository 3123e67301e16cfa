#include <spincue/spincue.h>
#include <stdio.h>

#include "lump.h"

#ifdef __AVX__
#error An instruction-set flag has leaked from the package.
#endif

static float lump[LUMP_POINTS][3], scan[LUMP_POINTS][3];

int main(void) {
  for (int i = 0; i < LUMP_POINTS; ++i) {
    lump_point(i, lump[i]);
    scan_point(i, scan[i]);
  }
  const spincue_cloud cloud = {.points = lump, .count = LUMP_POINTS, .stride = sizeof lump[0]};
  const spincue_cloud scene = {.points = scan, .count = LUMP_POINTS, .stride = sizeof scan[0]};
  spincue_context* context = NULL;
  spincue_model* model = NULL;
  spincue_find_result result = {0};
  const bool found = spincue_context_create(NULL, &context) == SPINCUE_OK &&
                     spincue_model_train(context, &cloud, NULL, 0, &model) == SPINCUE_OK &&
                     spincue_find(context, (const spincue_model* const*)&model, 1, &scene, NULL,
                                  NULL, &result) == SPINCUE_OK &&
                     result.instance_count == 1 &&
                     is_true_pose(result.instances[0].scene_from_model[4],
                                  result.instances[0].scene_from_model[11]);
  printf("spincue::core: %s %s\n", found ? "found" : "missed", spincue_context_message(context));
  spincue_model_destroy(model);
  spincue_context_destroy(context);
  return found ? 0 : 1;
}
