#include "model/dense.h"

#include "base/sort.h"
#include "scene/spacing.h"
#include "spatial/level.h"

/* In diagonals of the model's box. */
constexpr float MESH_SPACING = 1.0F / 270;
constexpr float CLOUD_CELL = 1.0F / 56;
constexpr float STRAY_DISTANCE = 2;
/* A sparse cloud needs cells this many of its spacings wide to give normals. */
constexpr float CELL_SPACINGS = 2.6F;
/* Samples rougher than this share of a cell each span both faces of a thin wall, and their normals
 * scatter. Cells this many times wider see one smooth sheet. */
constexpr float ROUGH_SHARE = 0.1F;
constexpr float SMOOTHING = 1.35F;
enum { MOST_DENSE = 500000, LEAST_SAMPLES = 12 };

/* Step `index` of the R2 sequence (Roberts 2018), which fills the unit square evenly. */
static void spread_in_square(size_t index, float at[2]) {
  at[0] = (float)((uint32_t)index * 3242174889U >> 8) * 0x1p-24F;
  at[1] = (float)((uint32_t)index * 2447445414U >> 8) * 0x1p-24F;
}

static bool usable_size(spincue_context* context, double size) {
  if (size > 1e-30 && size < 1e30) return true;
  return sc_fail(context, SPINCUE_BAD_GEOMETRY, "the model has no surface of a usable size");
}

typedef struct mesh {
  const spincue_cloud* vertices;
  const uint32_t* triangles;
  size_t count;
} mesh;

static bool corners_of(const mesh* shape, size_t triangle, double corners[3][3]) {
  bool valid = true;
  for (int k = 0; k < 3; ++k) {
    valid &= sc_cloud_point(shape->vertices, shape->triangles[3 * triangle + k], false, corners[k]);
  }
  return valid;
}

