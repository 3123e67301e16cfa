/* P(model | image) = pi P(image | model) / P(image). That is at most 1, so pi is at most the least
 * P(image) / P(image | model), which is taken as its estimate (Blanchard, Lee and Scott 2010).
 * Where the ratio is the same everywhere, as in a bin of the part, all of the scene is kept. */
#include "cue/mixture.h"

#include "base/sort.h"

enum { SAMPLED_CELLS = 512 };
/* The highest ratios are those of the model's own images; the very highest are chance. */
constexpr float TOP_SHARE = 0.97F;
/* A logarithm. One instance in full view must not make those in clutter look unlikely. */
constexpr float MOST_TOP_RATIO = 0.6F;
/* In log-odds: how much more it costs to drop a point of the part than to keep one of clutter. */
constexpr float WORTH_OF_A_PART = 1.6F;
/* More than one, with room for a doubtful second. */
constexpr float PLENTIFUL = 1.5F;

void sc_weigh_mixture(const sc_layer* layer, float* cells) {
  float ratios[SAMPLED_CELLS];
  const size_t count = sc_fewer(layer->active_count, SAMPLED_CELLS);
  for (size_t i = 0; i < count; ++i)
    ratios[i] = cells[layer->active[layer->active_count * i / count]];
  const float log_share = -sc_clamp(sc_quantile(ratios, count, TOP_SHARE), 0, MOST_TOP_RATIO);
  for (size_t i = 0; i < layer->active_count; ++i) {
    float* odds = &cells[layer->active[i]];
    /* Never below even: a part that touches others, or is half hidden, looks like no view of it. */
    *odds = sc_max(WORTH_OF_A_PART + log_share + *odds, 0);
  }
}

bool sc_is_plentiful(float instances) { return instances > PLENTIFUL; }
