#include "model/model.h"

#include <stdlib.h>

spincue_model* sc_model_begin(spincue_context* context, spincue_model** result) {
  if (result) *result = nullptr;
  if (!sc_begin(context)) return nullptr;
  if (!result) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the place for the model is null");
    return nullptr;
  }
  spincue_model* model = calloc(1, sizeof *model);
  if (!model) sc_note_out_of_memory(context);
  return model;
}

spincue_status sc_model_end(spincue_context* context, spincue_model* model,
                            spincue_model** result) {
  const spincue_status status = context ? sc_end(context) : SPINCUE_INVALID_ARGUMENT;
  if (status == SPINCUE_OK) {
    *result = model;
  } else {
    spincue_model_destroy(model);
  }
  return status;
}

void spincue_model_destroy(spincue_model* model) {
  if (!model) return;
  sc_arena_destroy(&model->memory);
  free(model);
}

bool sc_check_models(spincue_context* context, const spincue_model* const* models, size_t count) {
  if (!models || count == 0)
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "no model was given");
  if (count > SPINCUE_MAX_MODELS) {
    return sc_fail(context, SPINCUE_TOO_LARGE, "%zu models were given; the limit is %u", count,
                   SPINCUE_MAX_MODELS);
  }
  for (size_t i = 0; i < count; ++i) {
    if (!models[i]) return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "model %zu is null", i);
  }
  return true;
}

spincue_model_info spincue_model_describe(const spincue_model* model) {
  if (!model) return (spincue_model_info){};
  const sc_symmetries symmetries = sc_group_axes(&model->group);
  spincue_model_info info = {.diameter = model->frame.unit * model->surface.diameter,
                             .spacing = model->frame.unit * model->surface.spacing,
                             .surface_points = model->surface.points.count,
                             .pair_entries = model->pairs.entry_count,
                             .closed = model->surface.closed,
                             .symmetry_count = symmetries.count};
  memcpy(info.centre, model->frame.origin, sizeof info.centre);
  for (size_t i = 0; i < info.symmetry_count; ++i) {
    const sc_v3 axis = symmetries.axes[i];
    info.symmetries[i] =
        (spincue_symmetry){.axis = {axis.x, axis.y, axis.z}, .order = (int)symmetries.orders[i]};
  }
  return info;
}

void spincue_model_surface(const spincue_model* model, double* points, float* normals,
                           uint64_t* views) {
  for (size_t i = 0; model && i < model->surface.points.count; ++i) {
    const sc_v3 normal = sc_get(model->surface.points.normal, i);
    if (points) sc_frame_world(&model->frame, sc_get(model->surface.points.at, i), points + 3 * i);
    if (normals) memcpy(normals + 3 * i, &normal, sizeof normal);
    if (views) views[i] = model->surface.views[i];
  }
}
