#include "score/network.h"

#include "base/vec.h"
#include "score/network_kernel.h"

float sc_network_odds(spincue_isa isa, const sc_network* network, const float* features) {
  const float odds = SC_PICK(isa, sc_sum_units)(network, features);
  return isfinite(odds) ? odds : -INFINITY;
}

void sc_network_read(spincue_isa isa, const sc_network* network, const sc_profiles* profiles,
                     float readings[SC_SILHOUETTE_FEATURES]) {
  for (size_t quarter = 0; quarter < SC_QUARTERS; quarter += 2) {
    float one[SC_CHANNELS], other[SC_CHANNELS];
    SC_PICK(isa, sc_read_quarter)(network, profiles, quarter, one);
    SC_PICK(isa, sc_read_quarter)(network, profiles, quarter + 1, other);
    for (size_t k = 0; k < SC_CHANNELS; ++k) {
      readings[quarter * SC_CHANNELS + k] = sc_max(one[k], other[k]);
      readings[(quarter + 1) * SC_CHANNELS + k] = sc_min(one[k], other[k]);
    }
  }
}
