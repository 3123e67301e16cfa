/* Points of like normal vote for the shift between two views, once the rotation is given. */
#ifndef SC_TEACH_SHIFTS_H
#define SC_TEACH_SHIFTS_H

#include "base/dispatch.h"
#include "base/vec.h"

enum { SC_SHIFTS = 3, SC_VOTED_FOR = 320 /* the leading points of `a` */ };

/* The shifts with the most voters that take `b`, turned, onto `a`. Lengths are in sizes. */
SC_DECLARE_KERNEL(void, sc_vote_for_shifts,
                  (const sc_points* a, const sc_points* b, sc_m3 rotation,
                   sc_v3 shifts[SC_SHIFTS]));

#endif
