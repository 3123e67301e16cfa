#include "model/wide_creases.h"
#include "scene/wide_pixels.h"
#include "verify/outline.h"

/* An edge runs along a crease if they agree to this cosine. */
constexpr float ALONG_CREASE = 0.8F;
/* An edge is the outline of a curved face if that leans by more than this sine. On a thin wall the
 * nearest face may be the inner one, so either way counts. */
constexpr float ROUNDED_OFF = 0.5F;
/* In sizes: a crease's face is looked for this far inside it. */
constexpr float INSET = 0.015F;
/* In sizes: less crease than this in a direction says nothing. */
constexpr float LEAST_SECTOR = 0.05F;
/* A direction is borne out if this share of its creases is. */
constexpr float BORNE_OUT = 0.35F;
enum { SECTORS = 4 };

/* Directions in the image: both ways along the model's long axis, and both ways across it. */
typedef struct compass {
  sc_v3 towards, along, across;
} compass;

SC_INLINE void add_by_sector(const compass* view, sc_w3 out, sc_wi mask, sc_wf sums[SECTORS]) {
  const sc_wf along = w3_dot(out, w3_of(view->along));
  const sc_wf across = w3_dot(out, w3_of(view->across));
  const sc_wi lengthwise = wf_abs(along) > wf_abs(across);
  const sc_wi forwards = wf_select(lengthwise, along, across) > 0;
  sums[0] += wf_where(mask & lengthwise & forwards, wf_all(1));
  sums[1] += wf_where(mask & lengthwise & ~forwards, wf_all(1));
  sums[2] += wf_where(mask & ~lengthwise & forwards, wf_all(1));
  sums[3] += wf_where(mask & ~lengthwise & ~forwards, wf_all(1));
}

/* `facing` counts the creases that face the sensor, and `exposed` those of them whose face it saw.
 */
static void count_creases(const sc_creases* creases, const sc_pose* scene_from_model,
                          const sc_pixels* pixels, const compass* view, float tolerance,
                          sc_wf facing[SECTORS], sc_wf exposed[SECTORS]) {
  const int training_view = SC_KERNEL(sc_nearest_view)(view->towards);
  const float limit = (2 * tolerance + 2 * INSET) * scene_from_model->scale;
  for (size_t i = 0; i < creases->points.count; i += SC_LANES) {
    const sc_wi live = wi_before(i, creases->points.count);
    const sc_wi word = (2 * wi_lanes() + training_view / 32) & live;
    const sc_wi views =
        wi_gather(creases->views[0] + i, word) | wi_gather(creases->views[1] + i, word);
    sc_wf lean;
    const sc_w3 out = crease_out(w3_get(creases->points.normal, i), w3_get(creases->outward, i),
                                 view->towards, &lean);
    const sc_wi seen =
        live & ((views >> training_view % 32 & 1) != 0) & (wf_abs(lean) > SC_RIDGE_SINE);
    const sc_w3 inside = w3_sub(w3_get(creases->points.at, i), w3_scale(out, wf_all(INSET)));
    const sc_wide_projected at = camera_project(&pixels->camera, w3_move(scene_from_model, inside));
    const sc_wf scanned = wf_gather(pixels->depth, pixel_at(pixels, at));
    add_by_sector(view, out, seen, facing);
    add_by_sector(view, out, seen & (scanned > at.depth - limit) & (scanned < SC_NO_RETURN),
                  exposed);
  }
}

/* Returns how many of the edges cross a face. */
static float count_edges(const spincue_model* model, const sc_pose* model_from_scene,
                         const sc_points* edges, const compass* view, float tolerance,
                         sc_wf matched[SECTORS]) {
  const sc_w3 towards = w3_of(view->towards);
  const float reach2 = sc_square(1.5F * tolerance + 0.5F * SC_CREASE_SPACING);
  sc_wf crossing = {};
  for (size_t i = 0; i < edges->count; i += SC_LANES) {
    const sc_wi live = wi_before(i, edges->count);
    const sc_w3 point = w3_move(model_from_scene, w3_get(edges->at, i));
    const sc_w3 tangent = w3_turn(&model_from_scene->rotation, w3_get(edges->normal, i));
    sc_wi nearest = nearest_cell(&model->nearest, point);
    const sc_wi entry = wi_gather(model->nearest.cells, nearest);
    look_up_creases(&model->creases, &nearest, 1);
    const sc_crease_match crease =
        crease_match(&model->creases, nearest, point, tangent, view->towards);
    add_by_sector(view, crease.out,
                  live & (crease.agreement > ALONG_CREASE) & (crease.distance2 < reach2), matched);
    const sc_match face = nearest_match(&model->nearest, point, entry, &towards);
    const sc_wi at_crease = (crease.agreement != 0) & (crease.distance2 < 2 * reach2);
    crossing +=
        wf_where(live & ~at_crease & face.found & (face.distance2 < sc_square(tolerance)) &
                     (wf_abs(w3_dot(face.normal, w3_cross(tangent, towards))) < ROUNDED_OFF),
                 wf_all(1));
  }
  return wf_sum(crossing);
}

sc_outline SC_KERNEL(sc_compare_outline)(const spincue_model* model,
                                         const sc_pose* scene_from_model, const sc_pixels* pixels,
                                         const sc_edge_set* edges, float spacing, float tolerance) {
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  compass view = {.towards = m3_apply(model_from_scene.rotation, edges->towards)};
  view.across = v3_unit(v3_cross(view.towards, model->long_axis.direction));
  view.along = v3_cross(view.across, view.towards);
  sc_wf facing[SECTORS] = {}, exposed[SECTORS] = {}, matched[SECTORS] = {};
  count_creases(&model->creases, scene_from_model, pixels, &view, tolerance, facing, exposed);
  sc_outline outline = {.crossing = spacing * count_edges(model, &model_from_scene, &edges->points,
                                                          &view, tolerance, matched),
                        .weakest = 1};
  float sectors = 0;
  for (int k = 0; k < SECTORS; ++k) {
    const float wanted = SC_CREASE_SPACING * wf_sum(facing[k]);
    const float shown = SC_CREASE_SPACING * wf_sum(exposed[k]);
    const float found = spacing * wf_sum(matched[k]);
    outline.exposed += shown;
    outline.matched += found;
    if (wanted < LEAST_SECTOR) continue;
    ++sectors;
    outline.enclosed += sc_min(found / (BORNE_OUT * wanted), 1);
    outline.weakest = sc_min(outline.weakest, (found + LEAST_SECTOR) / (shown + LEAST_SECTOR));
  }
  outline.enclosed /= sc_max(sectors, 1);
  return outline;
}
