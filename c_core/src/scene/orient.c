#include "scene/orient.h"

enum { SPREAD = 128, NEIGHBOURS = 64 };

typedef struct orient_job {
  sc_v3 viewpoint;
  const sc_tiles* tiles;
  float radius;
  spincue_isa isa;
} orient_job;

static void face_viewpoint(void* data, size_t begin, size_t end, int) {
  const orient_job* job = data;
  const sc_points points = job->tiles->points;
  for (size_t i = begin; i < end; ++i) {
    const sc_v3 normal = sc_get(points.normal, i);
    const float side = v3_dot(normal, v3_sub(job->viewpoint, sc_get(points.at, i)));
    sc_tiles_set_normal(job->tiles, i, v3_scale(normal, copysignf(1, side)));
  }
}

bool sc_orient_towards(spincue_context* context, const sc_tiles* tiles, sc_v3 viewpoint) {
  orient_job job = {.tiles = tiles, .viewpoint = viewpoint};
  return sc_parallel(context, tiles->points.count, 2048, face_viewpoint, &job);
}

float sc_share_facing(const sc_points* points, sc_v3 viewpoint) {
  const size_t count = sc_fewer(4 * SPREAD, points->count);
  size_t facing = 0;
  for (size_t k = 0; k < count; ++k) {
    const size_t i = points->count * k / count;
    facing += v3_dot(sc_get(points->normal, i), v3_sub(viewpoint, sc_get(points->at, i))) >= 0;
  }
  return (float)facing / sc_max((float)count, 1);
}

/* From the middle of a point's neighbours to the point. */
static sc_v3 bulge(const orient_job* job, size_t index) {
  const sc_vectors at = job->tiles->points.at;
  const sc_v3 point = sc_get(at, index);
  sc_near near;
  SC_PICK(job->isa, sc_tiles_near)(job->tiles, (sc_ball){point, job->radius}, nullptr, 0, &near);
  sc_v3 sum = {0, 0, 0};
  for (size_t k = 0; k < near.count; k += near.count / NEIGHBOURS + 1) {
    sum = v3_add(sum, v3_sub(point, sc_get(at, near.index[k])));
  }
  return sum;
}

float sc_share_outwards(const spincue_context* context, const sc_tiles* tiles, float radius) {
  const orient_job job = {.tiles = tiles, .radius = radius, .isa = context->isa};
  const size_t count = sc_fewer(SPREAD, tiles->points.count);
  size_t outwards = 0;
  for (size_t k = 0; k < count; ++k) {
    const size_t i = tiles->points.count * k / count;
    outwards += v3_dot(sc_get(tiles->points.normal, i), bulge(&job, i)) >= 0;
  }
  return count ? (float)outwards / (float)count : 1;
}

static void face_outwards(void* data, size_t begin, size_t end, int) {
  const orient_job* job = data;
  const sc_vectors normal = job->tiles->points.normal;
  for (size_t i = begin; i < end; ++i)
    sc_tiles_set_normal(job->tiles, i, v3_facing(sc_get(normal, i), bulge(job, i)));
}

bool sc_orient_outwards(spincue_context* context, const sc_tiles* tiles, float radius) {
  orient_job job = {.tiles = tiles, .radius = radius, .isa = context->isa};
  return sc_parallel(context, tiles->points.count, 256, face_outwards, &job);
}
