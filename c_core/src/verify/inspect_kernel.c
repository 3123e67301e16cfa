/* The scan is drawn into a small depth image around the model. The model's points are then looked
 * up in that image, and the image's points in the model. */
#include "model/wide_nearest.h"
#include "scene/wide_pixels.h"
#include "verify/wide_window.h"

/* In sizes: the window is never narrower than this to either side, so its pixels never finer. */
constexpr float LEAST_HALF_WIDTH = 0.45F;
/* In sizes, per pixel apart: a bend counts for no more, so that one edge does not outweigh all.
 */
constexpr float MOST_BEND = 0.008F;
/* A correlation fades out for bends that vary less than this, or are about this few. */
constexpr float LEAST_VARIANCE = 3e-6F;
constexpr float FEW_PIXELS = 20;
enum { EDGE_STROKE = 3 };

/* Where the scan has no trusted depth, a pixel half a window's pixel aside may. */
static void draw_pixels(const sc_pixels* pixels, const window* view) {
  enum { VECTORS = 4 * SIZE / SC_LANES };
  const sc_pose scene_from_window = sc_pose_inverse(&view->from_scene);
  const sc_pose seen = camera_after(&pixels->camera, &scene_from_window);
  const float distance = view->from_model.shift.z;
  const bool parallel = pixels->camera.projection == SC_PARALLEL;
  for (size_t first = 0; first < (size_t)SIZE * SIZE; first += VECTORS * SC_LANES) {
    sc_wide_projected places[VECTORS];
    sc_wf depths[VECTORS];
    for (size_t k = 0; k < VECTORS; ++k) {
      const sc_w3 point = w3_scale(window_rays(view, first + k * SC_LANES), wf_all(distance));
      places[k] = project_own(&pixels->camera, w3_move(&seen, point));
      depths[k] = (sc_wf)pixel_at(pixels, places[k]);
    }
    gather_all(pixels->depth, depths, VECTORS);
    for (size_t k = 0; k < VECTORS; ++k) {
      sc_wide_projected at = places[k];
      sc_wf scanned = depths[k];
      if (wi_bits(~(scanned < INFINITY))) {
        const sc_wf aside = 0.5F * pixel_side(view, 1) * scene_from_window.scale /
                            camera_footprint(&pixels->camera, at.depth);
        at.u += aside;
        at.v += aside;
        scanned =
            wf_select(scanned < INFINITY, scanned, wf_gather(pixels->depth, pixel_at(pixels, at)));
      }
      const sc_wf per_depth = parallel ? wf_all(view->from_scene.scale) : distance / at.depth;
      wf_store(view->depth + first + k * SC_LANES,
               wf_select(scanned < INFINITY, distance + (scanned - at.depth) * per_depth, scanned));
    }
  }
}

/* With no viewpoint, the voxels around the model are drawn instead, each as 2 x 2 pixels. */
static void draw_voxels(const sc_level* level, sc_ball ball, const window* view) {
  sc_row_walk walk = sc_grid_rows(&level->bins.grid, ball.centre, ball.radius);
  for (sc_range row; sc_next_row(&walk, &row);) {
    const size_t end = level->voxels.start[row.end];
    for (size_t i = level->voxels.start[row.begin]; i < end; i += SC_LANES) {
      sc_w3 point = w3_move(&view->from_scene, w3_get(level->voxels.at, i));
      point.x -= 0.5F * view->slopes[0] * point.z;
      point.y -= 0.5F * view->slopes[1] * point.z;
      sc_wi inside;
      const sc_wi pixel = window_pixel(view, point, &inside);
      for (unsigned left = wi_bits(inside & wi_before(i, end)); left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        for (int corner = 0; corner < 4; ++corner) {
          float* depth = &view->depth[pixel[lane] + corner / 2 * SIZE + corner % 2];
          *depth = sc_min(*depth, point.z[lane]);
        }
      }
    }
  }
}

