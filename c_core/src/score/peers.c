#include "score/peers.h"

#include "score/subject.h"
#include "verify/surroundings.h"

/* In log-odds: a peer counts by half at this, so that a crowd of doubtful ones proves nothing. */
constexpr float HALF_TRUSTED_ODDS = 1;
/* Under a poor sensor no find is sure, but many are about this likely. */
constexpr float HALF_HOPEFUL_ODDS = -2;
/* In log-odds: past this, a find is no more telling. */
constexpr float MOST_ODDS = 10;
/* A peer of another model tells of the sensor, but not of the part's finish or its model's faults.
 */
constexpr float OTHER_MODEL_WORTH = 0.3F;

/* Sums over finds, each weighted by how far it is trusted. */
typedef struct peer_sums {
  float weight;
  float hopes; /* the number of those that may well be right */
  sc_misfit misfit;
} peer_sums;

static peer_sums sums_of(const sc_hypothesis* find) {
  const float odds = sc_clamp(find->misfit.odds, -MOST_ODDS, MOST_ODDS);
  peer_sums sums = {.weight = sc_logistic(odds - HALF_TRUSTED_ODDS),
                    .hopes = sc_logistic(odds - HALF_HOPEFUL_ODDS)};
  sums.misfit.odds = sums.weight * odds;
  for (int k = 0; k < SC_MISFIT_KINDS; ++k)
    sums.misfit.kinds[k] = sums.weight * find->misfit.kinds[k];
  return sums;
}

static peer_sums plus(peer_sums sums, float factor, peer_sums more) {
  sums.weight = sc_max(sums.weight + factor * more.weight, 0);
  sums.hopes = sc_max(sums.hopes + factor * more.hopes, 0);
  sums.misfit.odds += factor * more.misfit.odds;
  for (int k = 0; k < SC_MISFIT_KINDS; ++k) sums.misfit.kinds[k] += factor * more.misfit.kinds[k];
  return sums;
}

/* How much worse a find fits than its peers. With few of them it is drawn towards 0. */
static float excess(const sc_hypothesis* find, const peer_sums* peers, int kind) {
  return (peers->weight * find->misfit.kinds[kind] - peers->misfit.kinds[kind]) /
         (peers->weight + 1);
}

/* `same` are the other finds of its model, and `others` those of the other models. */
static float odds_among(const sc_query* query, const sc_hypothesis* find, peer_sums same,
                        peer_sums others, sc_surroundings around) {
  const peer_sums peers = plus(same, OTHER_MODEL_WORTH, others);
  const sc_report_features features = {{
      .own_odds = sc_clamp(find->misfit.odds, -2 * MOST_ODDS, 2 * MOST_ODDS),
      .model_finds = logf(1 + same.weight),
      .model_is_present = same.weight / (same.weight + 0.5F),
      .model_hopes = logf(1 + same.hopes),
      .model_odds = same.misfit.odds / (same.weight + 1),
      .lead = around.lead,
      .model_is_bar = query->targets[find->target].model->long_axis.slides,
      .excess_residual = excess(find, &peers, SC_MISFIT_RESIDUAL),
      .excess_pierced = excess(find, &peers, SC_MISFIT_PIERCED),
      .excess_unseen = excess(find, &peers, SC_MISFIT_UNSEEN),
      .excess_border = excess(find, &peers, SC_MISFIT_BORDER),
      .excess_creases = excess(find, &peers, SC_MISFIT_CREASES),
      .pierced = find->misfit.kinds[SC_MISFIT_PIERCED],
      .border = find->misfit.kinds[SC_MISFIT_BORDER],
      .visible = find->visible,
      .model_finds_nearby = logf(1 + around.alike),
      .explained_surroundings = sqrtf(around.area * around.explained),
      .unexplained_surroundings = sqrtf(around.area * (1 - around.explained)),
  }};
  const sc_subject subject = {query, &query->targets[find->target], &find->scene_from_model};
  return sc_judge(SC_ASK_REPORT, features.values, &subject);
}

bool sc_score_among_peers(const sc_query* query, sc_hypothesis* hypotheses, const uint8_t* accepted,
                          size_t count) {
  sc_arena* scratch = &query->context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  peer_sums* of_model = SC_ZEROS(scratch, peer_sums, query->count);
  float* least_gain = SC_NEW(scratch, float, query->count);
  sc_surroundings* around = SC_NEW(scratch, sc_surroundings, count);
  if (!sc_measure_surroundings(query, hypotheses, accepted, count, around)) return false;
  for (size_t i = 0; i < query->count; ++i) least_gain[i] = INFINITY;
  float least_of_all = 0;
  peer_sums all = {};
  for (size_t i = 0; i < count; ++i) {
    if (!accepted[i]) continue;
    const peer_sums own = sums_of(&hypotheses[i]);
    of_model[hypotheses[i].target] = plus(of_model[hypotheses[i].target], 1, own);
    all = plus(all, 1, own);
  }
  for (size_t i = 0; i < count; ++i) {
    if (!accepted[i]) continue;
    sc_hypothesis* find = &hypotheses[i];
    const peer_sums model = of_model[find->target];
    const float odds =
        odds_among(query, find, plus(model, -1, sums_of(find)), plus(all, -1, model), around[i]);
    find->score = sc_score_of(&find->misfit, odds);
    least_gain[find->target] = sc_min(least_gain[find->target], odds - find->misfit.odds);
    least_of_all = sc_min(least_of_all, least_gain[find->target]);
  }
  for (size_t i = 0; i < count; ++i) {
    const float gain = least_gain[hypotheses[i].target];
    if (accepted[i]) continue;
    hypotheses[i].score = sc_score_of(
        &hypotheses[i].misfit, hypotheses[i].misfit.odds + (gain < INFINITY ? gain : least_of_all));
  }
  sc_arena_release(scratch, mark);
  return true;
}
