/* Where the scan and a posed model differ. That the sensor saw through a point needs no test of
 * visibility: no part of a solid can be seen through. */
#include "detail/wide_cover.h"

/* In pixels: closer points would only look at the same pixel again. */
constexpr float POINT_SPACING = 1.5F;
/* In diameters: a face that goes on for longer than this may be a neighbour's. */
constexpr float MOST_OVERRUN = 0.2F;
/* A sensor's blur lowers a ridge by up to this share of the steps beside it. Where those gave no
 * return, it is taken to be this many sizes if the outline shows blur. */
constexpr float BLURRED_SHARE = 0.2F;
constexpr float UNSEEN_BLUR = 0.015F;
/* In a rim's tolerances: over a long run, noise would pass one of those somewhere. */
constexpr float RUN_TOLERANCE = 1.4F;
/* A steeper face, such as the wall of a hole, often gives no return even in full view. */
constexpr float PLAIN_FACING = 0.7F;
/* Of the 26 or so training views that can see a point. */
enum { OPEN_VIEWS = 21 };
enum { MOST_UNSHARED = 48, BATCH = 1024, SEAM_STEPS = 24, OVERRUN_STEPS = 24 };

/* The scan's heights at a point and at four more around it. */
typedef struct surroundings {
  sc_wf highest;
  sc_wf blur; /* how much lower than it is the top of a thin wall may read */
  sc_wi measured;
} surroundings;

SC_INLINE surroundings look_around(const sc_sighting* sighting, sc_w3 point, sc_w3 normal,
                                   sc_wf height, float radius) {
  const sc_w3 eye = towards_eye(sighting, point);
  /* The tiny offset gives a face that is seen square on a level direction too. */
  sc_w3 level = w3_cross(normal, w3_add(eye, w3_all(1e-3F, 2e-3F, 3e-3F)));
  level = w3_scale(level, radius / wf_sqrt(w3_dot(level, level)));
  const sc_w3 steep =
      w3_scale(w3_cross(normal, level), 1 / wf_max(w3_dot(eye, normal), wf_all(0.5F)));
  surroundings found = {.highest = wf_max(height, wf_all(-1e3F))};
  sc_wf lowest = wf_min(height, wf_all(1e3F));
  for (int k = 0; k < 4; ++k) {
    const sc_w3 beside = w3_along(point, k < 2 ? level : steep, wf_all(k % 2 ? -1 : 1));
    const sc_wf there = scan_height(sighting, beside, normal);
    found.highest = wf_max(there, found.highest);
    lowest = wf_min(there, lowest);
    found.measured -= there < INFINITY;
  }
  found.blur =
      BLURRED_SHARE * wf_max(found.highest - lowest, wf_all(0)) +
      wf_where(found.measured < 4,
               wf_all(UNSEEN_BLUR * sc_clamp(-2 * sighting->rim_bias / sighting->pixel, 0, 1)));
  return found;
}

/* A stray, or an edge that is a little off, has the surface right beside it. */
SC_INLINE sc_wi pierced_all_around(const sc_sighting* sighting, sc_w3 point, sc_w3 normal) {
  const sc_wf tolerance = height_tolerance(sighting, w3_dot(towards_eye(sighting, point), normal));
  const surroundings around = look_around(
      sighting, point, normal, scan_height(sighting, point, normal), sc_edge_tolerance(sighting));
  return (around.measured >= 3) & (around.highest < -tolerance - around.blur);
}

