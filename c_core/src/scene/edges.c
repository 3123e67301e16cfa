#include "scene/edges.h"

#include <string.h>

#include "scene/image.h"

/* In pixel widths per pixel: a contour that climbs faster has jumped to another surface. */
constexpr float STEEPEST_CONTOUR = 2.5F;
enum { SHORTEST_CONTOUR = 7 };

/* One side of one pixel. */
typedef struct sc_crack {
  int x, y, side;
} crack;

static const int OUTWARDS[SC_SIDES][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

typedef struct tracer {
  const sc_pixels* pixels;
  uint8_t* sides; /* of the cracks that no contour has taken yet */
} tracer;

static size_t pixel_of(const tracer* trace, crack at) {
  return (size_t)at.y * (size_t)trace->pixels->width + (size_t)at.x;
}

/* Takes the crack that carries a contour on, in the direction `turn` quarter turns from its side.
 */
static bool take_next(const tracer* trace, int turn, crack* at) {
  /* Pixels ahead, pixels outwards and the turn of the side: the touching cracks first, then those
   * beyond a pixel that noise has moved or lost. */
  static const int MOVES[][3] = {{0, 0, 1},  {1, 0, 0},  {1, 1, -1}, {1, 1, 0}, {1, -1, 0},
                                 {1, 0, 1},  {0, -1, 1}, {2, 0, 0},  {2, 1, 0}, {2, -1, 0},
                                 {1, -1, 1}, {1, 2, -1}, {2, 2, 0},  {2, -2, 0}};
  const sc_pixels* pixels = trace->pixels;
  const int* out = OUTWARDS[at->side];
  const int* ahead = OUTWARDS[(at->side + turn) & 3];
  const float depth = pixels->depth[pixel_of(trace, *at)];
  for (size_t k = 0; k < sizeof MOVES / sizeof *MOVES; ++k) {
    const int* move = MOVES[k];
    const crack next = {at->x + move[0] * ahead[0] + move[1] * out[0],
                        at->y + move[0] * ahead[1] + move[1] * out[1],
                        (at->side + move[2] * turn) & 3};
    if (next.x < 0 || next.y < 0 || next.x >= pixels->width || next.y >= pixels->height) continue;
    const size_t pixel = pixel_of(trace, next);
    if (!(trace->sides[pixel] >> next.side & 1)) continue;
    const float most =
        STEEPEST_CONTOUR * (float)(1 + move[0]) * sc_camera_footprint(&pixels->camera, depth) +
        3 * sc_pixels_noise(pixels, depth);
    if (!(fabsf(pixels->depth[pixel] - depth) < most)) continue;
    trace->sides[pixel] &= (uint8_t)~(1 << next.side);
    *at = next;
    return true;
  }
  return false;
}

static size_t follow(const tracer* trace, crack from, int turn, crack* to) {
  size_t count = 0;
  while (take_next(trace, turn, &from)) to[count++] = from;
  return count;
}

static sc_v3 point_at(const sc_camera* camera, float u, float v, float depth) {
  const sc_ray ray = sc_camera_ray(camera, u, v);
  return v3_along(ray.origin, ray.direction, depth);
}

/* The quarter turn from a crack's side to the direction in which contours run. */
static int forward_turn(const sc_pixels* pixels) {
  const sc_camera* camera = &pixels->camera;
  const float u = (float)pixels->width / 2;
  const float v = (float)pixels->height / 2;
  const sc_v3 middle = point_at(camera, u, v, pixels->usual_depth);
  const sc_v3 right = v3_sub(point_at(camera, u + 1, v, pixels->usual_depth), middle);
  const sc_v3 down = v3_sub(point_at(camera, u, v + 1, pixels->usual_depth), middle);
  return v3_dot(v3_cross(down, sc_camera_towards(camera, middle)), right) > 0 ? 1 : -1;
}

/* Each point is a mean of three cracks, which takes the stairs out of a slanting edge. */
static void place_contour(const tracer* trace, const crack* cracks, size_t count, sc_v3* to) {
  for (size_t i = 0; i < count; ++i) {
    const int* out = OUTWARDS[cracks[i].side];
    to[i] = point_at(&trace->pixels->camera, (float)cracks[i].x + 0.5F * (float)out[0],
                     (float)cracks[i].y + 0.5F * (float)out[1],
                     trace->pixels->depth[pixel_of(trace, cracks[i])]);
  }
  sc_v3 before = to[0];
  for (size_t i = 1; i + 1 < count; ++i) {
    const sc_v3 own = to[i];
    to[i] = v3_scale(v3_add(v3_add(before, own), to[i + 1]), 1.0F / 3);
    before = own;
  }
}

static void add_contour(const tracer* trace, crack seed, int turn, crack* cracks,
                        sc_contours* contours) {
  size_t count = follow(trace, seed, -turn, cracks);
  for (size_t i = 0; i < count / 2; ++i) {
    const crack swapped = cracks[i];
    cracks[i] = cracks[count - 1 - i];
    cracks[count - 1 - i] = swapped;
  }
  cracks[count++] = seed;
  count += follow(trace, seed, turn, cracks + count);
  if (count < SHORTEST_CONTOUR) return;
  const uint32_t first = contours->start[contours->count++];
  place_contour(trace, cracks, count, contours->at + first);
  contours->start[contours->count] = first + (uint32_t)count;
}

sc_edges* sc_find_edges(spincue_context* context, sc_arena* arena, const sc_pixels* pixels) {
  const size_t count = sc_pixel_count(pixels);
  sc_edges* edges = SC_NEW(arena, sc_edges, 1);
  sc_edge_job job = {pixels, sc_new_depths(arena, pixels),
                     SC_NEW(&context->scratch, uint8_t, count), 0};
  if (!sc_arena_ok(context, arena) ||
      !sc_parallel(context, count, SC_PIXEL_GRAIN, SC_PICK(context->isa, sc_smooth_depths), &job))
    return nullptr;
  *edges = (sc_edges){*pixels, .sides = job.sides};
  edges->smooth.depth = job.smooth;
  job.pixels = &edges->smooth;
  if (!sc_parallel(context, count, SC_PIXEL_GRAIN, SC_PICK(context->isa, sc_mark_edges), &job))
    return nullptr;
  memset(job.sides + count, 0, sizeof(uint64_t));
  edges->contours.start = SC_ZEROS(arena, uint32_t, job.side_count / SHORTEST_CONTOUR + 1);
  edges->contours.at = SC_NEW(arena, sc_v3, job.side_count);
  edges->cracks = SC_NEW(&context->scratch, crack, job.side_count);
  return sc_arena_ok(context, arena) ? edges : nullptr;
}

void sc_trace_contours(sc_edges* edges) {
  const sc_pixels* smooth = &edges->smooth;
  const size_t count = sc_pixel_count(smooth);
  const tracer trace = {smooth, edges->sides};
  const int turn = forward_turn(smooth);
  for (size_t i = 0; i < count;) {
    uint64_t ahead = 0;
    memcpy(&ahead, trace.sides + i, sizeof ahead);
    if (!ahead) {
      i += sizeof ahead;
      continue;
    }
    const int bit = __builtin_ctzll(ahead);
    i += (size_t)bit / 8;
    trace.sides[i] &= (uint8_t)~(1 << bit % 8);
    const crack seed = {(int)(i % (size_t)smooth->width), (int)(i / (size_t)smooth->width),
                        bit % 8};
    add_contour(&trace, seed, turn, edges->cracks, &edges->contours);
  }
  edges->sides = nullptr;
  edges->cracks = nullptr;
}

/* Stops every half spacing. Every other stop is a sample, and those around it give its tangent. */
static void sample_contour(const sc_v3* at, size_t count, float spacing, uint32_t* stops,
                           sc_points* samples) {
  size_t stop_count = 1;
  stops[0] = 0;
  for (uint32_t i = 1; i < count; ++i) {
    stops[stop_count] = i;
    stop_count += v3_distance2(at[i], at[stops[stop_count - 1]]) > sc_square(spacing / 2);
  }
  for (size_t k = 1; k + 1 < stop_count && stop_count > 3; k += 2) {
    const sc_v3 chord =
        v3_sub(at[stops[sc_fewer(k + 2, stop_count - 1)]], at[stops[k > 1 ? k - 2 : 0]]);
    sc_set(samples->at, samples->count, at[stops[k]]);
    sc_set(samples->normal, samples->count++, v3_unit(chord));
  }
}

bool sc_sample_contours(spincue_context* context, const sc_contours* contours, float spacing,
                        float tile_size, sc_tiles* edges) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const size_t most = contours->start[contours->count];
  sc_points samples = sc_new_points(&context->scratch, most / 2);
  uint32_t* stops = SC_NEW(&context->scratch, uint32_t, most);
  if (!sc_ok(context)) return false;
  samples.count = 0;
  for (size_t i = 0; i < contours->count; ++i) {
    const uint32_t first = contours->start[i];
    sample_contour(contours->at + first, contours->start[i + 1] - first, spacing, stops, &samples);
  }
  sc_tiles_build(context, &context->keep, &samples, tile_size, edges);
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}
