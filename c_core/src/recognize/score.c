#include "recognize/score.h"

float sc_score(const sc_evidence* e) {
  const sc_coverage* c = &e->coverage;
  const float found = sc_min(e->matched / sc_max(c->area, 1e-3F), 1);
  return sc_logistic(-7 + 4 * c->fitting + 4 * found + 6 * e->closeness - 25 * c->pierced - 8 * c->buried - 12 * e->border.runs_on);
}
