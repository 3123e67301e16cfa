#include "detail/deviation.h"

#include "verify/ground.h"

/* In sizes: a dent or a burr up to this deep is still the part's. */
constexpr float REACH = 0.04F;
/* A point further than this from the surface, and not over it, is beside the part. */
constexpr float BESIDE = 0.006F;
enum { GRAIN = 4096 };

typedef struct deviation_job {
  const sc_query* query;
  const sc_hypothesis* hypotheses;
  size_t count;
  const sc_mesh_tree* trees; /* per target */
  const sc_ground* grounds;  /* per hypothesis */
  sc_source source;
  float* deviations;
} deviation_job;

/* The nearest coarse point that faces `side`, if any is near. */
static uint32_t coarse_point(const spincue_model* model, sc_v3 point, const sc_v3* side) {
  const sc_nearest* nearest = &model->nearest;
  const sc_v3 at = v3_scale(v3_sub(point, nearest->corner), 1 / SC_NEAREST_CELL);
  const float place[3] = {at.x, at.y, at.z};
  size_t cell = 0;
  for (int axis = 2; axis >= 0; --axis) {
    if (!(place[axis] >= 0 && place[axis] < (float)nearest->size[axis])) return SC_NO_POINT;
    cell = cell * (size_t)nearest->size[axis] + (size_t)place[axis];
  }
  const uint32_t front = nearest->cells[cell] & 0xFFFF;
  const uint32_t back = nearest->cells[cell] >> 16;
  const bool turn = side && front != SC_NO_POINT && back != SC_NO_POINT &&
                    v3_dot(sc_get(model->surface.points.normal, front), *side) < 0;
  return turn ? back : front;
}

/* In sizes. `side` is towards the sensor, or null. The coarse surface knows which side is out, and
 * the mesh knows how far. */
static float deviation_at(const spincue_model* model, const sc_mesh_tree* tree, sc_v3 point,
                          const sc_v3* side) {
  const uint32_t coarse = coarse_point(model, point, side);
  if (coarse == SC_NO_POINT) return NAN;
  const sc_v3 out = sc_get(model->surface.points.normal, coarse);
  const sc_v3 offset = v3_sub(point, sc_get(model->surface.points.at, coarse));
  if (v3_length(offset) > 2 * REACH) return NAN;
  if (model->mesh.triangle_count == 0) {
    const float height = v3_dot(offset, out);
    const bool over =
        v3_dot(offset, offset) - height * height < sc_square(2 * model->surface.spacing);
    return over && fabsf(height) < REACH ? height : NAN;
  }
  const sc_closest closest = sc_mesh_closest(tree, point, REACH);
  if (!closest.found) return NAN;
  const bool same_face = fabsf(v3_dot(closest.normal, out)) > 0.5F;
  const sc_v3 normal = v3_facing(closest.normal, same_face || !side ? out : *side);
  const float height = v3_dot(v3_sub(point, closest.at), normal);
  const bool over =
      fabsf(height) > 0.99F * closest.distance && (!side || v3_dot(normal, *side) > 0);
  return over || closest.distance < BESIDE ? copysignf(closest.distance, height) : NAN;
}

static bool on_ground(const sc_ground* ground, sc_v3 point) {
  return ground->found &&
         fabsf(v3_dot(v3_sub(point, ground->point), ground->up)) < BESIDE + 3 * ground->waviness;
}

static void measure_points(void* data, size_t begin, size_t end, int) {
  const deviation_job* job = data;
  const sc_scene* scene = &job->query->scene;
  float store[3][GRAIN + SC_MAX_LANES];
  const sc_vectors points = {store[0], store[1], store[2]};
  SC_PICK(job->query->context->isa, sc_source_read)(&job->source, begin, end, points);
  for (size_t i = begin; i < end; ++i) job->deviations[i] = NAN;
  for (const sc_hypothesis* found = job->hypotheses; found < job->hypotheses + job->count;
       ++found) {
    const spincue_model* model = job->query->targets[found->target].model;
    const sc_pose* pose = &found->scene_from_model;
    const sc_pose back = sc_pose_inverse(pose);
    const float reach2 = sc_square((model->nearest.radius + REACH) * pose->scale);
    for (size_t i = begin; i < end && found->score > 0; ++i) {
      const sc_v3 point = sc_get(points, i - begin);
      if (!(v3_distance2(point, pose->shift) < reach2)) continue;
      const bool sighted = scene->pixels.width > 0;
      const sc_v3 side =
          sighted ? m3_apply(back.rotation, sc_camera_towards(&scene->pixels.camera, point))
                  : point;
      const sc_v3 local = sc_pose_apply(&back, point);
      const float height =
          deviation_at(model, &job->trees[found->target], local, sighted ? &side : nullptr);
      if (height > BESIDE && on_ground(&job->grounds[found - job->hypotheses], local)) continue;
      const float deviation = height * (float)model->frame.unit;
      if (!isnan(deviation) && !(fabsf(job->deviations[i]) < fabsf(deviation)))
        job->deviations[i] = deviation;
    }
  }
}

bool sc_measure_deviations(const sc_query* query, const sc_hypothesis* hypotheses, size_t count,
                           const spincue_cloud* cloud, float* deviations) {
  spincue_context* context = query->context;
  sc_mesh_tree* trees = SC_ZEROS(&context->scratch, sc_mesh_tree, query->count);
  sc_ground* grounds = SC_ZEROS(&context->scratch, sc_ground, count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < count; ++i) {
    const size_t target = hypotheses[i].target;
    const sc_pose* pose = &hypotheses[i].scene_from_model;
    if (hypotheses[i].score == 0) continue;
    grounds[i] = sc_find_ground(context->isa, &query->targets[target], pose,
                                query->scene.has_viewpoint ? query->scene.viewpoint : pose->shift);
    if (!trees[target].mesh &&
        !sc_mesh_tree_build(context, &query->targets[target].model->mesh, &trees[target]))
      return false;
  }
  deviation_job job = {
      query,   hypotheses,
      count,   trees,
      grounds, .source = {cloud->count, cloud, query->scene.frame, .zero_is_missing = true}};
  job.deviations = deviations;
  return sc_parallel(context, cloud->count, GRAIN, measure_points, &job);
}
