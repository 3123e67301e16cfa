#include "scene/resample.h"

#include "scene/backwards.h"
#include "scene/image.h"
#include "scene/layout.h"

#include "scene/scan_order.h"

enum { MOST_VIEWS = 4, MOST_REDRAWS = 4, PROBES = 16384 };
/* A larger scan that shows no sensor is merged, and its pixels would only cost memory. */
enum { MOST_GUESSED_POINTS = 1 << 24 };
/* Of the pixels beside a full one, this share is full too, or the pixels are too small. */
constexpr float LEAST_CONTINUITY = 0.65F;
/* Wider pixels aim at this. More would blur edges, and the gaps that remain can be closed. */
constexpr float WANTED_CONTINUITY = 0.78F;
/* From here on the gaps are single pixels, and wider ones are real. */
constexpr float GOOD_CONTINUITY = 0.95F;
/* In footprints: a point this far behind its pixel and that one's neighbours is hidden. */
constexpr float HIDDEN_DEPTH = 5;
/* From the true viewpoint, no pixel has this many times the points of those beside it. */
constexpr float CROWDED = 3;
/* From the true viewpoint, only sampling and reflections hide a patch of surface. */
constexpr float MOST_HIDDEN = 0.004F;
/* A table with one part hides little from anywhere, so a mere guess at the view must hide less. */
constexpr float MOST_HIDDEN_FROM_GUESS = 0.0003F;

/* From the true viewpoint, only a pixel on an edge holds two surfaces. This tells where points are
 * strewn too unevenly for a hidden patch to show. */
constexpr float MOST_LAYERED = 0.12F;

typedef struct tally {
  float continuity[2]; /* along a row, and down a column */
  float hidden;        /* the share of the full pixels with a second surface behind */
  float edge_on;       /* the area of walls seen edge-on, in the same measure */
  float layered;       /* the share of the full pixels whose own points are far apart in depth */
} tally;

static float depth_of(uint32_t bits) {
  float depth = 0;
  memcpy(&depth, &bits, sizeof depth);
  return depth;
}

static void clear_drawing(void* data, size_t begin, size_t end, int) {
  const sc_drawing* drawing = data;
  memset((void*)(drawing->nearest + begin), 0xFF, (end - begin) * sizeof *drawing->nearest);
  memset((void*)(drawing->farthest + begin), 0, (end - begin) * sizeof *drawing->farthest);
  memset((void*)(drawing->extras + begin), 0, (end - begin) * sizeof *drawing->extras);
}

static void copy_depths(void* data, size_t begin, size_t end, int) {
  const sc_drawing* drawing = data;
  for (size_t i = begin; i < end; ++i) {
    const uint64_t point = atomic_load_explicit(&drawing->nearest[i], memory_order_relaxed);
    drawing->drawn[i] = sc_min(depth_of((uint32_t)(point >> 32)), SC_NO_RETURN);
  }
}

/* At an edge one side is nearer and the other is not. */
static bool hides_a_point(const sc_drawing* drawing, size_t pixel) {
  const ptrdiff_t row = drawing->pixels->width;
  const float far = depth_of(atomic_load_explicit(&drawing->farthest[pixel], memory_order_relaxed));
  const float limit = far - HIDDEN_DEPTH * sc_camera_footprint(&drawing->pixels->camera, far);
  const float* near = drawing->drawn + pixel;
  return near[0] < limit && near[-1] < limit && near[1] < limit && near[-row] < limit &&
         near[row] < limit;
}

/* Unlike a stray, a hidden surface has several hidden points side by side. */
static bool hides_a_surface(const sc_drawing* drawing, size_t pixel) {
  const size_t row = (size_t)drawing->pixels->width;
  if (!hides_a_point(drawing, pixel)) return false;
  return hides_a_point(drawing, pixel - 1) + hides_a_point(drawing, pixel + 1) +
             hides_a_point(drawing, pixel - row) + hides_a_point(drawing, pixel + row) >=
         2;
}

static float points_in(const sc_drawing* drawing, size_t pixel) {
  return 1.0F + (float)atomic_load_explicit(&drawing->extras[pixel], memory_order_relaxed);
}

static bool is_layered(const sc_drawing* drawing, size_t pixel) {
  const float far = depth_of(atomic_load_explicit(&drawing->farthest[pixel], memory_order_relaxed));
  return far - drawing->drawn[pixel] >=
         HIDDEN_DEPTH * sc_camera_footprint(&drawing->pixels->camera, far);
}

