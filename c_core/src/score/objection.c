/* The networks cannot say why, but they can be asked again as if one thing had been right. */
#include "score/objection.h"

/* What a right pose has in a fair scan. */
constexpr float GOOD_FIT = 0.9F;
constexpr float USUAL_JOINED_BORDER = 0.15F;
constexpr float USUAL_SPILL = 0.03F;

const char* spincue_objection_name(spincue_objection objection) {
  static const char* const NAMES[] = {
      "too little of it shows",      "seen through",           "no return from its surface",
      "the surface runs on past it", "the surface fits badly", "its edges are not there",
      "sunk into the ground",        "differs in one place",   "what tells its pose is hidden",
      "in the way of a better one"};
  return (size_t)objection < sizeof NAMES / sizeof *NAMES ? NAMES[objection] : "unknown";
}

static void count_as_fitting(sc_coverage* coverage, float* share) {
  coverage->fitting += *share;
  *share = 0;
}

static sc_overflow usual(sc_overflow overflow) {
  return (sc_overflow){sc_min(overflow.fringe, USUAL_SPILL), sc_min(overflow.beyond, USUAL_SPILL)};
}

static void end_the_surface(sc_inspected* seen) {
  sc_border* border = &seen->border;
  const float bends = sc_min(border->bends, USUAL_JOINED_BORDER);
  border->falls += border->bends - bends + border->runs_on;
  border->bends = bends;
  border->runs_on = 0;
  seen->spill.joined = usual(seen->spill.joined);
  seen->spill.convex = usual(seen->spill.convex);
}

static void fit_the_surface(sc_evidence* evidence) {
  sc_alignment* fit = &evidence->alignment;
  fit->closeness = sc_max(fit->closeness, GOOD_FIT);
  fit->rms = sc_min(fit->rms, evidence->roughness);
  evidence->inliers = sc_max(evidence->inliers, GOOD_FIT);
  count_as_fitting(&evidence->seen.coverage, &evidence->seen.coverage.buried);
}

static sc_evidence without(spincue_objection objection, sc_evidence evidence) {
  sc_coverage* coverage = &evidence.seen.coverage;
  if (objection == SPINCUE_OBJECTION_HIDDEN) {
    float hidden = sc_max(0, 1 - coverage->fitting - coverage->pierced - coverage->grazed -
                                 coverage->buried - coverage->unseen);
    coverage->unknown = 0;
    count_as_fitting(coverage, &hidden);
  } else if (objection == SPINCUE_OBJECTION_SEEN_THROUGH) {
    count_as_fitting(coverage, &coverage->pierced);
    count_as_fitting(coverage, &coverage->grazed);
  } else if (objection == SPINCUE_OBJECTION_NO_RETURN) {
    coverage->unseen_square = 0;
    count_as_fitting(coverage, &coverage->unseen);
  } else if (objection == SPINCUE_OBJECTION_RUNS_ON) {
    end_the_surface(&evidence.seen);
  } else if (objection == SPINCUE_OBJECTION_MISFIT) {
    fit_the_surface(&evidence);
  } else if (objection == SPINCUE_OBJECTION_NO_EDGES) {
    evidence.outline.matched = sc_max(evidence.outline.matched, evidence.outline.exposed);
    evidence.outline.crossing = 0;
  } else if (objection == SPINCUE_OBJECTION_SUNK) {
    evidence.ground.clearance = sc_max(evidence.ground.clearance, 0);
  }
  return evidence;
}

spincue_objection sc_chief_objection(const sc_query* query, const sc_target* target,
                                     const sc_evidence* evidence) {
  spincue_objection chief = SPINCUE_OBJECTION_MISFIT;
  sc_misfit misfit;
  float best = sc_score(query, target, evidence, &misfit);
  for (spincue_objection tried = SPINCUE_OBJECTION_HIDDEN; tried <= SPINCUE_OBJECTION_SUNK;
       ++tried) {
    const sc_evidence mended = without(tried, *evidence);
    const float score = sc_score(query, target, &mended, &misfit);
    if (score > best) chief = tried;
    best = sc_max(best, score);
  }
  return chief;
}