/* For a scan with no pixels of its own. */
static sc_coverage measure_coverage(const sc_inspection* inspection, const window* view) {
  const float middle = (SIZE - 1) / 2.0F;
  const sc_pixels drawn = {
      .width = SIZE,
      .height = SIZE,
      .camera = {.projection = SC_PINHOLE,
                 .basis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                 .to_pixel = {{middle, 1 / view->slopes[0]}, {middle, 0, 1 / view->slopes[1]}},
                 .pitch = {view->slopes[0], view->slopes[1]}},
      .depth = view->depth};
  const sc_probe probe = sc_full_probe(&drawn, inspection->target->model, inspection->tolerance);
  return SC_KERNEL(sc_measure_coverage)(&probe, &view->from_model);
}

SC_INLINE sc_w3 scanned_point(const window* view, const sc_pose* from_window, size_t index) {
  const sc_wf depth = wf_min(wf_load(view->depth + index), wf_all(1e6F));
  return w3_move(from_window, w3_scale(window_rays(view, index), depth));
}

static void mark_on_model(const sc_nearest* nearest, const window* view, float tolerance,
                          int32_t* on, const overlay* model) {
  const sc_pose model_from_window = sc_pose_inverse(&view->from_model);
  const sc_w3 towards_eye = w3_of(model_from_window.shift);
  enum { VECTORS = SIZE * SIZE / SC_LANES };
  sc_wi entries[VECTORS], boxed[VECTORS];
  size_t starts[VECTORS];
  size_t count = 0;
  for (size_t i = 0; i < (size_t)SIZE * SIZE; i += SC_LANES) {
    const sc_w3 point = scanned_point(view, &model_from_window, i);
    boxed[count] = in_box(nearest, point, tolerance);
    if (!wi_bits(boxed[count])) continue;
    entries[count] = nearest_cell(nearest, point) & boxed[count];
    starts[count++] = i;
  }
  gather_all(nearest->cells, entries, count);
  for (size_t k = 0; k < count; ++k) {
    const sc_wi entry = entries[k] | ~boxed[k];
    const sc_wi near = ~entry_is_empty(entry);
    if (!wi_bits(near)) continue;
    const size_t i = starts[k];
    const sc_wf depth = wf_load(view->depth + i);
    const sc_w3 point = scanned_point(view, &model_from_window, i);
    const sc_match match = nearest_match(nearest, point, entry, &towards_eye);
    wi_store(on + i, near & (match.distance2 < sc_square(tolerance)));
    const sc_w3 normal = w3_turn(&view->from_model.rotation, match.normal);
    w3_set(model->normals, i, normal);
    wf_store(model->depth + i,
             depth + w3_dot(match.away, match.normal) / wf_max(-normal.z, wf_all(0.3F)));
  }
}

/* Each edge is a stroke of EDGE_STROKE pixels along its tangent, which joins it to the next. */
static void draw_edges(const sc_points* edges, const window* view, int32_t* cut) {
  for (size_t i = 0; i < edges->count; i += SC_LANES) {
    const sc_w3 point = w3_move(&view->from_scene, w3_get(edges->at, i));
    const sc_w3 tangent = w3_turn(&view->from_scene.rotation, w3_get(edges->normal, i));
    for (int k = -EDGE_STROKE / 2; k <= EDGE_STROKE / 2; ++k) {
      sc_wi inside;
      const sc_wi pixel = window_pixel(
          view, w3_add(point, w3_scale(tangent, wf_all((float)k * pixel_side(view, 1)))), &inside);
      for (unsigned left = wi_bits(inside & wi_before(i, edges->count)); left; left &= left - 1)
        cut[pixel[__builtin_ctz(left)]] = -1;
    }
  }
}

