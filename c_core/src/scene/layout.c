#include "scene/layout.h"

#include "base/sort.h"
#include "spatial/fit.h"

enum { PATCHES = 16, MOST_PIXELS = 1 << 24, LEAST_LINES = 8 };
/* A pinhole serves while all points are within 65 degrees of its axis. */
constexpr float LEAST_PINHOLE_COSINE = 0.42F;
/* A pixel is this many point spacings wide, so that nearly every one gets a point. */
constexpr float PIXEL_SPACINGS = 1.1F;
/* The sample misses the outermost points, by less than this share of the view's width. */
constexpr float MARGIN = 0.06F;
/* In pitches: points this close are on one line of a lattice, and this is their mean error. */
constexpr float LINE_WIDTH = 0.2F;
constexpr float LATTICE_ERROR = 0.06F;

static float least_cosine(const sc_scan_sample* sample, sc_v3 origin, sc_v3 axis) {
  float least = 1;
  for (size_t i = 0; i < sample->count; ++i)
    least = sc_min(least, v3_dot(v3_unit(v3_sub(sample->at[i], origin)), axis));
  return least;
}

sc_camera sc_camera_at(const sc_scan_sample* sample, sc_v3 origin) {
  sc_moments rays = {};
  for (size_t i = 0; i < sample->count; ++i)
    sc_moments_merge(&rays,
                     &(sc_moments){.count = 1, .mean = v3_unit(v3_sub(sample->at[i], origin))});
  const sc_v3 middle = v3_unit(rays.mean);
  /* In the sensor's own frame, one of the axes is the optical one and the lattice shows. */
  const sc_v3 axes[] = {{0, 0, copysignf(1, middle.z)},
                        {copysignf(1, middle.x), 0, 0},
                        {0, copysignf(1, middle.y), 0},
                        middle};
  for (size_t i = 0; i < sizeof axes / sizeof *axes; ++i) {
    if (v3_dot(axes[i], middle) > 0.85F &&
        least_cosine(sample, origin, axes[i]) > LEAST_PINHOLE_COSINE) {
      return (sc_camera){.projection = SC_PINHOLE, .origin = origin, .basis = m3_about(axes[i])};
    }
  }
  /* The rays keep away from the axis that they spin about, which is most often z. */
  const sc_v3 mean = rays.mean;
  rays.spread = sc_spread_add(rays.spread, sc_spread_of(mean), 1);
  sc_fit fit;
  sc_fit_planes_baseline(&rays, 1, &fit);
  const sc_v3 axis = fabsf(fit.normal.z) > 0.7F ? (sc_v3){0, 0, 1} : fit.normal;
  const sc_m3 about = sc_view_basis(axis, mean);
  return (sc_camera){
      .projection = SC_SPINNING, .origin = origin, .basis = {about.y, about.z, about.x}};
}

/* The distance between points, from how many share a patch of the view with a typical one. */
static float usual_pitch(const sc_layout* layout, float* const view[2], size_t count,
                         size_t points) {
  const float side =
      sqrtf((layout->high[0] - layout->low[0]) * (layout->high[1] - layout->low[1])) / PATCHES;
  uint32_t patches[4 * PATCHES][4 * PATCHES] = {};
  float pairs = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t column = (size_t)sc_clamp((view[0][i] - layout->low[0]) / side, 0, 1e6F);
    const size_t row = (size_t)sc_clamp((view[1][i] - layout->low[1]) / side, 0, 1e6F);
    pairs += (float)patches[row % (4 * PATCHES)][column % (4 * PATCHES)]++;
  }
  return side / sqrtf((2 * pairs / (float)count + 1) * (float)points / (float)count);
}