sc_piercing SC_KERNEL(sc_measure_piercing)(const sc_sighting* sighting) {
  const sc_surface* fine = &sighting->model->fine;
  const size_t count =
      sc_surface_prefix(fine, POINT_SPACING * sighting->pixel, SC_MOST_FINE_POINTS);
  SC_STACK_VECTORS(at, BATCH);
  SC_STACK_VECTORS(normals, BATCH);
  sc_points points = {0, at, normals};
  sc_wf matched = {};
  sc_wf pierced = {};
  for (size_t next = 0; next < count;) {
    next = take_facing(sighting, SC_ANY_VIEW, next, count, BATCH, &points);
    size_t suspects = 0;
    for (size_t i = 0; i < points.count; i += SC_LANES) {
      const sc_w3 point = w3_get(at, i);
      const sc_w3 normal = w3_get(normals, i);
      const sc_wf cosine = w3_dot(normal, towards_eye(sighting, point));
      const sc_wf height = scan_height(sighting, point, normal);
      const sc_wf tolerance = height_tolerance(sighting, cosine);
      const sc_wi live = wi_before(i, points.count);
      matched += wf_where(live & (wf_abs(height) <= tolerance), cosine);
      const unsigned through = wi_bits(live & (height < -tolerance));
      if (!through) continue;
      w3_pack(normals, suspects, normal, through);
      suspects += w3_pack(at, suspects, point, through);
    }
    for (size_t i = 0; i < suspects; i += SC_LANES) {
      const sc_w3 point = w3_get(at, i);
      const sc_w3 normal = w3_get(normals, i);
      pierced += wf_where(wi_before(i, suspects) & pierced_all_around(sighting, point, normal),
                          w3_dot(normal, towards_eye(sighting, point)));
    }
  }
  const float area = sc_surface_area(fine) / (float)count;
  return (sc_piercing){wf_sum(matched) * area, wf_sum(pierced) * area};
}

/* The rims past which the scan runs on with no seam, until the model is clear of it. */
SC_INLINE sc_wi runs_on(const sc_sighting* sighting, const sc_wide_rim* rim, sc_wf clear,
                        sc_wi running) {
  const float margin = sc_edge_tolerance(sighting);
  sc_wf past = wf_all(-margin);
  for (int k = 0; k < SEAM_STEPS && wi_bits(running & (past < clear)); ++k) {
    past = wf_min(past + 0.7F * sighting->pixel, clear);
    running &= wf_abs(height_past_rim(sighting, rim, past)) <= RUN_TOLERANCE * rim->tolerance;
  }
  return running & (past >= clear);
}

sc_outline SC_KERNEL(sc_measure_outline)(const sc_sighting* sighting) {
  const sc_rims* all = &sighting->model->rims;
  const float margin = sc_edge_tolerance(sighting);
  const float most_overrun = MOST_OVERRUN * sighting->model->fine.diameter;
  sc_rim_list rims;
  list_facing_rims(sighting, SC_RIMS_IN_VIEW, &rims);
  sc_outline counts = {};
  for (size_t i = 0; i < rims.count; i += SC_LANES) {
    const sc_wi index = wi_load(rims.index + i);
    const sc_wide_rim rim = load_rim(sighting, index);
    const sc_wi inside =
        wi_before(i, rims.count) &
        (wf_abs(height_past_rim(sighting, &rim, wf_all(-margin))) <= rim.tolerance);
    const sc_wf outside = height_past_rim(sighting, &rim, rim.lag + margin);
    counts.matched += wi_count(inside & (outside < -rim.tolerance));
    sc_wi running = inside & (wf_abs(outside) <= rim.tolerance);
    if (!wi_bits(running)) continue;

    const sc_wf span = wf_gather(all->span, index);
    const sc_wf run = wf_min(span / 2, wf_all(SC_CLEARANCE_RUN));
    const sc_wf needed = rim.lag + margin + rim.tolerance;
    const sc_wf clearance = wf_gather(all->clearance, index);
    const sc_wf clear = needed * run / wf_max(clearance, wf_all(1e-6F));
    running = runs_on(sighting, &rim, clear,
                      running & (clear < 0.6F * span) &
                          (clearance > 2 * RUN_TOLERANCE * rim.tolerance + sighting->pixel));
    const sc_wi hole = span < SC_MOST_SPAN;
    const sc_wf step = (wf_select(hole, span, wf_all(most_overrun)) - clear) / OVERRUN_STEPS;
    for (int k = 1; k <= OVERRUN_STEPS && wi_bits(running); ++k) {
      const sc_wf height = height_past_rim(sighting, &rim, clear + step * (float)k);
      counts.overrun += wi_count(running & (height < -RUN_TOLERANCE * rim.tolerance));
      running &= ~(wf_abs(height) > RUN_TOLERANCE * rim.tolerance);
    }
    counts.filled += wi_count(running & hole);
    counts.joined += wi_count(running & ~hole);
  }
  return (sc_outline){counts.matched * rims.length, counts.filled * rims.length,
                      counts.overrun * rims.length, counts.joined * rims.length};
}

/* From 0 for a gap that only just tells, to 1 for one half as wide again. */
SC_INLINE sc_wf clearly(sc_wf gap, float least_gap) {
  return wf_clamp((gap / sc_max(least_gap, 1e-4F) - 0.9F) * 2, 0, 1);
}

