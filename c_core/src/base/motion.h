/* The caller's rigid motions: row-major 4 x 4 matrices of doubles. */
#ifndef SC_BASE_MOTION_H
#define SC_BASE_MOTION_H

#include "base/context.h"
#include "base/vec.h"

typedef struct sc_motion {
  double m[16];
} sc_motion;

/* Whether the upper three rows are a rotation, to about two digits, and a finite shift. */
bool sc_is_rigid(const double matrix[16]);
/* Reads an option. Zeros are no motion, and what is not rigid fails the call. */
bool sc_read_motion(spincue_context* context, const double matrix[16], const char* name,
                    sc_motion* motion);

/* A true inverse, which also undoes a rotation that was typed with few digits. */
sc_motion sc_motion_inverse(const sc_motion* motion);
/* These replace their last argument with the motion times it. */
void sc_move_pose(const sc_motion* motion, double pose[16]);
void sc_move_point(const sc_motion* motion, double point[3]);
void sc_move_direction(const sc_motion* motion, double direction[3]);

static inline sc_m3 sc_rotation_of(const double m[16]) {
  return (sc_m3){{(float)m[0], (float)m[1], (float)m[2]},
                 {(float)m[4], (float)m[5], (float)m[6]},
                 {(float)m[8], (float)m[9], (float)m[10]}};
}

#endif
