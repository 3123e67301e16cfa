/* A small network from features to log-odds. apps/fit includes this header from C++. */
#ifndef SC_SCORE_NETWORK_H
#define SC_SCORE_NETWORK_H

#include <spincue/spincue.h>
#include <stddef.h>

#include "score/features.h"

enum { SC_UNITS = 32 };

/* The sum of `fits` networks with one hidden layer. In each, the log-odds are the sum of the first
 * half of the units, less that of the second half, each unit cut off at 0. */
typedef struct sc_network {
  size_t features;
  size_t fits;
  const float* const* rows; /* the biases, then a row per feature; each has fits * SC_UNITS items */
} sc_network;

/* Minus infinity if a feature is not finite. */
float sc_network_odds(spincue_isa isa, const sc_network* network, const float* features);

/* The same units on each profile. Unit k counts towards channel k % SC_CHANNELS, with its sign. A
 * quarter's reading is its profiles' mean, and of two opposite quarters the higher reading comes
 * first, so that it does not matter which is which. */
void sc_network_read(spincue_isa isa, const sc_network* network, const sc_profiles* profiles,
                     float readings[SC_SILHOUETTE_FEATURES]);

#endif