static bool frame_mesh(spincue_context* context, const mesh* shape, sc_frame* frame) {
  for (size_t i = 0; i < 3 * shape->count; ++i) {
    if (shape->triangles[i] < shape->vertices->count) continue;
    return sc_fail(context, SPINCUE_BAD_GEOMETRY, "face %zu uses vertex %u, but there are only %zu",
                   i / 3, shape->triangles[i], shape->vertices->count);
  }
  double low[3] = {INFINITY, INFINITY, INFINITY};
  double high[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (size_t triangle = 0; triangle < shape->count; ++triangle) {
    double corners[3][3];
    if (!corners_of(shape, triangle, corners)) continue;
    for (int k = 0; k < 9; ++k) {
      const double at = corners[k / 3][k % 3];
      if (at < low[k % 3]) low[k % 3] = at;
      if (at > high[k % 3]) high[k % 3] = at;
    }
  }
  frame->unit = 0;
  for (int axis = 0; axis < 3; ++axis) {
    frame->origin[axis] = low[axis] / 2 + high[axis] / 2;
    frame->unit = hypot(frame->unit, high[axis] - low[axis]);
  }
  return usable_size(context, frame->unit);
}

/* The triangle's first corner and two edges; its area, or 0 if it is not finite. */
static float local_triangle(const mesh* shape, const sc_frame* frame, size_t triangle,
                            sc_m3* parts) {
  double corners[3][3];
  if (!corners_of(shape, triangle, corners)) return 0;
  parts->x = sc_frame_local(frame, corners[0]);
  parts->y = v3_sub(sc_frame_local(frame, corners[1]), parts->x);
  parts->z = v3_sub(sc_frame_local(frame, corners[2]), parts->x);
  return v3_length(v3_cross(parts->y, parts->z)) / 2;
}

/* Point `k` of `count` on a triangle: even in area along its height, so that slivers are covered
 * as well as any other shape. */
static sc_v3 point_on(sc_m3 parts, size_t k, size_t count, size_t serial) {
  const float lengths[3] = {v3_distance2(parts.y, parts.z), v3_dot(parts.z, parts.z),
                            v3_dot(parts.y, parts.y)};
  if (lengths[1] < sc_min(lengths[0], lengths[2])) {
    parts = (sc_m3){v3_add(parts.x, parts.y), v3_sub(parts.z, parts.y), v3_scale(parts.y, -1)};
  } else if (lengths[2] < lengths[0]) {
    parts = (sc_m3){v3_add(parts.x, parts.z), v3_scale(parts.z, -1), v3_sub(parts.y, parts.z)};
  }
  const float height = sqrtf(((float)k + 0.5F) / (float)count);
  const float across = (float)((uint32_t)serial * 2654435769U >> 8) * 0x1p-24F;
  return v3_along(v3_along(parts.x, parts.y, height * across), parts.z, height * (1 - across));
}

bool sc_dense_from_mesh(spincue_context* context, const spincue_cloud* vertices,
                        const uint32_t* triangles, size_t triangle_count, sc_dense* dense) {
  const mesh shape = {vertices, triangles, triangle_count};
  *dense = (sc_dense){};
  if (!frame_mesh(context, &shape, &dense->frame)) return false;
  sc_m3 parts = {};
  double area = 0;
  for (size_t i = 0; i < triangle_count; ++i)
    area += local_triangle(&shape, &dense->frame, i, &parts);
  if (!(area > 1e-6))
    return sc_fail(context, SPINCUE_BAD_GEOMETRY, "the mesh's faces have no area");

  const size_t count = (size_t)fmin(fmax(area / sc_square(MESH_SPACING), 20000), MOST_DENSE);
  dense->points = sc_new_points(&context->scratch, count);
  if (!sc_ok(context)) return false;
  dense->spacing = (float)sqrt(area / (double)count);
  dense->thickness = 0.7F * dense->spacing;
  double covered = 0;
  size_t made = 0;
  for (size_t i = 0; i < triangle_count; ++i) {
    covered += local_triangle(&shape, &dense->frame, i, &parts);
    const size_t due = sc_fewer((size_t)(covered / area * (double)count + 0.5), count);
    if (due == made) continue;
    const sc_v3 normal = v3_unit(v3_cross(parts.y, parts.z));
    for (size_t k = made; k < due; ++k) {
      sc_set(dense->points.at, k, point_on(parts, k - made, due - made, k));
      sc_set(dense->points.normal, k, normal);
    }
    made = due;
  }
  dense->points.count = made;
  return true;
}

static bool usable_sample(const sc_points* samples, size_t index) {
  return sc_has_normal(sc_get(samples->normal, index)) &&
         v3_length(sc_get(samples->at, index)) < STRAY_DISTANCE;
}

/* Spreads each sample over a patch of its tangent plane. */
bool sc_dense_from_samples(spincue_context* context, const sc_points* samples, float spacing,
                           sc_dense* dense) {
  dense->from_cloud = true;
  dense->thickness = 0.8F * spacing;
  size_t usable = 0;
  for (size_t i = 0; i < samples->count; ++i) usable += usable_sample(samples, i);
  if (usable < LEAST_SAMPLES) {
    return sc_fail(context, SPINCUE_BAD_GEOMETRY, "the model's points do not form a surface");
  }
  const size_t each = (size_t)sc_clamp(sc_square(spacing / MESH_SPACING) * 0.6F, 1,
                                       sc_max(1, (float)MOST_DENSE / (float)usable));
  dense->points = sc_new_points(&context->scratch, usable * each);
  if (!sc_ok(context)) return false;
  dense->spacing = spacing / sqrtf((float)each);
  size_t made = 0;
  for (size_t i = 0; i < samples->count; ++i) {
    if (!usable_sample(samples, i)) continue;
    const sc_m3 axes = m3_about(sc_get(samples->normal, i));
    for (size_t k = 0; k < each; ++k, ++made) {
      float at[2];
      spread_in_square(made, at);
      const float radius = 0.8F * spacing * sqrtf(at[0]);
      const sc_v3 point =
          v3_along(sc_get(samples->at, i), axes.x, radius * cosf(2 * SC_PI * at[1]));
      sc_set(dense->points.at, made, v3_along(point, axes.y, radius * sinf(2 * SC_PI * at[1])));
      sc_set(dense->points.normal, made, axes.z);
    }
  }
  return true;
}

static bool is_rough(const sc_level* level) {
  enum { TAKEN = 255 };
  float roughness[TAKEN];
  const size_t count = sc_fewer(TAKEN, level->samples.count);
  for (size_t i = 0; i < count; ++i)
    roughness[i] = level->roughness[level->samples.count * i / count];
  return sc_quantile(roughness, count, 0.5F) > ROUGH_SHARE * level->bins.grid.size;
}

static bool sample_cloud(spincue_context* context, const sc_source* source, float cell,
                         sc_level* level) {
  return sc_level_resample(context, &context->scratch, source, cell, level) &&
         sc_level_sample(context, &context->scratch, true, level);
}

/* On the voxels, so that points that nearly coincide, as in overlapping scans, count once. */
static float voxel_spacing(spincue_context* context, const sc_level* level) {
  const sc_source voxels = {level->voxels.count, .local = level->voxels.at};
  sc_grid grid = level->bins.grid;
  grid.start = level->voxels.start;
  return sc_scan_spacing(context, &voxels, (sc_bins){.grid = grid});
}

bool sc_dense_from_cloud(spincue_context* context, const spincue_cloud* cloud, sc_dense* dense) {
  const sc_survey survey = sc_cloud_survey(cloud, true);
  *dense = (sc_dense){.frame.unit = survey.extent};
  if (!usable_size(context, survey.extent)) return false;
  memcpy(dense->frame.origin, survey.median, sizeof survey.median);
  const sc_source source = {cloud->count, cloud, dense->frame, .zero_is_missing = true};
  sc_level level;
  if (!sample_cloud(context, &source, CLOUD_CELL, &level)) return false;
  float cell = sc_max(CLOUD_CELL, CELL_SPACINGS * voxel_spacing(context, &level));
  if (cell > CLOUD_CELL && !sample_cloud(context, &source, cell, &level)) return false;
  if (cell > CLOUD_CELL && is_rough(&level)) {
    cell *= SMOOTHING;
    if (!sample_cloud(context, &source, cell, &level)) return false;
  }

  dense->sided = sc_voxels_have_normals(&level.voxels);
  return sc_dense_from_samples(context, &level.samples, cell / 2, dense);
}
