#include "base/wide_vec.h"
#include "model/classifier.h"

/* The image's radius, in sizes. */
constexpr float SUPPORT = 0.42F;
/* Objects are mostly convex, so this many rows lie below the tangent plane. */
constexpr float ROWS_BELOW = 6.5F;
/* The sheets end at these cosines between the normals. */
constexpr float NEAR_SHEET = 0.87F;
constexpr float FAR_SHEET = 0.45F;
/* Counts of samples above which a bin takes its next value. */
constexpr float SOME_SAMPLES = 3;
constexpr float MANY_SAMPLES = 8;
enum {
  MOST_NEIGHBOURS = 128,
  SHORTS = 2 * SC_LANES,
  VECTORS = SC_COMPONENTS / SHORTS,
  EMPTY_COMPONENT = 1 << 15
};

void SC_KERNEL(sc_cue_image_at)(const sc_layer* layer, uint32_t sample, sc_cue_image* image) {
  const sc_tiles* tiles = &layer->tiles;
  const sc_ball ball = {sc_get(tiles->points.at, sample),
                        SUPPORT * SC_CELLS_PER_DIAMETER * layer->level.bins.grid.size};
  const sc_w3 axis = w3_of(sc_get(tiles->points.normal, sample));
  sc_near near;
  SC_LOCAL_POINTS(neighbours, MOST_NEIGHBOURS);
  SC_KERNEL(sc_tiles_near)(tiles, ball, nullptr, 0, &near);
  const float stride = SC_KERNEL(sc_tiles_copy)(tiles, &near, MOST_NEIGHBOURS, &neighbours);

  int32_t bins[MOST_NEIGHBOURS];
  for (size_t i = 0; i < neighbours.count; i += SC_LANES) {
    const sc_w3 offset =
        w3_scale(w3_sub(w3_get(neighbours.at, i), w3_of(ball.centre)), wf_all(1 / ball.radius));
    const sc_wf beta = w3_dot(offset, axis);
    const sc_wf alpha = wf_sqrt(wf_max(w3_dot(offset, offset) - beta * beta, wf_all(0)));
    const sc_wf cosine = w3_dot(w3_get(neighbours.normal, i), axis);
    const sc_wi sheet = -(cosine < NEAR_SHEET) - (cosine < FAR_SHEET);
    const sc_wi row = wi_from(wf_clamp(ROWS_BELOW + SC_CUE_BETAS * beta, 0, SC_CUE_BETAS - 1));
    const sc_wi column = wi_from(wf_clamp(alpha * SC_CUE_ALPHAS, 0, SC_CUE_ALPHAS - 1));
    wi_store(bins + i, (sheet * SC_CUE_BETAS + row) * SC_CUE_ALPHAS + column);
  }
  uint8_t counts[SC_CUE_BINS] = {};
  for (size_t i = 0; i < neighbours.count; ++i) ++counts[bins[i]];
  const uint8_t some = (uint8_t)sc_clamp(SOME_SAMPLES / stride, 1, 255);
  const uint8_t much = (uint8_t)sc_clamp(MANY_SAMPLES / stride, 2, 255);
  for (size_t bin = 0; bin < SC_CUE_BINS; ++bin) {
    image->bins[bin] = (uint8_t)((counts[bin] > 0) + (counts[bin] > some) + (counts[bin] > much));
  }
}

float SC_KERNEL(sc_likelihood)(const sc_mixture* mixture, const sc_cue_image* image,
                               uint8_t* component) {
  sc_wu16 sums[VECTORS];
  memcpy(sums, mixture->prior, sizeof sums);
#pragma GCC unroll 4
  for (size_t bin = 0; bin < SC_CUE_BINS; ++bin) {
    const uint16_t* row = mixture->value[bin][image->bins[bin]];
#pragma GCC unroll 4
    for (size_t k = 0; k < VECTORS; ++k) sums[k] += (sc_wu16)wi_load(row + k * SHORTS);
  }
  uint16_t totals[SC_COMPONENTS];
  memcpy(totals, sums, sizeof totals);
  uint32_t best = UINT32_MAX;
  for (uint32_t k = 0; k < SC_COMPONENTS; ++k) {
    const uint32_t entry = (uint32_t)totals[k] << 8 | k;
    best = entry < best ? entry : best;
  }
  if (component) *component = (uint8_t)best;
  return -(float)(best >> 8) / SC_LOG_STEPS;
}

/* The natural logarithm of a positive number, good to 1e-4. */
SC_INLINE sc_wf logarithm(sc_wf value) {
  const sc_wf exponent = wf_from(((sc_wi)value >> 23) - 127);
  const sc_wf mantissa = (sc_wf)(((sc_wi)value & 0x7FFFFF) | 0x3F800000);
  const sc_wf t = (mantissa - 1) / (mantissa + 1);
  return 0.693147F * exponent + t * (2 + t * t * (0.66667F + 0.43F * t * t));
}

SC_INLINE void store_steps(uint16_t* to, sc_wf steps) {
  typedef uint16_t narrow __attribute__((vector_size(2 * SC_LANES)));
  const narrow rounded = __builtin_convertvector(wi_from(wf_max(steps + 0.5F, wf_all(0))), narrow);
  memcpy(to, &rounded, sizeof rounded);
}

/* The table first holds counts, so there are at most 65535 images. */
static void estimate(const sc_cue_image* images, size_t count, size_t step, const uint8_t* labels,
                     sc_mixture_plan plan, sc_mixture* mixture) {
  memset(mixture, 0, sizeof *mixture);
  for (size_t i = 0; i < count; i += step) {
    const uint8_t label = labels[i];
    ++mixture->prior[label];
    for (size_t bin = 0; bin < SC_CUE_BINS; ++bin)
      ++mixture->value[bin][images[i].bins[bin]][label];
  }
  for (size_t k = 0; k < SC_COMPONENTS; k += SC_LANES) {
    const sc_wf members = wf_from(wi_load_shorts(mixture->prior + k));
    const sc_wf share = (1 - plan.smoothing) / (members + 1);
    for (size_t row = 0; k < (size_t)plan.components && row < (size_t)SC_CUE_BINS * SC_CUE_VALUES;
         ++row) {
      uint16_t* value = mixture->value[row / SC_CUE_VALUES][row % SC_CUE_VALUES] + k;
      const sc_wf seen = wf_from(wi_load_shorts(value)) + 1.0F / SC_CUE_VALUES;
      store_steps(value, -SC_LOG_STEPS * logarithm(seen * share + plan.smoothing / SC_CUE_VALUES));
    }
    const sc_wf prior =
        logarithm(wf_max(members, wf_all(1)) * (float)step / sc_max((float)count, 1));
    store_steps(mixture->prior + k,
                wf_select(members > 0, -SC_LOG_STEPS * prior, wf_all(EMPTY_COMPONENT)));
  }
}

void SC_KERNEL(sc_mixture_fit)(const sc_cue_image* images, size_t count, sc_mixture_plan plan,
                               uint8_t* labels, sc_mixture* mixture) {
  /* Each component starts from one image. */
  const size_t step = count / (size_t)plan.components + 1;
  for (size_t i = 0; i < count; ++i) labels[i] = (uint8_t)(i / step);
  estimate(images, count, step, labels, plan, mixture);
  for (int round = 0; round < plan.rounds; ++round) {
    for (size_t i = 0; i < count; ++i) SC_KERNEL(sc_likelihood)(mixture, &images[i], &labels[i]);
    estimate(images, count, 1, labels, plan, mixture);
  }
}
