/* The score of a find in the light of the scan's other finds, its peers. Where ten cups are sure,
 * an eleventh is likely, and those ten show how well a cup fits under this sensor. */
#ifndef SC_SCORE_PEERS_H
#define SC_SCORE_PEERS_H

#include "refine/hypothesis.h"

/* Peers seldom lift a lower score than this to where it would be reported. */
constexpr float SC_LEAST_HOPEFUL_SCORE = 0.02F;

/* Replaces the scores of the accepted hypotheses, which share no part of the scan. The others
 * gain no more than those did, so that none comes to outbid the one that it lost to. */
bool sc_score_among_peers(const sc_query* query, sc_hypothesis* hypotheses, const uint8_t* accepted,
                          size_t count);

#endif
