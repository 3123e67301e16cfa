/* One model at one rough pose, against the scan's own pixels. */
#ifndef SC_DETAIL_VERDICT_H
#define SC_DETAIL_VERDICT_H

#include "detail/sighting.h"
#include "verify/ground.h"

typedef struct sc_verdict {
  sc_sighting sighting; /* at the exact pose */
  sc_pixel_fit fit;
  sc_piercing piercing;
  sc_outline outline;
  float misfit; /* sharp, local differences: from 1 on, more than a precise scan can have made */
  /* Self-similar poses that nothing in view rules out, and those of them that would be ruled out
   * if other things were not in the way. */
  int undecided, obscured;
} sc_verdict;

/* Refines the pose, and moves to a self-similar one if the scan prefers it. */
sc_verdict sc_judge_pose(spincue_isa isa, const sc_pixels* pixels, const spincue_model* model,
                         const sc_pose* scene_from_model);

/* Moves a pose that is sunk deep into the ground to a self-similar one that is not, if the scan
 * shows the same of both and something stands out of the first. A bracket that lies on its back
 * shows little else of its flange. */
void sc_lift_from_ground(spincue_isa isa, const sc_ground* ground, sc_verdict* verdict);

/* A looser fit has wider tolerances, and so less misfit without being any better. */
bool sc_fits_as_closely(const sc_verdict* other, const sc_verdict* own);

/* Whether only a sliver of the model is matched, and that is part of something longer, as a
 * sheet's edge would be of a bin's rim, or could be anywhere on the model. */
bool sc_is_fragment(const sc_verdict* verdict);

/* Whether most of the surface and of the outline fit to the pixel, which nothing does by chance. */
bool sc_is_proven(const sc_verdict* verdict);

/* Lowers the misfit if a sensor's error of scale accounts for it. */
void sc_forgive_scale(spincue_isa isa, sc_verdict* verdict);

/* A scan this imprecise shows no detail, nor are its poses any better for the last pass. */
constexpr float SC_BLIND = 1.4F;

/* How far the scan departs from the model beyond its own white noise, along the surface and at the
 * outline: up to 1 it is a precise scan of this very shape. */
float sc_imprecision(const sc_verdict* verdict);

#endif
