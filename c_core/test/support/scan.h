/* A ray-casting depth camera at the origin, which looks along +z at a table. */
#ifndef TEST_SUPPORT_SCAN_H
#define TEST_SUPPORT_SCAN_H

#include "support/shapes.h"

typedef struct body {
  const mesh* shape;
  pose scene_from_model;
} body;

typedef struct scan {
  vec3* points;     /* NaN where no ray hit */
  uint32_t* labels; /* 1 + the index of the body that was hit, or 0 for the table */
  size_t count;
  size_t width; /* 0 once unorganized */
  vec3 viewpoint;
} scan;

/* The shape turned about a tilted axis, and lowered onto the table at (x, y). The camera sees x
 * to about 220 either side, and y from -180 to 220. */
body on_table(const mesh* shape, double x, double y, double tilt_degrees, double turn_degrees);
/* A turn about the table's normal through its middle. */
pose table_turn(double degrees);
/* The bodies and the table, with Gaussian depth noise of the given deviation. A width of 240 puts
 * the points about 2 apart. */
scan scan_table(const body* bodies, size_t body_count, size_t width, double noise);
scan copy_scan(const scan* original);
void move_scan(scan* scene, pose motion);
/* Shuffles the points, and their labels with them. */
void shuffle_scan(scan* scene);
void free_scan(scan* scene);

spincue_cloud view_of(const scan* scene);

#endif
