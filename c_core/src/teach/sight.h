/* What one lesson's scan says of another's points. */
#ifndef SC_TEACH_SIGHT_H
#define SC_TEACH_SIGHT_H

#include "teach/lesson.h"

typedef enum sc_sight {
  SC_UNSEEN,
  SC_CONFIRMED,   /* the scan shows the surface there */
  SC_CONTRADICTED /* the scan sees past it or the table in its place, or it is under the table */
} sc_sight;

/* Writes a sc_sight for each surface point. `sights` has room for a vector more. */
SC_DECLARE_KERNEL(void, sc_sight_points,
                  (const sc_lesson* lesson, const sc_points* points,
                   const sc_pose* lesson_from_points, float tolerance, int32_t* sights));

#endif