/* Between pixels that are `apart`, along rows and along columns. */
static sc_likeness measure_likeness(const window* view, const overlay* model, int apart) {
  const float most = MOST_BEND * (float)(apart + 2);
  sc_wf count = {}, scans = {}, models = {}, scans2 = {}, models2 = {}, products = {};
  for (size_t i = (size_t)apart * SIZE; i < (size_t)(SIZE - apart) * SIZE; i += SC_LANES) {
    const sc_wi here = wi_load(model->on + i);
    if (!wi_bits(here)) continue;
    const sc_wf facing = wf_load(model->normals.z + i);
    for (ptrdiff_t step = apart; step <= apart * SIZE; step *= SIZE) {
      const sc_wi all = here & wi_load(model->on + i - step) & wi_load(model->on + i + step);
      const sc_wf scan =
          wf_where(all, wf_clamp(facing * bend_at(view->depth + i, step), -most, most));
      const sc_wf own =
          wf_where(all, wf_clamp(facing * bend_at(model->depth + i, step), -most, most));
      count += wf_where(all, wf_all(1));
      scans += scan;
      models += own;
      scans2 += scan * scan;
      models2 += own * own;
      products += scan * own;
    }
  }
  const float total = sc_max(wf_sum(count), 1);
  const float scan = wf_sum(scans) / total;
  const float own = wf_sum(models) / total;
  const float shared = wf_sum(products) / total - scan * own;
  const float spreads = (wf_sum(scans2) / total - scan * scan + LEAST_VARIANCE) *
                        (wf_sum(models2) / total - own * own + LEAST_VARIANCE);
  return (sc_likeness){shared / sqrtf(spreads) * total / (total + FEW_PIXELS), sc_max(shared, 0)};
}

static sc_inspected compare(const sc_inspection* inspection, const window* view,
                            sc_profiles* profiles) {
  const spincue_model* model = inspection->target->model;
  const float tolerance = inspection->tolerance;
  int32_t padded[(SIZE + 2 * PAD) * SIZE] = {};
  int32_t* on = padded + PAD * SIZE;
  float x[SIZE * SIZE], y[SIZE * SIZE], z[SIZE * SIZE], depth[SIZE * SIZE];
  int32_t cuts[(SIZE + 2 * PAD) * SIZE] = {};
  if (inspection->edges) draw_edges(inspection->edges, view, cuts + PAD * SIZE);
  const overlay under = {on, {x, y, z}, depth, cuts + PAD * SIZE};
  mark_on_model(&model->nearest, view, tolerance + 0.4F * pixel_side(view, 1), on, &under);
  SC_KERNEL(sc_trace_profiles)(view, &under, inspection, profiles);
  return (sc_inspected){
      inspection->pixels ? inspection->coverage : measure_coverage(inspection, view),
      SC_KERNEL(sc_measure_border)(view, &under, &inspection->ground, tolerance),
      SC_KERNEL(sc_measure_spill)(view, &under, &inspection->ground, tolerance),
      {measure_likeness(view, &under, 1), measure_likeness(view, &under, 3),
       measure_likeness(view, &under, 6)}};
}

sc_inspected SC_KERNEL(sc_inspect)(const sc_inspection* inspection, sc_profiles* profiles) {
  const spincue_model* model = inspection->target->model;
  const sc_pose* pose = &inspection->scene_from_model;
  const sc_v3 axis = v3_scale(v3_sub(pose->shift, inspection->viewpoint), 1 / pose->scale);
  const sc_v3 ahead = v3_unit(axis);
  const sc_v3 lengthwise = v3_cross(ahead, m3_apply(pose->rotation, model->long_axis.direction));
  const sc_v3 down = v3_length(lengthwise) > 0.01F ? v3_unit(lengthwise) : m3_about(ahead).y;
  const sc_m3 basis = {v3_cross(down, ahead), down, ahead};
  const float distance = v3_length(axis);
  const float radius = model->nearest.radius;
  const float slope =
      1 / sqrtf(sc_max(distance * distance - radius * radius, 0.25F * radius * radius)) /
      (SIZE / 2.0F - LOOK_AHEAD - 1);
  const float half_width = sc_min(sc_max(model->long_axis.radius, LEAST_HALF_WIDTH), radius);

  float padded[(SIZE + 2 * PAD) * SIZE];
  for (size_t i = 0; i < sizeof padded / sizeof *padded; i += SC_LANES)
    wf_store(padded + i, wf_all(INFINITY));
  const window view = {
      {basis, v3_scale(m3_apply(basis, inspection->viewpoint), -1 / pose->scale), 1 / pose->scale},
      {m3_multiply(basis, pose->rotation), {0, 0, distance}, 1},
      {radius * slope, half_width * slope},
      padded + PAD * SIZE};
  if (inspection->pixels) {
    draw_pixels(inspection->pixels, &view);
  } else {
    draw_voxels(&inspection->target->layer->level,
                (sc_ball){pose->shift, (radius + 0.15F) * pose->scale}, &view);
  }
  return compare(inspection, &view, profiles);
}
