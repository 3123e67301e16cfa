/* Training: the surface, then all that is derived from it and from simulated scans of it. */
#include "base/random.h"
#include "base/sort.h"
#include "model/model.h"
#include "model/view.h"

/* The paper's threshold keeps this share of the images of the training views. */
constexpr float WHOLE_COVERAGE = 0.8F;
enum { IMAGES_PER_VIEW = 96, WHOLE_IMAGES = 1024 };

/* Adds the images of at most `most` samples of a scan, and returns how many. */
static size_t take_images(const spincue_context* context, const sc_layer* layer, size_t most,
                          sc_cue_image* images) {
  const size_t samples = layer->tiles.points.count;
  const size_t count = sc_fewer(samples, most);
  for (size_t i = 0; i < count; ++i) {
    SC_PICK(context->isa, sc_cue_image_at)(layer, (uint32_t)(samples * i / count), &images[i]);
  }
  return count;
}

static void add_scanned_normals(const sc_view* scan, sc_vectors sums) {
  const sc_layer* layer = &scan->layer;
  for (size_t i = 0; i < scan->count; ++i) {
    const uint32_t sample = sc_level_sample_of(&layer->level, i);
    if (sample == SC_NONE || layer->tiled[sample] == SC_NONE) continue;
    const sc_v3 normal = sc_get(layer->tiles.points.normal, layer->tiled[sample]);
    sc_set(sums, scan->scanned[i], v3_add(sc_get(sums, scan->scanned[i]), normal));
  }
}

/* The paper learns from the whole model. Its threshold is set on the views, which is what scans
 * show. */
static bool learn_as_the_paper(spincue_context* context, spincue_model* model,
                               const sc_cue_image* views, size_t view_count) {
  sc_cue_image* images = SC_NEW(&context->scratch, sc_cue_image, WHOLE_IMAGES);
  float* likelihoods = SC_NEW(&context->scratch, float, view_count);
  sc_view scan;
  if (!sc_view_scan(context, &model->surface, SC_WHOLE_MODEL, &scan)) return false;
  const size_t count = take_images(context, &scan.layer, WHOLE_IMAGES, images);
  sc_mixture* mixture = &model->classifier.whole;
  uint8_t labels[WHOLE_IMAGES];
  SC_PICK(context->isa, sc_mixture_fit)
  (images, count, (sc_mixture_plan){1, 1, 0.01F}, labels, mixture);
  for (size_t i = 0; i < view_count; ++i)
    likelihoods[i] = SC_PICK(context->isa, sc_likelihood)(mixture, &views[i], nullptr);
  model->classifier.whole_threshold = sc_quantile(likelihoods, view_count, 1 - WHOLE_COVERAGE);
  return true;
}

static bool learn_from_views(spincue_context* context, spincue_model* model) {
  sc_list_turns(&model->surface, &model->symmetries, &model->turns);
  sc_arena* scratch = &context->scratch;
  const sc_surface* surface = &model->surface;
  const sc_vectors normals = sc_new_vectors(scratch, surface->points.count);
  sc_cue_image* images = SC_NEW(scratch, sc_cue_image, (size_t)SC_VIEWS * IMAGES_PER_VIEW);
  uint8_t* labels = SC_NEW(scratch, uint8_t, (size_t)SC_VIEWS* IMAGES_PER_VIEW);
  if (!sc_ok(context)) return false;
  /* The true normal counts for little: it serves where no view gave one. */
  for (size_t i = 0; i < surface->points.count; ++i) {
    sc_set(normals, i, v3_scale(sc_get(surface->points.normal, i), 0.5F));
  }
  size_t count = 0;
  for (int view = 0; view < SC_VIEWS; ++view) {
    const sc_mark mark = sc_arena_mark(scratch);
    sc_view scan;
    if (!sc_view_scan(context, surface, view, &scan)) return false;
    add_scanned_normals(&scan, normals);
    count += take_images(context, &scan.layer, IMAGES_PER_VIEW, images + count);
    sc_arena_release(scratch, mark);
  }
  for (size_t i = 0; i < surface->points.count; ++i)
    sc_set(normals, i, v3_unit(sc_get(normals, i)));
  SC_PICK(context->isa, sc_mixture_fit)
  (images, count, (sc_mixture_plan){SC_COMPONENTS, 8, SC_SMOOTHING}, labels,
   &model->classifier.views);
  return learn_as_the_paper(context, model, images, count) &&
         sc_pairs_build(context, &model->memory, surface, normals, &model->creases, &model->turns,
                        &model->pairs);
}

