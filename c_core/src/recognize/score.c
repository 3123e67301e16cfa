#include "recognize/score.h"

/* 0 where all that is matched is one plane. */
static float relief(const sc_alignment* alignment) {
  return 1 - v3_dot(alignment->mean_normal, alignment->mean_normal);
}

float sc_vote_odds(const sc_coverage* glance, float voted) {
  return -3 + 1.5F * glance->fitting - 5.2F * glance->pierced - 10.5F * glance->buried +
         12.6F * voted;
}

float sc_rough_odds(const sc_coverage* glance, const sc_alignment* alignment, float matched) {
  return -13.6F + 5.7F * sqrtf(matched) + 4.6F * glance->fitting - 4.8F * sqrtf(glance->pierced) -
         5.4F * sqrtf(glance->buried) + 13.8F * alignment->closeness - 323 * alignment->rms +
         6.7F * relief(alignment);
}

enum { WAYS = 3 };

typedef struct term {
  float weights[WAYS];
  float value;
} term;

/* A pose can convince in three ways, and their odds add: nearly all of it is seen, with a clean
 * outline; what is seen of it fits exactly; or that has a shape that little else would fit. */
float sc_score(const sc_evidence* evidence) {
  const sc_coverage* seen = &evidence->coverage;
  const sc_border* border = &evidence->border;
  const sc_alignment* fit = &evidence->alignment;
  const float clearance = evidence->ground.clearance;
  /* A plane that is seen on one side only may end there, like a table beside a chair. */
  const float ground = sc_clamp((evidence->ground.surrounded - 0.4F) / 0.35F, 0, 1);
  const float in_view = sc_max(1 - seen->hidden - seen->unseen, 0.1F);
  const term terms[] = {
      {{8.4F, 12.9F, 5.7F}, fit->closeness},
      {{0.8F, 2.2F, 0.7F}, sqrtf((border->falls + 0.6F * border->ends) * border->length)},
      {{8.6F, 0, 6}, sqrtf(border->falls + 0.02F)},
      {{0, 2.4F, 2.2F}, ground * sc_clamp(1.5F - fabsf(clearance) / 0.04F, 0, 1)}, /* rests on it */
      {{0, 0.5F, 4.2F}, logf(border->detail + 0.005F)},
      {{4.4F, 6.2F, 0}, seen->fitting},
      {{0, 5.5F, 0}, relief(fit)},
      {{2, 4.3F, 0}, sqrtf(border->rises + 0.02F)},
      {{5.9F, 3.1F, 4.5F}, seen->fitting / in_view},
      {{0, 1.1F, 4.8F}, logf(border->length + 0.1F)},
      {{0, 2.9F, 0}, sc_min(evidence->matched / sc_max(seen->area, 0.01F), 1.2F)},
      {{-9.8F, -6.6F, -20.3F}, sqrtf(seen->pierced + 0.01F)},
      {{-9.6F, -2.7F, -1}, sqrtf(seen->buried + 0.02F)},
      {{-8.3F, -10.3F, -5.9F}, sqrtf(border->bends + border->runs_on + 0.02F)},
      {{-7.2F, -20.1F, 0}, border->runs_on},
      {{-4.2F, -0.9F, 0}, logf((fit->rms + 0.001F) / (evidence->noise + 0.002F))},
      {{-1.7F, -1.7F, -1},
       ground * sc_clamp((-clearance - 0.04F) / 0.06F, 0, 1)}, /* sunk into it */
      {{-1.6F, 0, -1.6F}, evidence->has_viewpoint ? 0.0F : 1.0F},
      {{0, -5, -2.1F}, seen->unseen},
      {{0, -41.6F, -23.1F}, seen->grazed},
      {{-17.5F, -20.4F, -1.9F}, 1}};
  float odds = 0;
  for (int way = 0; way < WAYS; ++way) {
    float sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; ++i)
      sum += terms[i].weights[way] * terms[i].value;
    odds += expf(sc_clamp(sum, -30, 30));
  }
  return odds / (1 + odds);
}
