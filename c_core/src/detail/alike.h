/* Other models of the call that could be mistaken for one, and where they would then lie. */
#ifndef SC_DETAIL_ALIKE_H
#define SC_DETAIL_ALIKE_H

#include "detail/verdict.h"
#include "query/query.h"

enum { SC_MOST_ALIKE = 12 };

typedef struct sc_alikes {
  bool listed;
  bool compared, twin_differs; /* the last result of sc_models_differ, and for which target */
  size_t last_twin;
  size_t count;
  struct {
    size_t target;
    sc_pose model_from_other;
  } items[SC_MOST_ALIKE];
} sc_alikes;

void sc_list_alikes(const sc_query* query, size_t target, sc_alikes* alikes);

/* Above 0 if the pixels in which two fitted models differ are for the first, under 0 if they are
 * for the second, and 0 if those are hidden. */
int sc_compare_models(spincue_isa isa, const sc_verdict* first, const sc_verdict* second);

/* Whether two models differ anywhere by more than `gap`, in the first one's size. Not for use
 * inside a parallel loop. */
bool sc_models_differ(spincue_context* context, const spincue_model* first,
                      const spincue_model* second, const sc_pose* first_from_second, float gap);

#endif
