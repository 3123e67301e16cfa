#include "detail/verdict.h"

#include "detail/rivals.h"

/* A pose with this much misfit has its rivals tried, though the differences do not prefer them. */
constexpr float SUSPECT_MISFIT = 0.5F;
/* A deviation this much smaller shows that the looser fit was no fault of the sensor's. */
constexpr float TIGHTER = 0.6F;
/* What blurred edges and strays leave on a right pose: pixels, and shares of what is matched. */
constexpr float STRAY_AREA = 20;
constexpr float STRAY_AREA_SHARE = 0.002F;
constexpr float STRAY_LENGTH = 8;
constexpr float STRAY_LENGTH_SHARE = 0.01F;
/* In pixels: a precise scan's smooth error, and its outline's. A scan that is finer than
 * FINEST_PIXEL sizes is held to no more. */
constexpr float PRECISE_SURFACE = 0.22F;
constexpr float PRECISE_DEVIATION = 0.7F; /* more noise than this would hide that error */
constexpr float PRECISE_OUTLINE = 1;
constexpr float FINEST_PIXEL = 0.005F;
/* A sensor's scale may be off by two of these. */
constexpr float SCALE_STEP = 0.013F;
/* A share of the whole surface. A fair view shows a tenth or more. */
constexpr float SLIVER = 0.04F;
constexpr float EDGE_ON = 0.025F; /* a pipe that is seen end-on shows more */
/* A share of the side that faces the sensor. */
constexpr float PATCHY = 0.35F;
constexpr float UNBOUNDED = 0.5F; /* of its rims */
/* Shares of the side and of the rims that face the sensor, and of the whole surface. */
constexpr float PROVING_SHARE = 0.7F;
constexpr float PROVING_RIMS = 0.6F;
constexpr float PROVING_AREA = 0.1F;
constexpr float SUNK = 0.06F;
constexpr float LEAST_SURROUNDED = 0.4F;
/* A peg that really is in a hole is seen through far more than this once it is lifted out. */
constexpr float MOST_LIFTED_PIERCING = 0.1F;
enum { MOST_TRIES = 5, GROUND_POINTS = 256, LEAST_STANDING_OUT = 3 };

static sc_verdict fit_at(spincue_isa isa, sc_sighting sighting, const sc_pose* pose,
                         sc_fit_plan plan) {
  sc_verdict verdict = {.sighting = sighting};
  sc_sighting_move(&verdict.sighting, pose);
  verdict.fit = SC_PICK(isa, sc_fit_pixels)(&verdict.sighting, plan);
  verdict.piercing = SC_PICK(isa, sc_measure_piercing)(&verdict.sighting);
  verdict.outline = SC_PICK(isa, sc_measure_outline)(&verdict.sighting);
  const float pixel = verdict.sighting.pixel;
  verdict.misfit = verdict.piercing.pierced /
                       (STRAY_AREA * pixel * pixel + STRAY_AREA_SHARE * verdict.piercing.matched) +
                   (verdict.outline.filled + verdict.outline.overrun) /
                       (STRAY_LENGTH * pixel + STRAY_LENGTH_SHARE * verdict.outline.matched);
  return verdict;
}

bool sc_fits_as_closely(const sc_verdict* other, const sc_verdict* own) {
  return other->sighting.deviation < 1.3F * own->sighting.deviation + 0.1F * own->sighting.pixel &&
         other->piercing.matched > 0.8F * own->piercing.matched;
}

/* Whether a self-similar pose, once fitted, replaces the one that it was a rival of. */
static bool wins(const sc_rival* rival, const sc_verdict* other, const sc_verdict* own) {
  if (sc_imprecision(own) >= SC_BLIND &&
      other->sighting.deviation < TIGHTER * own->sighting.deviation &&
      other->fit.share > own->fit.share)
    return true;
  if (!sc_fits_as_closely(other, own)) return false;
  if (rival->fuller && other->piercing.matched > 0.97F * own->piercing.matched) return true;
  return other->misfit <=
         (rival->preferred ? own->misfit + SUSPECT_MISFIT : 0.7F * own->misfit - 0.1F);
}

sc_verdict sc_judge_pose(spincue_isa isa, const sc_pixels* pixels, const spincue_model* model,
                         const sc_pose* scene_from_model) {
  sc_verdict verdict = {.sighting = {.pixels = pixels, .model = model}};
  if (model->mesh.triangle_count == 0) {
    sc_sighting_move(&verdict.sighting, scene_from_model);
    verdict.fit = SC_PICK(isa, sc_fit_pixels)(&verdict.sighting, SC_FIT_NOTHING);
    return verdict;
  }
  verdict = fit_at(isa, verdict.sighting, scene_from_model, SC_FIT_FAR);
  sc_rivals rivals = sc_compare_self_similar(isa, &verdict.sighting, &verdict.outline);
  for (size_t tries = 0, next = 0; next < rivals.count && tries < MOST_TRIES; ++tries) {
    const sc_rival rival = rivals.best[next];
    const bool loose = sc_imprecision(&verdict) >= SC_BLIND;
    if (loose ? tries > 0 : !rival.preferred && verdict.misfit < SUSPECT_MISFIT) break;
    const sc_pose pose = sc_pose_after(&verdict.sighting.scene_from_model, rival.model_from_other);
    const sc_verdict other = fit_at(isa, verdict.sighting, &pose, SC_FIT_FAR);
    ++next;
    if (!wins(&rival, &other, &verdict)) continue;
    verdict = other;
    rivals = sc_compare_self_similar(isa, &verdict.sighting, &verdict.outline);
    /* The way back from a fuller pose is always open, and must not be taken. */
    next = rival.fuller && verdict.misfit >= SUSPECT_MISFIT && rivals.count > 0 &&
                   !rivals.best[0].preferred
               ? rivals.count
               : 0;
  }
  verdict.undecided = rivals.undecided;
  verdict.obscured = rivals.obscured;
  return verdict;
}

