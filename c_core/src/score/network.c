#include "score/network.h"

#include <string.h>

#include "base/context.h"
#include "base/vec.h"

float sc_network_odds(const sc_network* network, const sc_clues* clues) {
  typedef float quad __attribute__((vector_size(16)));
  quad sums[SC_UNITS / 4];
  memcpy(sums, network->weights[0], sizeof sums);
  for (size_t clue = 0; clue < clues->count; ++clue) {
    quad row[SC_UNITS / 4];
    memcpy(row, network->weights[1 + clue], sizeof row);
    for (int k = 0; k < SC_UNITS / 4; ++k) sums[k] += row[k] * clues->values[clue];
  }
  float units[SC_UNITS];
  memcpy(units, sums, sizeof units);
  float odds = 0;
  for (int k = 0; k < SC_UNITS / 2; ++k)
    odds += sc_max(units[k], 0) - sc_max(units[SC_UNITS / 2 + k], 0);
  return isfinite(odds) && !isnan(units[0]) ? odds : -INFINITY;
}

float sc_judge(const sc_clues* clues) {
  const int count = clues->question == SC_ASK_POSE ? SC_POSE_NETWORKS : 1;
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += sc_network_odds(&SC_NETWORKS[clues->question + i], clues);
  return sum / (float)count;
}

void sc_watch(spincue_context* context, sc_witness witness, void* user) {
  context->witness = witness;
  context->witness_user = user;
}