/* A wall that was scanned from elsewhere is edge-on, and all of its points crowd into a line. This
 * is how many pixels they would fill. */
static float edge_on_area(const sc_drawing* drawing, size_t pixel) {
  if (!is_layered(drawing, pixel)) return 0;
  const size_t rows = 2 * (size_t)drawing->pixels->width;
  const float beside =
      sc_min(sc_max(points_in(drawing, pixel - 2), points_in(drawing, pixel + 2)),
             sc_max(points_in(drawing, pixel - rows), points_in(drawing, pixel + rows)));
  const float area = points_in(drawing, pixel) / (beside + 1);
  return area > CROWDED ? area : 0;
}

static tally tally_of(const sc_drawing* drawing) {
  const size_t row = (size_t)drawing->pixels->width;
  const size_t count = sc_pixel_count(drawing->pixels);
  float full = 1e-6F;
  tally sums = {};
  for (size_t i = 2 * row; i + 2 * row < count; i += count / PROBES / 2 * 2 + 1) {
    if (!sc_is_measured(drawing->drawn[i])) continue;
    ++full;
    sums.continuity[0] += (float)sc_is_measured(drawing->drawn[i + 1]);
    sums.continuity[1] += (float)sc_is_measured(drawing->drawn[i + row]);
    sums.hidden += (float)hides_a_surface(drawing, i);
    sums.layered += (float)is_layered(drawing, i);
    sums.edge_on += edge_on_area(drawing, i);
  }
  return (tally){{sums.continuity[0] / full, sums.continuity[1] / full},
                 sums.hidden / full,
                 sums.edge_on / full,
                 sums.layered / full};
}

/* Widens the pixels along the axis on which they most lack neighbours, as between scan lines, or
 * along both. Returns whether there was need. */
static bool widen(sc_layout* layout, const sc_pixels* pixels, const float continuity[2]) {
  const float worst = sc_min(continuity[0], continuity[1]);
  bool widened = false;
  for (int axis = 0; axis < 2; ++axis) {
    if (continuity[axis] >= LEAST_CONTINUITY || continuity[axis] > 2 * worst + 0.1F) continue;
    layout->pitch[axis] = pixels->camera.pitch[axis] *
                          sc_clamp(sqrtf(WANTED_CONTINUITY / (continuity[axis] + 1e-3F)), 1.2F, 2);
    layout->lattice[axis] = false;
    widened = true;
  }
  return widened;
}

/* A scanner that resamples its own output crowds steep slopes too, so only a guess is held to that.
 */
static bool is_plausible(const sc_layout* layout, tally seen) {
  if (seen.layered > MOST_LAYERED) return false;
  return layout->guessed ? seen.hidden + seen.edge_on < MOST_HIDDEN_FROM_GUESS
                         : seen.hidden < MOST_HIDDEN;
}

/* Leaves the drawing in scratch memory. False if too much is hidden. */
static bool draw(spincue_context* context, sc_layout* layout, sc_pixels* pixels,
                 sc_drawing* drawing) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  for (int redraws = 0;; ++redraws) {
    *pixels = sc_layout_pixels(layout, drawing->source->count);
    const size_t count = sc_pixel_count(pixels);
    drawing->nearest = SC_NEW(scratch, sc_nearest_point, count);
    drawing->farthest = SC_NEW(scratch, _Atomic uint32_t, count);
    drawing->extras = SC_NEW(scratch, _Atomic uint8_t, count);
    drawing->drawn = sc_new_depths(scratch, pixels);
    sc_parallel(context, count, SC_PIXEL_GRAIN, clear_drawing, drawing);
    sc_parallel(context, drawing->source->count, SC_PIXEL_GRAIN,
                SC_PICK(context->isa, sc_draw_points), drawing);
    if (!sc_parallel(context, count, SC_PIXEL_GRAIN, copy_depths, drawing)) return false;
    const tally seen = tally_of(drawing);
    /* Wider pixels blur edges into one another, so the finest drawing decides. */
    if (redraws == 0 && !is_plausible(layout, seen)) return false;
    drawing->widest_gap =
        redraws > 0 || sc_min(seen.continuity[0], seen.continuity[1]) < GOOD_CONTINUITY ? 2 : 1;
    pixels->resampled |= sc_min(seen.continuity[0], seen.continuity[1]) < WANTED_CONTINUITY;
    if (redraws == MOST_REDRAWS || !widen(layout, pixels, seen.continuity)) return true;
    sc_arena_release(scratch, mark);
  }
}

static bool is_lattice(const sc_layout* layout) { return layout->lattice[0] && layout->lattice[1]; }

