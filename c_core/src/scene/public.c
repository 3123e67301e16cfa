/* The public scene: a copy of a scan, and its preparation. */
#include <stdlib.h>

#include "scene/scene.h"

enum { POINT_GRAIN = 16384, ROW_GRAIN = 16 };

typedef struct copy_job {
  const spincue_cloud* from;
  char *points, *normals;
  size_t point_size;
} copy_job;

static void copy_points(void* data, size_t begin, size_t end, int) {
  const copy_job job = *(const copy_job*)data;
  const spincue_cloud from = *job.from;
  for (size_t i = begin; i < end; ++i) {
    const char* point = (const char*)from.points + i * from.stride;
    /* Fixed sizes, so that each copy is a move and not a call. */
    memcpy(job.points + i * job.point_size, point, sizeof(sc_v3));
    if (from.scalar == SPINCUE_FLOAT64)
      memcpy(job.points + i * job.point_size + sizeof(sc_v3), point + sizeof(sc_v3), sizeof(sc_v3));
    if (!job.normals) continue;
    memcpy(job.normals + i * sizeof(sc_v3), (const char*)from.normals + i * from.normal_stride,
           sizeof(sc_v3));
  }
}

static bool copy_cloud(spincue_context* context, const spincue_cloud* cloud, spincue_scene* scene) {
  copy_job job = {cloud, .point_size = sizeof(sc_v3) * (cloud->scalar == SPINCUE_FLOAT64 ? 2 : 1)};
  job.points = sc_arena_take(&scene->arena, cloud->count, job.point_size);
  if (cloud->normals) job.normals = sc_arena_take(&scene->arena, cloud->count, sizeof(sc_v3));
  scene->cloud = *cloud;
  scene->cloud.points = job.points;
  scene->cloud.stride = job.point_size;
  scene->cloud.normals = job.normals;
  scene->cloud.normal_stride = sizeof(sc_v3);
  return sc_arena_ok(context, &scene->arena) &&
         sc_parallel(context, cloud->count, POINT_GRAIN, copy_points, &job);
}

static size_t depth_size(const spincue_depth_image* image) {
  return image->type == SPINCUE_DEPTH_UINT16 ? sizeof(uint16_t) : sizeof(float);
}

static bool check_image(spincue_context* context, const spincue_depth_image* image) {
  const spincue_status invalid = SPINCUE_INVALID_ARGUMENT;
  if (!image) return sc_fail(context, invalid, "the depth image is null");
  if (image->type != SPINCUE_DEPTH_UINT16 && image->type != SPINCUE_DEPTH_FLOAT32)
    return sc_fail(context, invalid, "the depth image's type is unknown");
  if (!image->depths || image->width == 0 || image->height == 0)
    return sc_fail(context, invalid, "the depth image has no pixels");
  if (image->width > SPINCUE_MAX_POINTS / image->height) {
    return sc_fail(context, SPINCUE_TOO_LARGE,
                   "the depth image is %zu x %zu; the limit is %u pixels", image->width,
                   image->height, SPINCUE_MAX_POINTS);
  }
  if (image->row_stride != 0 && (image->row_stride < image->width * depth_size(image) ||
                                 image->row_stride > PTRDIFF_MAX / image->height)) {
    return sc_fail(context, invalid, "a row stride of %zu does not suit rows of %zu bytes",
                   image->row_stride, image->width * depth_size(image));
  }
  if (!isnormal(image->fx) || !isnormal(image->fy) || !isfinite(image->cx + image->cy))
    return sc_fail(context, invalid, "the intrinsics must be finite, and fx and fy not 0");
  return (image->depth_scale >= 0 && image->depth_scale < INFINITY) ||
         sc_fail(context, invalid, "the depth scale must be positive, not %g", image->depth_scale);
}

typedef struct unproject_job {
  const spincue_depth_image* image;
  sc_v3* points;
} unproject_job;

