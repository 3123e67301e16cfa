/* Brings scans of one part into one frame. */
#ifndef SC_TEACH_JOIN_H
#define SC_TEACH_JOIN_H

#include "teach/lesson.h"

/* Sets each lesson's `joined` and `model_from_lesson`. At least one is joined, and the model's
 * frame is that of the first of those. */
bool sc_join_lessons(spincue_context* context, sc_lesson* lessons, size_t count);

#endif
