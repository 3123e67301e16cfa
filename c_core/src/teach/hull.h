/* Joins a lesson that shares no surface with the others, as when a flat part is turned over. */
#ifndef SC_TEACH_HULL_H
#define SC_TEACH_HULL_H

#include "teach/lesson.h"

/* Sets the `model_from_lesson` of one of the lessons to where it and the joined ones contradict
 * each other least. `held` tells whether they then agree, and would not if it were shifted. */
bool sc_fit_into_hull(spincue_context* context, const sc_lesson* lessons, size_t count,
                      sc_lesson* lesson, bool* held);

#endif
