/* Machine parts that differ in one detail, in millimetres. Each has the z axis as its own. */
#ifndef TEST_SUPPORT_MACHINE_PARTS_H
#define TEST_SUPPORT_MACHINE_PARTS_H

#include "support/shapes.h"

double random_between(uint64_t* random, double low, double high);

/* A keyway, if it has one, is cut towards +x, in line with a tooth. */
mesh make_gear(double radius, int teeth, double height, bool keyed);
/* The hexagonal head is above z = 0, and the shank below. */
mesh make_bolt(double radius, double length);
/* A body with a thinner journal at each end. */
mesh make_shaft(double radius, double length, double lower_journal, double upper_journal);

enum { PLATE_COLUMNS = 4, PLATE_ROWS = 2 };
/* Square tiles, row by row, of which those with a bit in `holes` have a round hole. */
mesh make_plate(double tile, double thickness, unsigned holes);

/* Each triangle cut into four, so many times over. */
mesh subdivide(const mesh* shape, int times_over);

#endif
