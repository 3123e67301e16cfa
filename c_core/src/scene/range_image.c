#include "scene/range_image.h"

#include "base/sort.h"

enum { SURVEY_CELLS = 1024, BORDER = 3, MOST_PIXELS = 1 << 24 };
/* A pixel is this many point spacings wide, so that nearly every one gets a point, */
static const float PIXEL_SPACINGS = 1.25F;
/* but no less than this many voxels: nothing reads the image any finer. */
static const float PIXEL_VOXELS = 0.45F;
/* The survey misses the outermost cells, by less than this share of the view's width. */
static const float MARGIN = 0.06F;

/* Sets all but the ranges, from a spread of the level's cells. */
static void lay_out(const sc_level* level, sc_range_image* image) {
  const sc_grid* grid = &level->bins.grid;
  const size_t count = sc_fewer(SURVEY_CELLS, grid->count);
  sc_v3 rays[SURVEY_CELLS];
  float angles[SURVEY_CELLS];
  sc_v3 middle = {0, 0, 0};
  for (size_t i = 0; i < count; ++i) {
    const size_t cell = grid->count * i / count;
    const sc_v3 ray = v3_sub(level->voxels.moments[cell].mean, image->viewpoint);
    const float points = (float)(grid->start[cell + 1] - grid->start[cell]);
    const float pixel = sc_max(PIXEL_SPACINGS / sqrtf(1.5F * points),
                               PIXEL_VOXELS / sqrtf(level->voxels.moments[cell].count));
    angles[i] = pixel * grid->size / sc_max(v3_length(ray), grid->size);
    rays[i] = v3_unit(ray);
    middle = v3_add(middle, rays[i]);
  }
  image->basis = m3_about(v3_unit(middle));
  float low[2] = {0, 0};
  float high[2] = {0, 0};
  for (size_t i = 0; i < count; ++i) {
    const sc_v3 ray = m3_apply(image->basis, rays[i]);
    const float scale = sqrtf(2 / sc_max(1 + ray.z, 1e-6F));
    const float at[2] = {ray.x * scale, ray.y * scale};
    for (int axis = 0; axis < 2; ++axis) {
      low[axis] = sc_min(low[axis], at[axis]);
      high[axis] = sc_max(high[axis], at[axis]);
    }
  }
  float pixel = sc_max(sc_quantile(angles, count, 0.4F), 1e-7F);
  const float margin = MARGIN * sc_max(high[0] - low[0], high[1] - low[1]) + 4 * pixel;
  const float width = high[0] - low[0] + 2 * margin;
  const float height = high[1] - low[1] + 2 * margin;
  const size_t most_pixels = sc_fewer(MOST_PIXELS, 65536 + 24 * level->voxels.count);
  pixel = sc_max(pixel, sqrtf(width * height / (float)most_pixels));
  image->per_pixel = 1 / pixel;
  image->left = low[0] - margin - BORDER * pixel;
  image->top = low[1] - margin - BORDER * pixel;
  image->width = SC_MAX_LANES * (int)sc_blocks((size_t)(width / pixel) + 2 * BORDER, SC_MAX_LANES);
  image->height = (int)(height / pixel) + 2 * BORDER;
}

static void clear_pixels(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  float* range = data;
  for (size_t i = begin; i < end; ++i) range[i] = INFINITY;
}

bool sc_range_image_build(spincue_context* context, sc_arena* arena, const sc_level* level,
                          sc_v3 viewpoint, sc_range_image* image) {
  image->viewpoint = viewpoint;
  lay_out(level, image);
  const size_t pixels = (size_t)image->width * (size_t)image->height;
  image->range = SC_NEW(arena, float, pixels);
  const sc_mark mark = sc_arena_mark(&context->scratch);
  sc_range_job job = {.level = level, .image = image};
  job.drawn = SC_NEW(&context->scratch, float, pixels);
  const size_t cells = level->bins.grid.count;
  sc_parallel(context, pixels, 16384, clear_pixels, job.drawn);
  sc_parallel(context, cells, cells / 64 + 32, SC_PICK(context->isa, sc_range_draw), &job);
  sc_parallel(context, (size_t)image->height, 32, SC_PICK(context->isa, sc_range_fill), &job);
  sc_arena_release(&context->scratch, mark);
  return sc_ok(context);
}
