/* For the code that asks questions of the networks. */
#ifndef SC_SCORE_SUBJECT_H
#define SC_SCORE_SUBJECT_H

#include "query/query.h"
#include "score/judge.h"

struct sc_subject {
  const sc_query* query;
  const sc_target* target;
  const sc_pose* pose;
};

/* Kept above 0, which means that a pose was not judged at all. */
static inline float sc_score_of(float odds) { return sc_logistic(sc_max(odds, -30)); }

#endif
