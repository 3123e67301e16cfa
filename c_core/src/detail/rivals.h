/* A fitted pose against its self-similar ones, by the places where they differ and no others. */
#ifndef SC_DETAIL_RIVALS_H
#define SC_DETAIL_RIVALS_H

#include "detail/sighting.h"

/* What it takes to tell two poses apart: more than one place seen square on. */
constexpr float SC_DECIDING_VOTES = 1.2F;

enum { SC_MOST_RIVALS = 4 };

typedef struct sc_rival {
  const sc_pose* model_from_other;
  float lead;
  bool preferred; /* else it is only worth a try if the pose is wrong anyway */
  /* The scan shows what the rival alone has, and nothing that the pose alone has. The pose may then
   * be free of misfit only because it hides its wrong parts, as under the table. */
  bool fuller;
} sc_rival;

typedef struct sc_rivals {
  size_t count;
  sc_rival best[SC_MOST_RIVALS]; /* of those that are not ruled out, the likeliest first */
  int undecided, obscured;       /* see verdict.h */
} sc_rivals;

sc_rivals sc_compare_self_similar(spincue_isa isa, const sc_sighting* sighting,
                                  const sc_outline* outline);

#endif