/* The pitch of the lattice that the sorted values lie on, or 0. `gaps` is for its use. */
static float lattice_pitch(const float* sorted, size_t count, float guess, float* gaps) {
  size_t lines = 0;
  for (size_t i = 1; i < count; ++i) {
    const float gap = sorted[i] - sorted[i - 1];
    if (gap > LINE_WIDTH / 2 * guess) gaps[lines++] = gap;
  }
  if (lines < LEAST_LINES) return 0;
  float pitch = sc_quantile(gaps, lines, 0.3F);
  float steps = 0;
  float length = 0;
  for (size_t i = 0; i < lines; ++i) {
    if (gaps[i] > 4.5F * pitch) continue;
    steps += roundf(gaps[i] / pitch);
    length += gaps[i];
  }
  /* The pitch is refined along the way, so that its error does not add up to a line. */
  pitch = length / steps;
  float error = 0;
  for (size_t i = 0; i < count; ++i) {
    const float line = roundf((sorted[i] - sorted[0]) / pitch);
    if (line > steps / 4) pitch = (sorted[i] - sorted[0]) / line;
  }
  for (size_t i = 0; i < count; ++i) {
    const float line = (sorted[i] - sorted[0]) / pitch;
    error += fabsf(line - roundf(line));
  }
  return error < LATTICE_ERROR * (float)count ? pitch : 0;
}

bool sc_layout_plan(spincue_context* context, const sc_scan_sample* sample, size_t points,
                    const sc_camera* camera, sc_layout* layout) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  const sc_vectors store = sc_new_vectors(scratch, sample->count);
  float* gaps = SC_NEW(scratch, float, sample->count);
  if (!sc_ok(context)) return false;
  float* const view[2] = {store.x, store.y};
  *layout = (sc_layout){*camera, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, .guessed = false};
  size_t count = 0;
  for (size_t i = 0; i < sample->count; ++i) {
    const sc_projected at = sc_camera_view(camera, sample->at[i]);
    if (!(at.depth > 0 && fabsf(at.u) + fabsf(at.v) < INFINITY)) continue;
    view[0][count] = at.u;
    view[1][count] = at.v;
    for (int axis = 0; axis < 2; ++axis) {
      layout->low[axis] = sc_min(layout->low[axis], view[axis][count]);
      layout->high[axis] = sc_max(layout->high[axis], view[axis][count]);
    }
    ++count;
  }
  const float aspect = (layout->high[0] - layout->low[0]) / (layout->high[1] - layout->low[1]);
  const bool faced = 10 * count > 9 * sample->count && aspect > 1e-3F && aspect < 1e3F &&
                     layout->high[0] - layout->low[0] > 1e-5F;
  const float guess = faced ? usual_pitch(layout, view, count, points) : 0;
  for (int axis = 0; axis < 2 && faced; ++axis) {
    const uint32_t* order = sc_rank(context, scratch, view[axis], count);
    if (!order) return false;
    for (size_t i = 0; i < count; ++i) store.z[count - 1 - i] = view[axis][order[i]];
    const float pitch = lattice_pitch(store.z, count, guess, gaps);
    layout->lattice[axis] = pitch > 0;
    layout->pitch[axis] = pitch > 0 ? pitch : PIXEL_SPACINGS * guess;
  }
  sc_arena_release(scratch, mark);
  return faced;
}

sc_pixels sc_layout_pixels(const sc_layout* layout, size_t points) {
  const float span[2] = {layout->high[0] - layout->low[0], layout->high[1] - layout->low[1]};
  const float most = (float)sc_fewer(MOST_PIXELS, 65536 + 24 * points);
  const float excess = span[0] / layout->pitch[0] * span[1] / layout->pitch[1] / most;
  sc_pixels pixels = {.camera = layout->camera,
                      .resampled = excess > 1 || !layout->lattice[0] || !layout->lattice[1]};
  sc_camera* camera = &pixels.camera;
  float first[2];
  size_t size[2];
  for (int axis = 0; axis < 2; ++axis) {
    const float pitch = sc_max(layout->pitch[axis] * sqrtf(sc_max(excess, 1)), span[axis] / 65536);
    const float margin = ceilf(MARGIN * span[axis] / pitch) + 2;
    camera->pitch[axis] = pitch;
    first[axis] = layout->low[axis] - margin * pitch;
    size[axis] = (size_t)(span[axis] / pitch + 2 * margin + 1.5F);
  }
  pixels.width = SC_MAX_LANES * (int)sc_blocks(size[0], SC_MAX_LANES);
  pixels.height = (int)size[1];
  sc_camera_set_lattice(camera, first[0], first[1]);
  return pixels;
}