static double stored_depth(const spincue_depth_image* image, const char* row, size_t column) {
  if (image->type == SPINCUE_DEPTH_UINT16) {
    uint16_t depth = 0;
    memcpy(&depth, row + column * sizeof depth, sizeof depth);
    return depth == UINT16_MAX ? 0 : depth;
  }
  float depth = 0;
  memcpy(&depth, row + column * sizeof depth, sizeof depth);
  return depth;
}

static void unproject_rows(void* data, size_t begin, size_t end, int) {
  const unproject_job* job = data;
  const spincue_depth_image image = *job->image;
  const size_t stride = image.row_stride ? image.row_stride : image.width * depth_size(&image);
  const double scale = image.depth_scale > 0 ? image.depth_scale : 1;
  const double per_column = 1 / image.fx;
  for (size_t v = begin; v < end; ++v) {
    const double down = ((double)v - image.cy) / image.fy;
    sc_v3* points = job->points + v * image.width;
    for (size_t u = 0; u < image.width; ++u) {
      const double depth = scale * stored_depth(&image, (const char*)image.depths + v * stride, u);
      const double z = depth > 0 ? depth : NAN;
      points[u] =
          (sc_v3){(float)(((double)u - image.cx) * per_column * z), (float)(down * z), (float)z};
    }
  }
}

static bool unproject(spincue_context* context, const spincue_depth_image* image,
                      spincue_scene* scene) {
  const size_t count = image->width * image->height;
  unproject_job job = {image, SC_NEW(&scene->arena, sc_v3, count)};
  scene->cloud = (spincue_cloud){
      .points = job.points, .count = count, .stride = sizeof(sc_v3), .width = image->width};
  return sc_arena_ok(context, &scene->arena) &&
         sc_parallel(context, image->height, ROW_GRAIN, unproject_rows, &job);
}

/* Opens the call. Null on failure. */
static spincue_scene* new_scene(spincue_context* context, spincue_scene* const* out) {
  if (!out) sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the place for the scene is null");
  if (!sc_progress(context, "resampling", 0)) return nullptr;
  spincue_scene* scene = calloc(1, sizeof *scene);
  if (!scene) sc_note_out_of_memory(context);
  return scene;
}

/* Prepares a scene that has its cloud, and closes the call. */
static spincue_status finish(spincue_context* context, spincue_scene* scene, spincue_scene** out) {
  if (scene && sc_ok(context)) {
    scene->cloud.prepared = scene;
    sc_scene* own = &scene->scene;
    if (sc_scene_prepare(context, &scene->arena, &scene->cloud, own) && own->pixels.width > 0)
      own->edges = sc_find_edges(context, &scene->arena, &own->pixels);
    if (own->edges) sc_trace_contours(own->edges);
  }
  const spincue_status status = sc_end(context);
  if (status == SPINCUE_OK && out) {
    *out = scene;
  } else {
    spincue_scene_destroy(scene);
  }
  return status;
}

spincue_status spincue_scene_create(spincue_context* context, const spincue_cloud* cloud,
                                    spincue_scene** scene) {
  if (scene) *scene = nullptr;
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  spincue_scene* made =
      sc_cloud_check(context, cloud, "scene") ? new_scene(context, scene) : nullptr;
  if (made) copy_cloud(context, cloud, made);
  return finish(context, made, scene);
}

spincue_status spincue_scene_from_depth(spincue_context* context, const spincue_depth_image* image,
                                        spincue_scene** scene) {
  if (scene) *scene = nullptr;
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  spincue_scene* made = check_image(context, image) ? new_scene(context, scene) : nullptr;
  if (made) unproject(context, image, made);
  return finish(context, made, scene);
}

const spincue_cloud* spincue_scene_cloud(const spincue_scene* scene) {
  return scene ? &scene->cloud : nullptr;
}

void spincue_scene_destroy(spincue_scene* scene) {
  if (scene) sc_arena_destroy(&scene->arena);
  free(scene);
}
