/* The scan is drawn into a small depth image around the model. The model's points are then looked
 * up in that image, and the image's points in the model. */
#include "model/wide_nearest.h"
#include "scene/wide_range_image.h"
#include "verify/wide_window.h"

enum { GLANCE_POINTS = 160, PROBES = 1536 };
/* In diameters: less than this behind the scan is buried. */
static const float BURIED_DEPTH = 0.12F;
static const float LEAST_COSINE = 0.15F;
/* In diameters, per pixel apart: a bend counts for no more, so that one edge does not outweigh all.
 */
static const float MOST_BEND = 0.008F;
/* A correlation fades out for bends that vary less than this, or are about this few. */
static const float LEAST_VARIANCE = 3e-6F;
static const float FEW_PIXELS = 20;

/* The cosine at which the sensor, at `eye` in the model's frame, sees each point; 0 if it does not.
 */
SC_INLINE sc_wf view_cosine(const sc_surface* surface, size_t index, size_t end, int view,
                            sc_v3 eye) {
  const sc_wi live = wi_before(index, end);
  const sc_wi word = wi_gather(surface->views + index, (2 * wi_lanes() + view / 32) & live);
  const sc_w3 ray = w3_sub(w3_of(eye), w3_get(surface->points.at, index));
  const sc_wf cosine =
      w3_dot(ray, w3_get(surface->points.normal, index)) / wf_sqrt(w3_dot(ray, ray));
  return wf_where(live & ((word >> view % 32 & 1) != 0) & (cosine > LEAST_COSINE), cosine);
}

sc_coverage SC_KERNEL(sc_glance)(const sc_range_image* seen, const sc_surface* surface,
                                 const sc_pose* scene_from_model, float tolerance) {
  const sc_pose model_from_scene = sc_pose_inverse(scene_from_model);
  const sc_v3 eye = sc_pose_apply(&model_from_scene, seen->viewpoint);
  const int view = sc_nearest_view(eye);
  const size_t count = sc_fewer(GLANCE_POINTS, surface->points.count);
  const float limit = tolerance * scene_from_model->scale;
  sc_wf total = {0}, fitting = {0}, pierced = {0}, buried = {0}, unseen = {0};
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wf cosine = view_cosine(surface, i, count, view, eye);
    sc_wf range;
    const sc_wi pixel =
        range_project(seen, w3_move(scene_from_model, w3_get(surface->points.at, i)), &range);
    const sc_wf scanned = wf_gather(seen->range, pixel);
    const sc_wf behind = (scanned - range) * wf_max(cosine, wf_all(0.4F));
    total += cosine;
    unseen += wf_where(scanned == INFINITY, cosine);
    fitting += wf_where(wf_abs(behind) < limit, cosine);
    pierced += wf_where((behind >= limit) & (scanned < INFINITY), cosine);
    buried += wf_where(
        (behind <= -limit) & (scanned - range > -limit - 0.2F * scene_from_model->scale), cosine);
  }
  const float share = 1 / sc_max(wf_sum(total), 1);
  return (sc_coverage){.area = sc_surface_area(surface) * wf_sum(total) / (float)count,
                       .fitting = wf_sum(fitting) * share,
                       .pierced = wf_sum(pierced) * share,
                       .buried = wf_sum(buried) * share,
                       .unseen = wf_sum(unseen) * share};
}

SC_INLINE sc_wi window_pixel(const window* view, sc_w3 point, sc_wi* inside) {
  const sc_wf scale = 1 / (wf_max(point.z, wf_all(1e-3F)) * view->slope);
  const sc_wf u = point.x * scale + SIZE / 2.0F;
  const sc_wf v = point.y * scale + SIZE / 2.0F;
  *inside = (u > 0) & (u < SIZE) & (v > 0) & (v < SIZE);
  return wi_from(wf_clamp(v, 0, SIZE - 1)) * SIZE + wi_from(wf_clamp(u, 0, SIZE - 1));
}

