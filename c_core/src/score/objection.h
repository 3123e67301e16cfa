/* What speaks most against a pose. */
#ifndef SC_SCORE_OBJECTION_H
#define SC_SCORE_OBJECTION_H

#include "score/score.h"

/* The fault whose mending would raise the score most. */
spincue_objection sc_chief_objection(const sc_query* query, const sc_target* target,
                                     const sc_evidence* evidence);

#endif
