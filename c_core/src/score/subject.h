/* For the code that asks questions of the networks. */
#ifndef SC_SCORE_SUBJECT_H
#define SC_SCORE_SUBJECT_H

#include "model/align.h"
#include "query/query.h"
#include "score/judge.h"
#include "score/misfit.h"

struct sc_subject {
  const sc_query* query;
  const sc_target* target;
  const sc_pose* pose;
};

/* Kept above 0, which means that a pose was not judged at all. */
static inline float sc_score_of(const sc_misfit* misfit, float odds) {
  return sc_max(sc_logistic(sc_max(odds, -30)), misfit->least_score);
}

/* What several networks are told. */

/* In sizes. A camera's follows the depth, and does not depend on what else is in view. */
float sc_noise_at(const sc_query* query, const sc_target* target, sc_v3 at);

float sc_log_area(const sc_target* target);

/* A logarithm; 0 where edges cannot be used. */
float sc_crease_length(const sc_target* target);

/* 0 where all that is matched is one plane. */
static inline float sc_normal_spread(const sc_alignment* alignment) {
  return 1 - v3_dot(alignment->mean_normal, alignment->mean_normal);
}

#endif
