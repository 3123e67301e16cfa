/* The one door to the fitted weights. apps/fit links a sc_judge of its own in place of judge.c, so
 * it hears every question of a search and gives the answers. */
#ifndef SC_SCORE_JUDGE_H
#define SC_SCORE_JUDGE_H

#include <spincue/spincue.h>

#include "score/features.h"

/* The model and the pose that a question is about. */
typedef struct sc_subject sc_subject;
spincue_instance sc_subject_instance(const sc_subject* subject);

/* The log-odds of a yes. The fit takes a vote to come from the last voter, and a rough pose from
 * the last vote, that the same thread asked about. */
float sc_judge(sc_question question, const float* features, const sc_subject* subject);

/* Sets the SC_SILHOUETTE_FEATURES readings for the next question about a pose. */
void sc_judge_silhouette(spincue_isa isa, const sc_profiles* profiles, float* readings);

#endif
