/* The check of the rows, below, would otherwise take in the headers' constants. */
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#include "score/judge.h"

#include "score/network.h"
#include "score/subject.h"

#define FITS(network, question, features, fits) FITS_##network = (fits),
enum { SC_NETWORKS(FITS) };

/* Rows go by name, so weights for another list of features do not build: a feature with no row is
 * undeclared, and a row with no feature is unused. */
#pragma GCC diagnostic error "-Wunused-const-variable"
#define ROW(network, name, sign) \
  static const float network##_##name##_##sign[FITS_##network * SC_UNITS]
#include "score/weights.inc"

#define ROW_NAME(network, name, sign) network##_##name##_##sign,
#define ROWS(network, question, features, fits) \
  static const float* const network##_rows[] = {network##_bias_EITHER, features(ROW_NAME)};
SC_NETWORKS(ROWS)

#define NETWORK(network, question, features, fits) \
  {sizeof(sc_##network##_features) / sizeof(float), fits, network##_rows},
static const sc_network NETWORKS[SC_QUESTIONS] = {SC_NETWORKS(NETWORK)};

float sc_judge(sc_question question, const float* features, const sc_subject* subject) {
  return sc_network_odds(subject->query->context->isa, &NETWORKS[question], features);
}

void sc_judge_silhouette(spincue_isa isa, const sc_profiles* profiles, float* readings) {
  sc_network_read(isa, &NETWORKS[SC_ASK_PROFILE], profiles, readings);
}
