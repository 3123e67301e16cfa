/* What the scan does where it leaves the model. A true instance ends at a step or a crease, and a
 * model that fits a piece of something else does not. */
#include "verify/wide_window.h"

/* In sizes: a larger step in depth is an edge. */
constexpr float DEPTH_STEP = 0.08F;
/* The sine of the angle within which the scan runs on in the model's tangent plane. */
constexpr float RUN_ON_SINE = 0.3F;
/* Beyond the tolerance, a joined surface is no steeper than this. */
constexpr float MOST_SLOPE = 2.5F;
/* A crease bends inwards by this many sizes, and by this share of the tolerance more. */
constexpr float CREASE_BEND = 0.01F;
constexpr float CREASE_TOLERANCE = 0.6F;
/* On a steeper flank than this cosine, a matched pixel may belong to a touching neighbour. */
constexpr float SQUARELY_SEEN = 0.55F;
enum { FLANK_PIXELS = 3, FRINGE_PIXELS = 2, BEYOND_PIXELS = 10 };

sc_border SC_KERNEL(sc_measure_border)(const window* view, const overlay* model,
                                       const sc_ground* ground, float tolerance) {
  const slab floor = slab_of(view, ground, tolerance);
  const int32_t* on = model->on;

  static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  sc_wi falls = {}, ends = {}, rises = {}, stands = {}, bends = {}, runs_on = {};
  for (size_t i = 0; i < (size_t)SIZE * SIZE; i += SC_LANES) {
    const sc_wi here = wi_load(on + i);
    if (!wi_bits(here)) continue;
    for (int k = 0; k < 4; ++k) {
      const ptrdiff_t step = STEPS[k][0] + STEPS[k][1] * SIZE;
      const sc_wi leaves = here & ~wi_load(on + i + step) & ~wi_load(on + i + 2 * step) &
                           ~wi_load(on + i + LOOK_AHEAD * step);
      if (!wi_bits(leaves)) continue;
      const sc_w3 ray = window_rays(view, i);
      const sc_w3 next_ray = w3_add(ray, w3_scale(w3_all((float)STEPS[k][0] * view->slopes[0],
                                                         (float)STEPS[k][1] * view->slopes[1], 0),
                                                  wf_all(LOOK_AHEAD)));
      const sc_wf next_depth = wf_load(view->depth + i + LOOK_AHEAD * step);
      const sc_w3 onwards =
          w3_sub(w3_scale(next_ray, next_depth), w3_scale(ray, wf_load(view->depth + i)));
      const sc_wf lift = w3_dot(onwards, w3_get(model->normals, i));
      const sc_wi returned = leaves & (next_depth < INFINITY);
      const sc_wi stepped = wf_abs(onwards.z) > DEPTH_STEP;
      const sc_wi level =
          ~stepped & (lift * lift < sc_square(RUN_ON_SINE) * w3_dot(onwards, onwards));
      ends -= leaves & (next_depth == INFINITY);
      falls -= returned & stepped & (onwards.z > 0);
      rises -= returned & stepped & (onwards.z < 0);
      sc_wi cut = {};
      for (int ahead = -LOOK_AHEAD; ahead < LOOK_AHEAD; ++ahead)
        cut |= wi_load(model->cut + i + ahead * step);
      ends -= returned & level & cut;
      runs_on -= returned & level & ~cut;
      const sc_wi grounded = in_slab(&floor, w3_scale(next_ray, next_depth));
      stands -= returned & ~stepped & ~level & grounded;
      bends -= returned & ~stepped & ~level & ~grounded;
    }
  }
  const float total = wf_sum(wf_from(falls + ends + rises + stands + bends + runs_on));
  const float share = 1 / sc_max(total, 1);
  return (sc_border){total * pixel_size(view),        wf_sum(wf_from(falls)) * share,
                     wf_sum(wf_from(ends)) * share,   wf_sum(wf_from(rises)) * share,
                     wf_sum(wf_from(stands)) * share, wf_sum(wf_from(bends)) * share,
                     wf_sum(wf_from(runs_on)) * share};
}

/* A bit for each pixel of the window, and an empty row. */
typedef struct pixel_set {
  uint64_t rows[SIZE + 1];
} pixel_set;
static_assert(SIZE == 64, "a row is one word");

SC_INLINE void add_pixels(pixel_set* set, size_t index, sc_wi mask) {
  set->rows[index / SIZE] |= (uint64_t)wi_bits(mask) << index % SIZE;
}

static float count_pixels(const pixel_set* set) {
  int count = 0;
  for (int y = 0; y < SIZE; ++y) count += __builtin_popcountll(set->rows[y]);
  return (float)count;
}

/* Grows a set through open pixels, and returns how many that adds. */
static float grow(pixel_set* set, const pixel_set* open, int steps) {
  const float before = count_pixels(set);
  for (int step = 0; step < steps; ++step) {
    uint64_t above = 0;
    for (int y = 0; y < SIZE; ++y) {
      const uint64_t own = set->rows[y];
      set->rows[y] |= (own << 1 | own >> 1 | above | set->rows[y + 1]) & open->rows[y];
      above = own;
    }
  }
  return count_pixels(set) - before;
}

/* From the squarely seen pixels of the match, over the rest of it, and then off it. */
static sc_overflow overflow_through(const pixel_set* open, const pixel_set* on,
                                    const pixel_set* square) {
  const float share = 1 / (count_pixels(on) + 1);
  pixel_set reached = *square, matched = *on, unmatched = *open;
  for (int y = 0; y < SIZE; ++y) {
    reached.rows[y] &= open->rows[y];
    matched.rows[y] &= open->rows[y];
    unmatched.rows[y] &= ~on->rows[y];
  }
  grow(&reached, &matched, FLANK_PIXELS);
  const float fringe = grow(&reached, &unmatched, FRINGE_PIXELS);
  return (sc_overflow){fringe * share, grow(&reached, &unmatched, BEYOND_PIXELS) * share};
}

sc_spill SC_KERNEL(sc_measure_spill)(const window* view, const overlay* model,
                                     const sc_ground* ground, float tolerance) {
  const slab floor = slab_of(view, ground, tolerance);
  const float crease = -CREASE_BEND - CREASE_TOLERANCE * tolerance;
  pixel_set on = {}, square = {}, joined = {}, convex = {};
  for (size_t i = 0; i < (size_t)SIZE * SIZE; i += SC_LANES) {
    const float* at = view->depth + i;
    const sc_wf depth = wf_load(at);
    sc_wi whole =
        ~wi_load(model->cut + i) & ~in_slab(&floor, w3_scale(window_rays(view, i), depth));
    sc_wi uncreased = whole;
    for (ptrdiff_t step = 1; step <= SIZE; step *= SIZE) {
      const float most_step = MOST_SLOPE * pixel_side(view, step > 1) + tolerance;
      whole &= (wf_abs(wf_load(at + step) - depth) < most_step) &
               (wf_abs(wf_load(at - step) - depth) < most_step);
      uncreased &= bend_at(at, 2 * step) > crease;
    }
    const sc_wi matched = wi_load(model->on + i);
    add_pixels(&on, i, matched);
    if (wi_bits(matched))
      add_pixels(&square, i, matched & (wf_load(model->normals.z + i) < -SQUARELY_SEEN));
    add_pixels(&joined, i, whole);
    add_pixels(&convex, i, whole & uncreased);
  }
  return (sc_spill){count_pixels(&on) * sc_square(pixel_size(view)),
                    overflow_through(&joined, &on, &square),
                    overflow_through(&convex, &on, &square)};
}
