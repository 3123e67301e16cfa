/* Rounds of voting, refinement and verification. What one round explains, the next leaves out. */
#ifndef SC_SEARCH_SEARCH_H
#define SC_SEARCH_SEARCH_H

#include "search/scope.h"

/* An instance this sure takes its points out of the search. A doubtful one may yet be outdone. */
constexpr float SC_SURE_SCORE = 0.9F;
/* One this sure is not even challenged. */
constexpr float SC_CERTAIN_SCORE = 0.999F;

typedef struct sc_findings {
  size_t count;
  sc_hypothesis* hypotheses; /* every one that scored enough */
  uint8_t* accepted;
  float* best_scores;             /* per target */
  struct sc_shortlist* shortlist; /* null unless the plan asks for one */
  bool stopped_early;
} sc_findings;

/* The hypotheses to report. */
typedef struct sc_finds {
  size_t count;
  sc_hypothesis* hypotheses;
} sc_finds;

typedef struct sc_search_plan {
  float threshold; /* the cue's threshold, in log-odds */
  float min_score;
  const sc_scope* scope;
  const sc_hypothesis* seeds; /* assessed already; they count as found and challenged */
  size_t seed_count;
  size_t enough; /* parts that are free to pick; 0: the search does not stop early */
  bool shortlists;
} sc_search_plan;

bool sc_search(const sc_query* query, const sc_search_plan* plan, sc_findings* findings);

/* Refines and scores poses that come from outside the search. */
bool sc_assess_seeds(const sc_query* query, sc_hypothesis* seeds, size_t count);

#endif