static void draw_range_image(const sc_range_image* seen, const window* view) {
  const sc_m3 image_from_window = m3_multiply(seen->basis, m3_transpose(view->from_scene.rotation));
  for (size_t i = 0; i < (size_t)SIZE * SIZE; i += SC_LANES) {
    const sc_w3 ray = window_rays(view, i);
    const sc_wf length = wf_sqrt(w3_dot(ray, ray));
    const sc_wi pixel = range_pixel(seen, w3_turn(&image_from_window, ray), length);
    wf_store(view->depth + i, wf_gather(seen->range, pixel) * view->from_scene.scale / length);
  }
}

/* With no viewpoint, the voxels around the model are drawn instead, each as 2 x 2 pixels. */
static void draw_voxels(const sc_level* level, sc_ball ball, const window* view) {
  sc_row_walk walk = sc_grid_rows(&level->bins.grid, ball.centre, ball.radius);
  for (sc_range row; sc_next_row(&walk, &row);) {
    const size_t end = level->voxels.start[row.end];
    for (size_t i = level->voxels.start[row.begin]; i < end; i += SC_LANES) {
      sc_w3 point = w3_move(&view->from_scene, w3_get(level->voxels.at, i));
      point.x -= 0.5F * view->slope * point.z;
      point.y -= 0.5F * view->slope * point.z;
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

static sc_coverage measure_coverage(const sc_surface* surface, const window* view,
                                    float tolerance) {
  const sc_v3 eye = sc_pose_inverse(&view->from_model).shift;
  const int training_view = sc_nearest_view(eye);
  const size_t count = sc_fewer(PROBES, surface->points.count);
  sc_wf visible = {0}, total = {0}, fitting = {0}, pierced = {0}, grazed = {0}, buried = {0},
        unseen = {0};
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wf cosine = view_cosine(surface, i, count, training_view, eye);
    const sc_w3 point = w3_move(&view->from_model, w3_get(surface->points.at, i));
    sc_wi inside;
    const sc_wi pixel = window_pixel(view, point, &inside);
    const sc_wf scanned = wf_select(inside, wf_gather(view->depth, pixel), wf_all(INFINITY));
    /* On a slant, depth changes across the pixel. */
    const sc_wf limit = (tolerance + 0.8F * view->slope * point.z *
                                         wf_sqrt(wf_max(1 - cosine * cosine, wf_all(0)))) /
                        wf_max(cosine, wf_all(0.35F));
    const sc_wf behind = scanned - point.z;
    const sc_wi through = (behind >= limit) & (scanned < INFINITY) & (cosine > 0);
    if (wi_bits(through)) {
      const sc_wf beside = wf_min(
          wf_min(wf_gather(view->depth, pixel - 1), wf_gather(view->depth, pixel + 1)),
          wf_min(wf_gather(view->depth, pixel - SIZE), wf_gather(view->depth, pixel + SIZE)));
      const sc_wi clear = beside - point.z >= limit;
      pierced += wf_where(through & clear, cosine);
      grazed += wf_where(through & ~clear, cosine);
    }
    visible += wf_where(cosine > 0, wf_all(1));
    total += cosine;
    fitting += wf_where(wf_abs(behind) < limit, cosine);
    buried += wf_where((behind <= -limit) & (behind > -limit - BURIED_DEPTH), cosine);
    unseen += wf_where(scanned == INFINITY, cosine);
  }
  const float share = 1 / sc_max(wf_sum(total), 1);
  sc_coverage coverage = {.area = sc_surface_area(surface) * wf_sum(visible) / (float)count,
                          .fitting = wf_sum(fitting) * share,
                          .pierced = wf_sum(pierced) * share,
                          .grazed = wf_sum(grazed) * share,
                          .buried = wf_sum(buried) * share,
                          .unseen = wf_sum(unseen) * share};
  coverage.hidden =
      1 - coverage.fitting - coverage.pierced - coverage.grazed - coverage.buried - coverage.unseen;
  return coverage;
}

static void mark_on_model(const sc_nearest* nearest, const window* view, float tolerance,
                          int32_t* on, const overlay* model) {
  const sc_pose model_from_window = sc_pose_inverse(&view->from_model);
  const sc_w3 towards_eye = w3_of(model_from_window.shift);
  for (size_t i = 0; i < (size_t)SIZE * SIZE; i += SC_LANES) {
    const sc_wf depth = wf_load(view->depth + i);
    const sc_w3 point =
        w3_move(&model_from_window, w3_scale(window_rays(view, i), wf_min(depth, wf_all(1e6F))));
    sc_wi near = w3_dot(point, point) < sc_square(nearest->radius + tolerance);
    if (!wi_bits(near)) continue;
    const sc_wi entry = nearest_entry(nearest, point);
    near &= ~entry_is_empty(entry);
    if (!wi_bits(near)) continue;
    const sc_match match = nearest_match(nearest, point, entry, &towards_eye);
    wi_store(on + i, near & (match.distance2 < sc_square(tolerance)));
    const sc_w3 normal = w3_turn(&view->from_model.rotation, match.normal);
    w3_set(model->normals, i, normal);
    wf_store(model->depth + i,
             depth + w3_dot(match.away, match.normal) / wf_max(-normal.z, wf_all(0.3F)));
  }
}

/* Between pixels that are `apart`, along rows and along columns. */
static sc_likeness measure_likeness(const window* view, const overlay* model, int apart) {
  const float most = MOST_BEND * (float)(apart + 2);
  sc_wf count = {0}, scans = {0}, models = {0}, scans2 = {0}, models2 = {0}, products = {0};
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

static sc_inspected compare(const sc_inspection* inspection, const window* view) {
  const spincue_model* model = inspection->target->model;
  const float tolerance = inspection->tolerance;
  int32_t padded[(SIZE + 2 * PAD) * SIZE] = {0};
  int32_t* on = padded + PAD * SIZE;
  float x[SIZE * SIZE], y[SIZE * SIZE], z[SIZE * SIZE], depth[SIZE * SIZE];
  const overlay under = {on, {x, y, z}, depth};
  mark_on_model(&model->nearest, view, tolerance + 0.4F * pixel_size(view), on, &under);
  return (sc_inspected){measure_coverage(&model->surface, view, tolerance),
                        SC_KERNEL(sc_measure_border)(view, &under, &inspection->ground, tolerance),
                        SC_KERNEL(sc_measure_spill)(view, &under, &inspection->ground, tolerance),
                        {measure_likeness(view, &under, 1), measure_likeness(view, &under, 3),
                         measure_likeness(view, &under, 6)}};
}

sc_inspected SC_KERNEL(sc_inspect)(const sc_inspection* inspection) {
  const spincue_model* model = inspection->target->model;
  const sc_pose* pose = &inspection->scene_from_model;
  const sc_v3 axis = v3_scale(v3_sub(pose->shift, inspection->viewpoint), 1 / pose->scale);
  const sc_m3 basis = m3_about(v3_unit(axis));
  const float distance = v3_length(axis);
  const float radius = model->nearest.radius;
  const float half_width =
      radius / sqrtf(sc_max(distance * distance - radius * radius, 0.25F * radius * radius));

  float padded[(SIZE + 2 * PAD) * SIZE];
  for (size_t i = 0; i < sizeof padded / sizeof *padded; i += SC_LANES)
    wf_store(padded + i, wf_all(INFINITY));
  const window view = {
      {basis, v3_scale(m3_apply(basis, inspection->viewpoint), -1 / pose->scale), 1 / pose->scale},
      {m3_multiply(basis, pose->rotation), {0, 0, distance}, 1},
      half_width / (SIZE / 2.0F - LOOK_AHEAD - 1),
      padded + PAD * SIZE};
  if (inspection->scene->has_viewpoint) {
    draw_range_image(&inspection->scene->seen, &view);
  } else {
    draw_voxels(&inspection->target->layer->level,
                (sc_ball){pose->shift, (radius + 0.15F) * pose->scale}, &view);
  }
  return compare(inspection, &view);
}
