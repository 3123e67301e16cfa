/* The ways in which two scans of a part may fit together. */
#ifndef SC_TEACH_MATCH_H
#define SC_TEACH_MATCH_H

#include "teach/lesson.h"

enum { SC_MOST_MATCHES = 24 };

typedef struct sc_matches {
  size_t count;
  sc_pose a_from_b[SC_MOST_MATCHES]; /* distinct, the best first */
} sc_matches;

bool sc_match_lessons(spincue_context* context, const sc_lesson* a, const sc_lesson* b,
                      sc_matches* matches);

#endif
