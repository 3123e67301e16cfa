/* The last pass: exact poses from the scan's own pixels, and the details that tell a part from its
 * near-symmetric poses and from similar parts. */
#ifndef SC_DETAIL_EXAMINE_H
#define SC_DETAIL_EXAMINE_H

#include "detail/alike.h"
#include "refine/hypothesis.h"

typedef struct sc_examiner {
  const sc_query* query;
  bool may_change_model;
  sc_alikes* alikes; /* per target */
} sc_examiner;

bool sc_examiner_begin(const sc_query* query, bool may_change_model, sc_examiner* examiner);

/* Refines and judges each assessed hypothesis that is wanted and not yet examined. `wanted` may be
 * null for all. The pose, the score and `visible` change, and the target may. The sensor's error is
 * judged from all that are examined, so their scores may change too. */
bool sc_examine(const sc_examiner* examiner, sc_hypothesis* hypotheses, size_t count,
                const uint8_t* wanted);

/* Lowers the scores of poses that are one of several. Call it once, after any selection: a guess
 * must keep its place, or a rival would be taken for sure. */
void sc_discount_guesses(sc_hypothesis* hypotheses, size_t count);

/* For an examined hypothesis in a scan with pixels. */
sc_sighting sc_sighting_of(const sc_query* query, const sc_hypothesis* hypothesis);

#endif
