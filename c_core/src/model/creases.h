/* A model's sharp outward edges. Unlike the outline of a curved surface they stay put as the view
 * moves, so the scan's edges can vote for them and be aligned with them. */
#ifndef SC_MODEL_CREASES_H
#define SC_MODEL_CREASES_H

#include "model/nearest.h"

/* In sizes. */
constexpr float SC_CREASE_SPACING = 0.02F;
enum { SC_MOST_CREASES = 2048 };

/* A crease joins two faces. Where a scan sees the first end, its edge runs along the crease's
 * tangent, and where it sees the second end, against it. */
typedef struct sc_creases {
  sc_points
      points; /* with the tangent in the place of a normal; none if they are too few to help */
  sc_vectors outward;  /* midway between the faces' normals */
  uint64_t* views[2];  /* per crease: the training views that see each face end there */
  uint16_t* nearest;   /* per cell of the model's table of nearest points; SC_NO_POINT if far */
  uint32_t (*rows)[4]; /* the same for gathering: x and y, z, tangent and outward, all packed */
} sc_creases;

/* In sizes: a step of a packed coordinate. */
constexpr float SC_CREASE_STEP = 1.0F / 4096;

/* Makes `rows` from the rest. */
void sc_creases_pack(sc_arena* arena, sc_creases* creases);

/* Its arrays come from `arena`. */
bool sc_creases_build(spincue_context* context, sc_arena* arena, const sc_surface* surface,
                      const sc_nearest* nearest, sc_creases* creases);

#endif