typedef enum view_source { STATED, FROM_ORDER, FRAME_ORIGIN, ALONG_Z } view_source;

/* False if this source has no view to offer. */
static bool plan_view(spincue_context* context, const sc_source* source,
                      const sc_scan_sample* sample, sc_v3 stated, view_source from,
                      sc_layout* layout) {
  /* A stated viewpoint may be the sensor's pose in some world, with the points in its own frame. */
  const sc_v3 origin = sc_frame_local(&source->frame, (double[]){0, 0, 0});
  const bool is_stated = v3_distance2(origin, stated) > 0;
  sc_camera camera = sc_parallel_camera(m3_about((sc_v3){0, 0, 1}), sample->middle, sample->extent);
  if (from == FRAME_ORIGIN && !is_stated) return false;
  if (from == FROM_ORDER && !sc_camera_from_order(context, source, sample, &camera)) return false;
  if (from == STATED || from == FRAME_ORIGIN)
    camera = sc_camera_at(sample, from == STATED ? stated : origin);
  if (!sc_layout_plan(context, sample, source->count, &camera, layout)) return false;
  /* A sensor's own frame has an axis that it looks along or spins about. */
  const sc_v3 axis = camera.projection == SC_SPINNING ? camera.basis.y : camera.basis.z;
  const bool own_frame = sc_max(sc_max(fabsf(axis.x), fabsf(axis.y)), fabsf(axis.z)) == 1;
  const bool vouched = camera.projection != SC_PARALLEL &&
                       (from == FROM_ORDER || (from == STATED && is_stated) || own_frame);
  layout->guessed = !vouched && !is_lattice(layout);
  return !layout->guessed || source->count <= MOST_GUESSED_POINTS;
}

/* The views worth drawing, likeliest first. One that shows a lattice is the only one. */
static size_t list_views(spincue_context* context, const sc_source* source,
                         const sc_scan_sample* sample, sc_v3 stated,
                         sc_layout layouts[MOST_VIEWS]) {
  size_t count = 0;
  for (view_source from = STATED; from <= ALONG_Z; ++from) {
    if (!plan_view(context, source, sample, stated, from, &layouts[count])) continue;
    if (is_lattice(&layouts[count])) {
      layouts[0] = layouts[count];
      return 1;
    }
    ++count;
  }
  return count;
}

/* Draws the scan, from the other side if that is the front. False if this is not its view. */
static bool try_view(spincue_context* context, const sc_scan_sample* sample, sc_layout* layout,
                     sc_pixels* pixels, sc_drawing* drawing) {
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const bool parallel = layout->camera.projection == SC_PARALLEL;
  const bool certain = is_lattice(layout) && !parallel;
  if (draw(context, layout, pixels, drawing)) {
    if (certain || !sc_looks_from_behind(pixels, drawing->drawn)) return true;
    sc_arena_release(&context->scratch, mark);
    const sc_camera turned = sc_turned_around(&layout->camera, sample->middle, sample->extent);
    sc_layout other;
    if (parallel && sc_layout_plan(context, sample, drawing->source->count, &turned, &other)) {
      other.guessed = layout->guessed;
      if (draw(context, &other, pixels, drawing)) return true;
    }
  }
  sc_arena_release(&context->scratch, mark);
  return false;
}

static bool find_view(spincue_context* context, const sc_scan_sample* sample, sc_v3 stated,
                      sc_pixels* pixels, sc_drawing* drawing) {
  const sc_source* source = drawing->source;
  sc_layout layouts[MOST_VIEWS];
  const size_t count = list_views(context, source, sample, stated, layouts);
  for (size_t i = 0; i < count; ++i) {
    if (try_view(context, sample, &layouts[i], pixels, drawing)) return true;
  }
  return false;
}

bool sc_resample(spincue_context* context, sc_arena* arena, const sc_source* source,
                 const sc_scan_sample* sample, sc_v3 stated, sc_pixels* pixels, float** raw) {
  sc_drawing drawing = {.source = source, .pixels = pixels};
  if (!find_view(context, sample, stated, pixels, &drawing)) return false;
  pixels->at = sc_new_vectors(arena, sc_pixel_count(pixels));
  *raw = drawing.raw = sc_new_depths(&context->scratch, pixels);
  return sc_arena_ok(context, arena) &&
         sc_parallel(context, sc_pixel_count(pixels), SC_PIXEL_GRAIN,
                     SC_PICK(context->isa, sc_draw_pixels), &drawing);
}
