#include "score/network.h"

#include <string.h>

#include "base/vec.h"

static float odds_of_fit(const sc_network* network, size_t fit, const float* features) {
  typedef float quad __attribute__((vector_size(16)));
  quad sums[SC_UNITS / 4];
  memcpy(sums, network->rows[0] + fit * SC_UNITS, sizeof sums);
  for (size_t i = 0; i < network->features; ++i) {
    quad row[SC_UNITS / 4];
    memcpy(row, network->rows[1 + i] + fit * SC_UNITS, sizeof row);
    for (int k = 0; k < SC_UNITS / 4; ++k) sums[k] += row[k] * features[i];
  }
  float units[SC_UNITS];
  memcpy(units, sums, sizeof units);
  float odds = 0;
  for (int k = 0; k < SC_UNITS / 2; ++k)
    odds += sc_max(units[k], 0) - sc_max(units[SC_UNITS / 2 + k], 0);
  return isfinite(odds) && !isnan(units[0]) ? odds : -INFINITY;
}

float sc_network_odds(const sc_network* network, const float* features) {
  float odds = 0;
  for (size_t fit = 0; fit < network->fits; ++fit) odds += odds_of_fit(network, fit, features);
  return odds;
}
