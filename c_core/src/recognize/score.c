#include "recognize/score.h"

/* 0 where all that is matched is one plane. */
static float relief(const sc_alignment* alignment) {
  return 1 - v3_dot(alignment->mean_normal, alignment->mean_normal);
}

float sc_vote_odds(const sc_coverage* glance, float voted) {
  return -3 + 1.5F * glance->fitting - 5.2F * glance->pierced - 10.5F * glance->buried + 12.6F * voted;
}

float sc_rough_odds(const sc_coverage* glance, const sc_alignment* alignment, float matched) {
  return -13.6F + 5.7F * sqrtf(matched) + 4.6F * glance->fitting - 4.8F * sqrtf(glance->pierced) -
         5.4F * sqrtf(glance->buried) + 13.8F * alignment->closeness - 323 * alignment->rms + 6.7F * relief(alignment);
}

typedef struct term {
  float weights[2];
  float value;
} term;

/* A pose can convince in two ways, and their odds add: most of the model is there and fits as
 * closely as the noise allows, or what is there has a shape that little else would fit. */
float sc_score(const sc_evidence* evidence) {
  const sc_coverage* seen = &evidence->coverage;
  const sc_border* border = &evidence->border;
  const sc_alignment* fit = &evidence->alignment;
  const float clearance = evidence->ground.clearance;
  /* A plane that is seen on one side only may end there, like a table beside a chair. */
  const float ground = sc_clamp((evidence->ground.surrounded - 0.4F) / 0.35F, 0, 1);
  const term terms[] = {
      {{10, 7.4F}, fit->closeness},
      {{0, 1.7F}, logf(evidence->matched + 0.01F)},
      {{1.7F, 3.3F}, sqrtf((border->falls + 0.6F * border->ends) * border->length)},
      {{4.4F, 3.5F}, sqrtf(border->falls + 0.02F)},
      {{3, 2.8F}, ground * sc_clamp(1.5F - fabsf(clearance) / 0.04F, 0, 1)}, /* rests on it */
      {{0, 4}, logf(border->detail + 0.005F)},
      {{8.8F, 0}, seen->fitting},
      {{1.8F, 0}, relief(fit)},
      {{-18.5F, -29.7F}, sqrtf(seen->pierced + 0.01F)},
      {{-3.8F, 0}, sqrtf(seen->buried + 0.02F)},
      {{-12.8F, -4}, sqrtf(border->bends + border->runs_on + 0.02F)},
      {{-16.8F, 0}, border->runs_on},
      {{0, -0.1F}, logf(fit->rms + 0.001F)},
      {{-3.8F, 0}, logf((fit->rms + 0.001F) / (evidence->noise + 0.002F))},
      {{-2.4F, -0.5F}, ground * sc_clamp((-clearance - 0.04F) / 0.06F, 0, 1)}, /* sunk into it */
      {{-11.4F, 5.1F}, 1}};
  float odds = 0;
  for (int way = 0; way < 2; ++way) {
    float sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; ++i) sum += terms[i].weights[way] * terms[i].value;
    odds += expf(sc_clamp(sum, -30, 30));
  }
  return odds / (1 + odds);
}
