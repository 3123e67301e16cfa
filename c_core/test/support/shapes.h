/* Analytic shapes as meshes, in millimetres, wound outwards. */
#ifndef TEST_SUPPORT_SHAPES_H
#define TEST_SUPPORT_SHAPES_H

#include <spincue/spincue.h>

#include "support/pose.h"

typedef struct mesh {
  vec3* vertices;
  size_t vertex_count;
  uint32_t* triangles;
  size_t triangle_count;
} mesh;

/* Zeroed memory, or the end of the program. */
void* allocate(size_t count, size_t size);

/* An ellipsoid with three bumps and a dent: smooth, about 130 across, with no symmetry. */
mesh make_lump();
/* Three overlapping boxes, about 140 across, with hidden inner faces and no symmetry. */
mesh make_steps();
mesh make_sphere(double radius);
/* Twelve triangles about the origin. */
mesh make_box(vec3 size);
/* These two have the z axis as theirs. */
mesh make_cylinder(double radius, double height);
mesh make_ring(double radius, double tube_radius);

/* Adds a moved copy of `part` to `whole`, which may be zeroed. */
void append_mesh(mesh* whole, const mesh* part, pose motion);
void free_mesh(mesh* shape);
double mesh_diameter(const mesh* shape);
/* The largest distance between a vertex under one pose and under the other. */
double pose_error(const mesh* shape, pose first, pose second);

spincue_cloud cloud_of(const vec3* points, size_t count);

#endif