static float telling_gap(const sc_sighting* sighting) {
  return sc_max(0.6F * sighting->pixel + sighting->rim_deviation, 1.3F * sc_on_tolerance(sighting));
}

SC_INLINE sc_wf gap_of(sc_wi items) {
  return wf_from((sc_wi)((sc_wu)items >> 16)) * (SC_MOST_GAP / 65535);
}

/* Whether the nearest rim in a point's plane, if there is one, is an outer edge. */
static bool is_beside(const sc_rims* rims, sc_v3 point, sc_v3 normal, float tolerance) {
  sc_wf nearest[2] = {wf_all(INFINITY), wf_all(INFINITY)};
  for (size_t i = 0; i < rims->points.count; i += SC_LANES) {
    const sc_w3 step = w3_sub(w3_of(point), w3_get(rims->points.at, i));
    const sc_wi level = wi_before(i, rims->points.count) &
                        (wf_abs(w3_dot(step, w3_of(normal))) < tolerance) &
                        (w3_dot(w3_get(rims->points.normal, i), w3_of(normal)) > 0.99F);
    const sc_wi outer = wf_load(rims->span + i) >= SC_MOST_SPAN;
    nearest[0] = wf_select(level & outer, wf_min(w3_dot(step, step), nearest[0]), nearest[0]);
    nearest[1] = wf_select(level & ~outer, wf_min(w3_dot(step, step), nearest[1]), nearest[1]);
  }
  float least[2] = {INFINITY, INFINITY};
  for (int k = 0; k < 2 * SC_LANES; ++k) least[k % 2] = sc_min(least[k % 2], nearest[k % 2][k / 2]);
  return least[0] < least[1];
}

SC_INLINE sc_wi lie_beside(const sc_sighting* sighting, sc_w3 point, sc_w3 normal, sc_wi live) {
  sc_wi beside = {};
  for (unsigned left = wi_bits(live); left; left &= left - 1) {
    const int k = __builtin_ctz(left);
    beside[k] =
        -is_beside(&sighting->model->rims, (sc_v3){point.x[k], point.y[k], point.z[k]},
                   (sc_v3){normal.x[k], normal.y[k], normal.z[k]}, sc_on_tolerance(sighting));
  }
  return beside;
}

/* `move` is null for the pose's own points. */
static sc_votes count_votes(const sc_sighting* sighting, const sc_differences* differences,
                            const sc_pose* move) {
  const sc_points* points = &sighting->model->fine.points;
  const float least_gap = telling_gap(sighting);
  sc_votes counts = {};
  for (size_t i = 0; i < differences->count; i += SC_LANES) {
    const sc_wi items = wi_load(differences->items + i);
    const sc_wf gap = gap_of(items);
    const sc_wi telling = wi_before(i, differences->count) & (gap > least_gap);
    if (!wi_bits(telling)) continue;
    sc_w3 point = w3_gather(points->at, items & 0xFFFF);
    sc_w3 normal = w3_gather(points->normal, items & 0xFFFF);
    if (move) {
      point = w3_move(move, point);
      normal = w3_turn(&move->rotation, normal);
    }
    const sc_wf cosine = w3_dot(normal, towards_eye(sighting, point));
    const sc_wf height = scan_height(sighting, point, normal);
    const sc_wf tolerance = height_tolerance(sighting, cosine);
    const sc_wi facing = telling & (cosine > SC_LEAST_FACING);
    counts.telling += wi_count(telling);
    /* Along a slanted ray, a point within the tolerance may still be the other pose's. */
    sc_wi on = facing & (wf_abs(height) <= wf_min(tolerance, 0.7F * gap * cosine));
    sc_wi through = facing & ~(height >= -tolerance);
    if (wi_bits(through)) {
      const surroundings around = look_around(sighting, point, normal, height, sighting->pixel);
      const sc_wi reached = around.highest >= -tolerance - around.blur;
      /* Only a point far from the other pose can be told from it as roughly as that. */
      on |= through & reached & (around.highest <= tolerance) & (gap > 0.99F * SC_MOST_GAP) &
            (around.highest > -SC_MOST_GAP / 2);
      through &= ~reached & (height < -tolerance);
    }
    const sc_wi beside = move ? lie_beside(sighting, point, normal, on) : wi_all(0);
    const sc_wf weight = cosine * clearly(gap, least_gap + sighting->rim_bias);
    counts.on += wf_sum(wf_where(on & ~beside, weight));
    counts.beside += wf_sum(wf_where(beside, weight));
    counts.through +=
        wf_sum(wf_where(through, cosine * clearly(gap, least_gap - sighting->rim_bias)));
  }
  return counts;
}