static bool derive_detail(spincue_context* context, spincue_model* model) {
  if (model->mesh.triangle_count == 0) {
    model->fine = model->surface;
    model->axes = sc_principal_axes(context->isa, &model->fine);
    model->group = sc_group_of(&model->symmetries);
    return true;
  }
  model->axes = sc_principal_axes(context->isa, &model->fine);
  sc_mesh_tree tree;
  return sc_mesh_tree_build(context, &model->mesh, &tree) &&
         sc_find_rims(context, &model->memory, &tree, &model->fine, &model->rims) &&
         sc_find_self_similar(context, &model->memory, &tree, &model->fine, &model->nearest,
                              &model->axes, &model->group, &model->similar);
}

bool sc_model_complete(spincue_context* context, sc_arena* arena, spincue_model* model) {
  /* On the baseline, so that a loaded model is the same on any processor. */
  const sc_axes axes = sc_principal_axes(SPINCUE_ISA_BASELINE, &model->surface);
  model->long_axis = sc_find_long_axis(&model->surface, axes.rows.x);
  sc_list_sides(arena, &model->surface, &model->sides);
  return sc_arena_ok(context, arena);
}

bool sc_model_derive(spincue_context* context, spincue_model* model) {
  sc_nearest_lay_out(&model->memory, &model->surface, &model->nearest);
  return sc_arena_ok(context, &model->memory) && sc_progress(context, "training", 0.4) &&
         sc_nearest_fill(context, &model->surface, &model->nearest) &&
         sc_model_complete(context, &model->memory, model) &&
         sc_find_symmetries(context, &model->surface, &model->nearest, &model->symmetries) &&
         sc_creases_build(context, &model->memory, &model->surface, &model->nearest,
                          &model->creases) &&
         derive_detail(context, model) && sc_progress(context, "training", 0.55) &&
         learn_from_views(context, model) && sc_progress(context, "choosing words", 0.75) &&
         sc_words_train(context, &model->surface, &model->words);
}

bool sc_model_build(spincue_context* context, const spincue_cloud* vertices,
                    const uint32_t* triangles, size_t triangle_count, spincue_model* model) {
  return sc_progress(context, "sampling the surface", 0) &&
         sc_surface_extract(context, &model->memory, vertices, triangles, triangle_count,
                            &model->surface, &model->fine, &model->frame) &&
         sc_mesh_keep(context, &model->memory, vertices, triangles, triangle_count, &model->frame,
                      &model->mesh) &&
         sc_model_derive(context, model);
}

spincue_status spincue_model_train(spincue_context* context, const spincue_cloud* vertices,
                                   const uint32_t* triangles, size_t triangle_count,
                                   spincue_model** model) {
  spincue_model* made = sc_model_begin(context, model);
  if (!made || !sc_cloud_check(context, vertices, "model"))
    return sc_model_end(context, made, model);
  if (triangle_count > SPINCUE_MAX_POINTS) {
    sc_fail(context, SPINCUE_TOO_LARGE, "the mesh has %zu triangles; the limit is %u",
            triangle_count, SPINCUE_MAX_POINTS);
  } else if (triangle_count > 0 && !triangles) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the triangles are null");
  } else {
    sc_model_build(context, vertices, triangles, triangle_count, made);
  }
  return sc_model_end(context, made, model);
}
