#include "score/network_kernel.h"
#include "base/wide.h"

float SC_KERNEL(sc_sum_units)(const sc_network* network, const float* features) {
  enum { VECTORS = SC_UNITS / SC_LANES };
  sc_wf odds = {};
  for (size_t first = 0; first < network->fits * SC_UNITS; first += SC_UNITS) {
    sc_wf units[VECTORS];
    memcpy(units, network->rows[0] + first, sizeof units);
    for (size_t i = 0; i < network->features; ++i) {
      for (size_t k = 0; k < VECTORS; ++k)
        units[k] += wf_load(network->rows[1 + i] + first + k * SC_LANES) * features[i];
    }
    /* A product keeps a NaN, which a maximum would drop. */
    for (size_t k = 0; k < VECTORS; ++k)
      odds += units[k] * wf_where(units[k] > 0, wf_all(k < VECTORS / 2 ? 1.0F : -1.0F));
  }
  return wf_sum(odds);
}

void SC_KERNEL(sc_read_quarter)(const sc_network* network, const sc_profiles* profiles,
                                size_t quarter, float channels[SC_CHANNELS]) {
  sc_wf sums[SC_CHANNELS] = {};
  for (size_t at = quarter * SC_QUARTER_PROFILES; at < (quarter + 1) * SC_QUARTER_PROFILES;
       at += SC_LANES) {
    for (size_t first = 0; first < SC_UNITS; first += SC_CHANNELS) {
      sc_wf units[SC_CHANNELS];
      for (size_t k = 0; k < SC_CHANNELS; ++k) units[k] = wf_all(network->rows[0][first + k]);
      for (size_t i = 0; i < SC_PROFILE_INPUTS; ++i) {
        const sc_wf input = wf_load(profiles->values[i] + at);
        for (size_t k = 0; k < SC_CHANNELS; ++k)
          units[k] += network->rows[1 + i][first + k] * input;
      }
      const float sign = first < SC_UNITS / 2 ? 1 : -1;
      for (size_t k = 0; k < SC_CHANNELS; ++k) sums[k] += sign * wf_max(units[k], wf_all(0));
    }
  }
  for (size_t k = 0; k < SC_CHANNELS; ++k) channels[k] = wf_sum(sums[k]) / SC_QUARTER_PROFILES;
}
