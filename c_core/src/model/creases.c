/* Creases are found on the surface points, so that meshes, clouds and small fillets are all alike:
 * a crease is where the tangent planes of two close points meet at a sharp angle. */
#include "model/creases.h"

#include "spatial/bins.h"

/* In spacings of the surface. */
constexpr float NEIGHBOUR_REACH = 2;
/* The cosines between which two faces make a crease; beyond, they are the two sides of a sheet. */
constexpr float BLUNTEST = 0.55F;
constexpr float SHARPEST = -0.8F;
/* In spacings: at the border of a sheet, a point's neighbours lie this far to one side. */
constexpr float LOPSIDED = 0.5F;
/* Close creases whose outward directions agree to this cosine are one. */
constexpr float SAME_CREASE = 0.8F;
/* A scan shows the end of the face that is more squarely seen, give or take this much cosine. */
constexpr float EITHER_FACE = 0.35F;
/* In sizes: less crease than this is a figurine's ears, and not worth the scan's edges. */
constexpr float LEAST_LENGTH = 0.45F;
/* In sizes: as far as an edge is from its crease after a vote. */
constexpr float CREASE_REACH = 0.1F;

typedef struct crease {
  bool found;
  sc_v3 at, faces[2];
  uint64_t views[2];
} crease;

typedef struct crease_job {
  const sc_surface* surface;
  sc_bins bins;
  crease* creases; /* per surface point */
} crease_job;

/* What lies around a surface point. */
typedef struct neighbourhood {
  uint32_t sharpest, behind; /* SC_NONE if there is none */
  float least_cosine;
  sc_v3 offsets; /* summed over the points on its own face */
  float count;
} neighbourhood;

static void add_neighbour(const sc_surface* surface, size_t own, uint32_t other,
                          neighbourhood* around) {
  const sc_points* points = &surface->points;
  const sc_v3 offset = v3_sub(sc_get(points->at, other), sc_get(points->at, own));
  const float distance = v3_length(offset) / surface->spacing;
  if (distance > NEIGHBOUR_REACH) return;
  const sc_v3 normals[2] = {sc_get(points->normal, own), sc_get(points->normal, other)};
  const float cosine = v3_dot(normals[0], normals[1]);
  if (cosine < SHARPEST) {
    around->behind = other;
  } else if (cosine > BLUNTEST) {
    around->offsets = v3_add(around->offsets, offset);
    ++around->count;
  } else if (v3_dot(offset, normals[0]) < 0 && v3_dot(offset, normals[1]) > 0) {
    /* Among equal angles, the nearest. */
    const float rank = cosine + 0.1F * distance;
    around->sharpest = rank < around->least_cosine ? other : around->sharpest;
    around->least_cosine = sc_min(rank, around->least_cosine);
  }
}

static crease crease_beside(const crease_job* job, size_t own) {
  const sc_surface* surface = job->surface;
  const sc_v3 at = sc_get(surface->points.at, own);
  const sc_v3 normal = sc_get(surface->points.normal, own);
  neighbourhood around = {SC_NONE, SC_NONE, .least_cosine = INFINITY};
  sc_row_walk walk = sc_grid_rows(&job->bins.grid, at, NEIGHBOUR_REACH * surface->spacing);
  for (sc_range row; sc_next_row(&walk, &row);) {
    for (size_t k = job->bins.grid.start[row.begin]; k < job->bins.grid.start[row.end]; ++k)
      add_neighbour(surface, own, job->bins.items[k], &around);
  }
  if (around.sharpest != SC_NONE) {
    const sc_v3 other = sc_get(surface->points.normal, around.sharpest);
    const sc_v3 across = v3_along(other, normal, -v3_dot(other, normal));
    const float gap = v3_dot(v3_sub(sc_get(surface->points.at, around.sharpest), at), other);
    return (crease){true,
                    v3_along(at, across, gap / v3_dot(across, across)),
                    {normal, other},
                    {surface->views[own], surface->views[around.sharpest]}};
  }
  /* A sheet that is too thin to have points on its narrow face. */
  const sc_v3 inwards = v3_along(around.offsets, normal, -v3_dot(around.offsets, normal));
  if (around.behind == SC_NONE ||
      !(v3_length(inwards) > LOPSIDED * surface->spacing * around.count))
    return (crease){};
  const sc_v3 out = v3_scale(v3_unit(inwards), -1);
  return (crease){
      true, v3_along(at, out, 0.4F * surface->spacing), {normal, out}, {surface->views[own], 0}};
}

static void find_creases(void* data, size_t begin, size_t end, int) {
  const crease_job* job = data;
  for (size_t i = begin; i < end; ++i) job->creases[i] = crease_beside(job, i);
}

static sc_v3 outward_of(const crease* found) {
  return v3_unit(v3_add(found->faces[0], found->faces[1]));
}

