#include "score/subject.h"

#include "query/instance.h"

spincue_instance sc_subject_instance(const sc_subject* subject) {
  const sc_query* query = subject->query;
  return sc_instance_of(query, (size_t)(subject->target - query->targets), subject->pose, 0);
}

float sc_noise_at(const sc_query* query, const sc_target* target, sc_v3 at) {
  const sc_pixels* pixels = query->smooth;
  if (!pixels) return target->layer->noise / target->size;
  return sc_pixels_noise(pixels, sc_camera_view(&pixels->camera, at).depth) / target->size;
}

float sc_log_area(const sc_target* target) {
  return logf(sc_surface_area(&target->model->surface));
}

float sc_crease_length(const sc_target* target) {
  return target->edges ? logf(1 + SC_CREASE_SPACING * (float)target->model->creases.points.count)
                       : 0;
}