static bool clears(const sc_ground* ground, const sc_points* points, const sc_pose* move) {
  for (size_t i = 0; i < sc_fewer(points->count, GROUND_POINTS); ++i) {
    const sc_v3 point = sc_pose_apply(move, sc_get(points->at, i));
    if (v3_dot(v3_sub(point, ground->point), ground->up) < -SUNK / 2) return false;
  }
  return true;
}

void sc_lift_from_ground(spincue_isa isa, const sc_ground* ground, sc_verdict* verdict) {
  if (!ground->found || ground->clearance > -SUNK || ground->surrounded < LEAST_SURROUNDED) return;
  const sc_sighting* sighting = &verdict->sighting;
  const sc_self_similars* all = &sighting->model->similar;
  const sc_self_similar* best = nullptr;
  float least = SC_DECIDING_VOTES;
  for (const sc_self_similar* similar = all->poses; similar < all->poses + all->count; ++similar) {
    const float own_alone = SC_PICK(isa, sc_tally_differences)(sighting, similar).own.on;
    if (own_alone >= least ||
        !clears(ground, &sighting->model->fine.points, &similar->model_from_other))
      continue;
    least = own_alone;
    best = similar;
  }
  if (!best) return;
  sc_cover cover;
  SC_PICK(isa, sc_find_cover)(sighting, &cover);
  if (cover.count < LEAST_STANDING_OUT) return;
  const sc_pose pose = sc_pose_after(&sighting->scene_from_model, &best->model_from_other);
  sc_verdict lifted = fit_at(isa, *sighting, &pose, SC_FIT_NEAR);
  lifted.undecided = verdict->undecided;
  lifted.obscured = verdict->obscured;
  if (sc_fits_as_closely(&lifted, verdict) &&
      lifted.piercing.pierced < MOST_LIFTED_PIERCING * lifted.piercing.matched)
    *verdict = lifted;
}

void sc_forgive_scale(spincue_isa isa, sc_verdict* verdict) {
  const float overrun = verdict->outline.overrun * verdict->sighting.pixel;
  if (verdict->misfit < SUSPECT_MISFIT || verdict->outline.filled > verdict->outline.overrun)
    return;
  sc_verdict scaled = *verdict;
  for (int steps = 1; steps <= 2 && verdict->misfit >= SUSPECT_MISFIT; ++steps) {
    sc_pose pose = scaled.sighting.scene_from_model;
    pose.scale *= 1 + (3 * overrun > verdict->piercing.pierced ? SCALE_STEP : -SCALE_STEP);
    const float before = scaled.misfit;
    scaled = fit_at(isa, scaled.sighting, &pose, SC_FIT_NEAR);
    if (!sc_fits_as_closely(&scaled, verdict) || scaled.misfit > 1.05F * before) return;
    if (scaled.misfit < sc_min(SUSPECT_MISFIT, verdict->misfit / 4))
      verdict->misfit = scaled.misfit;
  }
}

float sc_imprecision(const sc_verdict* verdict) {
  const sc_sighting* sighting = &verdict->sighting;
  const float smooth =
      sqrtf(sc_max(sc_square(sighting->deviation) - sc_square(sighting->noise), 0));
  const float surface = sc_max(smooth / PRECISE_SURFACE, sighting->deviation / PRECISE_DEVIATION);
  return sc_max(surface, sighting->rim_deviation / PRECISE_OUTLINE) /
         sc_max(sighting->pixel, FINEST_PIXEL);
}

bool sc_is_fragment(const sc_verdict* verdict) {
  if (verdict->sighting.model->rims.points.count == 0) return false;
  const float running = verdict->outline.joined + verdict->outline.overrun;
  const float shown = verdict->piercing.matched / sc_surface_area(&verdict->sighting.model->fine);
  const bool sliver = shown < SLIVER;
  /* All that shows of a sheet seen edge-on is its outline. */
  const bool unbounded =
      shown < EDGE_ON && verdict->fit.share > PROVING_SHARE && verdict->fit.rim_share < UNBOUNDED;
  const bool patchy = verdict->fit.share < PATCHY && verdict->outline.matched < 2 * running;
  return (running > 2 * verdict->sighting.pixel && (sliver || patchy)) ||
         (sliver && (verdict->undecided > 0 || unbounded));
}

bool sc_is_proven(const sc_verdict* verdict) {
  return sc_imprecision(verdict) < SC_BLIND && verdict->misfit < SUSPECT_MISFIT &&
         verdict->undecided == 0 && verdict->fit.share > PROVING_SHARE &&
         verdict->fit.rim_share > PROVING_RIMS &&
         verdict->piercing.matched > PROVING_AREA * sc_surface_area(&verdict->sighting.model->fine);
}