/* Moves an even spread of the creases to the front, and returns how many. */
static size_t thin_out(crease* creases, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count && kept < SC_MOST_CREASES; ++i) {
    bool wanted = creases[i].found;
    /* Points that are taken at random end up a third further apart than their least distance. */
    for (size_t k = 0; k < kept && wanted; ++k) {
      wanted = v3_distance2(creases[i].at, creases[k].at) > sc_square(0.7F * SC_CREASE_SPACING) ||
               v3_dot(outward_of(&creases[i]), outward_of(&creases[k])) < SAME_CREASE;
    }
    if (wanted) creases[kept++] = creases[i];
  }
  return kept;
}

static void set_crease(const sc_creases* creases, size_t index, const crease* found,
                       const sc_v3* directions) {
  sc_set(creases->points.at, index, found->at);
  sc_set(creases->points.normal, index, v3_unit(v3_cross(found->faces[0], found->faces[1])));
  sc_set(creases->outward, index, outward_of(found));
  for (int face = 0; face < 2; ++face) {
    uint64_t ending = 0;
    for (int view = 0; view < SC_VIEWS; ++view) {
      const float lead = v3_dot(v3_sub(found->faces[face], found->faces[!face]), directions[view]);
      ending |= (uint64_t)(lead > -EITHER_FACE) << view;
    }
    creases->views[face][index] = found->views[face] & ending;
  }
}

static void offer_crease(const sc_nearest* nearest, const sc_creases* creases, size_t index,
                         float* best) {
  const sc_v3 at =
      v3_scale(v3_sub(sc_get(creases->points.at, index), nearest->corner), 1 / SC_NEAREST_CELL);
  const float middle[3] = {at.x - 0.5F, at.y - 0.5F, at.z - 0.5F};
  const float reach = CREASE_REACH / SC_NEAREST_CELL;
  int low[3], high[3];
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = (int)sc_max(middle[axis] - reach + 1, 0);
    high[axis] = (int)sc_min(middle[axis] + reach, (float)(nearest->size[axis] - 1));
  }
  for (int z = low[2]; z <= high[2]; ++z) {
    for (int y = low[1]; y <= high[1]; ++y) {
      const size_t row =
          ((size_t)z * (size_t)nearest->size[1] + (size_t)y) * (size_t)nearest->size[0];
      const float off2 = sc_square((float)z - middle[2]) + sc_square((float)y - middle[1]);
      for (int x = low[0]; x <= high[0]; ++x) {
        const float distance2 = off2 + sc_square((float)x - middle[0]);
        if (distance2 >= best[row + x]) continue;
        best[row + x] = distance2;
        creases->nearest[row + x] = (uint16_t)index;
      }
    }
  }
}

static uint32_t pack_coordinate(float value) {
  return (uint32_t)sc_clamp(value / SC_CREASE_STEP + 32768.5F, 0, 65535);
}

void sc_creases_pack(sc_arena* arena, sc_creases* creases) {
  creases->rows = sc_arena_take(arena, creases->points.count, sizeof *creases->rows);
  for (size_t i = 0; i < creases->points.count && creases->rows; ++i) {
    const sc_v3 at = sc_get(creases->points.at, i);
    const uint32_t row[4] = {pack_coordinate(at.x) | pack_coordinate(at.y) << 16,
                             pack_coordinate(at.z), sc_pack_unit(sc_get(creases->points.normal, i)),
                             sc_pack_unit(sc_get(creases->outward, i))};
    memcpy(creases->rows[i], row, sizeof row);
  }
}

bool sc_creases_build(spincue_context* context, sc_arena* arena, const sc_surface* surface,
                      const sc_nearest* nearest, sc_creases* creases) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  const sc_source source = {surface->points.count, .local = surface->points.at};
  crease_job job = {surface, .creases = SC_NEW(scratch, crease, source.count)};
  if (!sc_bin(context, scratch, scratch, &source, NEIGHBOUR_REACH * surface->spacing,
              SC_BIN_INDICES, &job.bins) ||
      !sc_parallel(context, source.count, 512, find_creases, &job)) {
    return false;
  }
  size_t count = thin_out(job.creases, source.count);
  if ((float)count * SC_CREASE_SPACING < LEAST_LENGTH) count = 0;
  const size_t cells = count ? sc_nearest_cell_count(nearest) : 0;
  creases->points = sc_new_points(arena, count);
  creases->outward = sc_new_vectors(arena, count);
  for (int face = 0; face < 2; ++face) creases->views[face] = SC_NEW(arena, uint64_t, count);
  creases->nearest = SC_NEW(arena, uint16_t, cells);
  float* best = SC_NEW(scratch, float, cells);
  if (!sc_arena_ok(context, arena)) return false;
  for (size_t i = 0; i < cells; ++i) {
    creases->nearest[i] = SC_NO_POINT;
    best[i] = INFINITY;
  }
  sc_v3 directions[SC_VIEWS];
  for (int view = 0; view < SC_VIEWS; ++view) directions[view] = sc_view_direction(view);
  for (size_t i = 0; i < count; ++i) {
    set_crease(creases, i, &job.creases[i], directions);
    offer_crease(nearest, creases, i, best);
  }
  sc_creases_pack(arena, creases);
  sc_arena_release(scratch, mark);
  return sc_arena_ok(context, arena);
}