sc_tally SC_KERNEL(sc_tally_differences)(const sc_sighting* sighting,
                                         const sc_self_similar* similar) {
  return (sc_tally){count_votes(sighting, &similar->own, nullptr),
                    count_votes(sighting, &similar->other, &similar->model_from_other)};
}

/* A point in a recess may give no return even with nothing in the way. */
SC_INLINE sc_wi in_the_open(const sc_surface* fine, sc_wi index) {
  sc_wi open = {};
  for (int lane = 0; lane < SC_LANES; ++lane)
    open[lane] = -(__builtin_popcountll(fine->views[index[lane]]) >= OPEN_VIEWS);
  return open;
}

/* Only the pose's own points count: the other's may lie where no part can, as under the table. */
float SC_KERNEL(sc_obscured_votes)(const sc_sighting* sighting, const sc_self_similar* similar) {
  const sc_surface* fine = &sighting->model->fine;
  const int view = SC_KERNEL(sc_nearest_view)(sighting->eye);
  sc_wf sum = {};
  for (size_t i = 0; i < similar->own.count; i += SC_LANES) {
    const sc_wi items = wi_load(similar->own.items + i);
    const sc_wi index = items & 0xFFFF;
    const sc_w3 point = w3_gather(fine->points.at, index);
    const sc_w3 normal = w3_gather(fine->points.normal, index);
    const sc_wf cosine = w3_dot(normal, towards_eye(sighting, point));
    const sc_wi exposed =
        wi_before(i, similar->own.count) & (cosine > PLAIN_FACING) & seen_from(fine, index, view);
    const sc_wide_cover cover = cover_at(sighting, point, normal, exposed);
    const sc_wi lost = cover.hidden | (exposed & ~cover.measured & in_the_open(fine, index));
    sum += wf_where(lost, cosine * clearly(gap_of(items), telling_gap(sighting)));
  }
  return wf_sum(sum);
}

static bool near_any(const sc_points* points, sc_v3 point, float reach) {
  for (size_t i = 0; i < points->count; i += SC_LANES) {
    const sc_w3 step = w3_sub(w3_get(points->at, i), w3_of(point));
    if (wi_bits(wi_before(i, points->count) & (w3_dot(step, step) < reach * reach))) return true;
  }
  return false;
}

/* The coarse surface is quick to ask but errs in corners, so the fine one has the last word. */
int SC_KERNEL(sc_count_unshared)(const sc_sighting* own, const sc_sighting* other) {
  const sc_points* points = &own->model->fine.points;
  const sc_surface* others = &other->model->fine;
  const sc_nearest* nearest = &other->model->nearest;
  const sc_pose back = sc_pose_inverse(&other->scene_from_model);
  const sc_pose other_from_own = sc_pose_after(&back, &own->scene_from_model);
  const float gap = sc_on_tolerance(own) + own->pixel + others->spacing;
  int count = 0;
  for (size_t i = 0; i < points->count / 4 && count < MOST_UNSHARED; i += SC_LANES) {
    const sc_w3 point = w3_get(points->at, i);
    const sc_w3 normal = w3_get(points->normal, i);
    const sc_wi on = wi_before(i, points->count) &
                     (w3_dot(normal, towards_eye(own, point)) > PLAIN_FACING) &
                     (wf_abs(scan_height(own, point, normal)) < sc_on_tolerance(own));
    const sc_w3 there = w3_select(on, w3_move(&other_from_own, point), w3_all(0, 0, 0));
    const sc_match match = nearest_match(nearest, there, nearest_entry(nearest, there), nullptr);
    for (unsigned left = wi_bits(on & ~(match.found & (match.distance2 < gap * gap))); left;
         left &= left - 1) {
      const int lane = __builtin_ctz(left);
      count +=
          !near_any(&others->points, (sc_v3){there.x[lane], there.y[lane], there.z[lane]}, gap);
    }
  }
  return count < MOST_UNSHARED ? count : MOST_UNSHARED;
}
