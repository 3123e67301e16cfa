/* The networks' arithmetic. */
#ifndef SC_SCORE_NETWORK_KERNEL_H
#define SC_SCORE_NETWORK_KERNEL_H

#include "base/dispatch.h"
#include "score/network.h"

SC_DECLARE_KERNEL(float, sc_sum_units, (const sc_network* network, const float* features));

SC_DECLARE_KERNEL(void, sc_read_quarter,
                  (const sc_network* network, const sc_profiles* profiles, size_t quarter,
                   float channels[SC_CHANNELS]));

#endif
