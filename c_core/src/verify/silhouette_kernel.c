/* Profiles of the scan across the model's silhouette. No rule says what a right one looks like,
 * since each sensor blurs, fattens or loses an outline in its own way: a network reads them. */
#include "verify/wide_window.h"

/* A cosine: points that turn a little further from the sensor than edge-on are drawn too. */
constexpr float MOST_AWAY = 0.15F;
/* In sizes: the differences in depth at which the features are half way to their limits. */
constexpr float LEVEL_SCALE = 0.03F;
constexpr float HEIGHT_SCALE = 0.06F;
/* In pixels from the silhouette's last, outwards. */
static const int STEPS[] = {-5, -2, 0, 1, 2, 4, 7};
enum { STEP_COUNT = sizeof STEPS / sizeof *STEPS, RIM = 2, MOST_DRAWN = 4096, AREA = SIZE * SIZE };

/* The model's depths, with a pixel missing here and there. */
static void draw_model(const window* view, const sc_surface* surface, float* depths) {
  const size_t count = sc_surface_prefix(surface, pixel_size(view), MOST_DRAWN);
  int32_t pixels[MOST_DRAWN + SC_LANES];
  float drawn[MOST_DRAWN + SC_LANES];
  size_t kept = 0;
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_w3 point = w3_move(&view->from_model, w3_get(surface->points.at, i));
    const sc_wf away =
        w3_dot(w3_of(view->from_model.rotation.z), w3_get(surface->points.normal, i));
    sc_wi inside;
    const sc_wi pixel = window_pixel(view, point, &inside);
    const unsigned shown = wi_bits(inside & (away < MOST_AWAY) & wi_before(i, count));
    wi_pack(drawn + kept, (sc_wi)point.z, shown);
    kept += wi_pack(pixels + kept, pixel, shown);
  }
  for (size_t i = 0; i < kept; ++i) depths[pixels[i]] = sc_min(depths[pixels[i]], drawn[i]);
}

/* Gives an empty pixel its nearest neighbour's depth, and sets a bit for each that was drawn. */
static void fill_holes(const float* drawn, float* filled, uint64_t rows[SIZE]) {
  for (size_t i = 0; i < AREA; i += SC_LANES) {
    const sc_wf own = wf_load(drawn + i);
    const sc_wf beside = wf_min(wf_min(wf_load(drawn + i - 1), wf_load(drawn + i + 1)),
                                wf_min(wf_load(drawn + i - SIZE), wf_load(drawn + i + SIZE)));
    wf_store(filled + i, wf_select(own < INFINITY, own, beside));
    rows[i / SIZE] |= (uint64_t)wi_bits(own < INFINITY) << i % SIZE;
  }
}

SC_INLINE uint64_t widened(uint64_t row) { return row | row << 1 | row >> 1; }

/* `rows` has PAD empty rows before and after it. */
static void close_gaps(uint64_t* rows) {
  uint64_t outside[SIZE + 2];
  for (int y = -1; y <= SIZE; ++y) outside[y + 1] = ~widened(rows[y - 1] | rows[y] | rows[y + 1]);
  for (int y = 0; y < SIZE; ++y) rows[y] = ~widened(outside[y] | outside[y + 1] | outside[y + 2]);
}

/* The pixels of a row past which the silhouette plainly ends, in a quarter's direction. */
SC_INLINE uint64_t last_pixels(const uint64_t* row, int quarter) {
  if (quarter >= 2) {
    const ptrdiff_t way = quarter == 2 ? 1 : -1;
    return row[0] & ~row[way] & ~widened(row[2 * way]);
  }
  const uint64_t beside = row[-1] | row[0] | row[1];
  return row[0] & ~(quarter == 0 ? row[0] >> 1 | beside >> 2 : row[0] << 1 | beside << 2);
}

/* Spreads a quarter's profiles evenly over its pixels. False if it has none. */
static bool place_profiles(const uint64_t* rows, int quarter, int32_t places[SC_QUARTER_PROFILES]) {
  uint16_t listed[AREA / 2];
  size_t count = 0;
  for (int y = 0; y < SIZE; ++y) {
    for (uint64_t left = last_pixels(rows + y, quarter); left; left &= left - 1)
      listed[count++] = (uint16_t)(y * SIZE + __builtin_ctzll(left));
  }
  for (size_t k = 0; k < SC_QUARTER_PROFILES && count > 0; ++k)
    places[k] = listed[count * (2 * k + 1) / (2 * (size_t)SC_QUARTER_PROFILES)];
  return count > 0;
}

/* From -1 to 1, and 0 for what is not finite. */
SC_INLINE sc_wf squashed(sc_wf value, float scale) {
  return wf_where(wf_abs(value) < INFINITY, value / (wf_abs(value) + scale));
}

SC_INLINE sc_wf flag(sc_wi mask) { return wf_where(mask, wf_all(1)); }

typedef struct tracing {
  const window* view;
  const overlay* under;
  const float* model; /* its depths */
  slab floor;
} tracing;

/* Sets the features from `to` on, in the order of score/features.h. */
SC_INLINE void trace(const tracing* job, int quarter, sc_wi place, float* to) {
  const int axis = quarter / 2;
  const sc_wi along = axis ? place / SIZE : place % SIZE;
  const sc_wf rim = wf_gather(job->model, place);
  sc_wf scan[STEP_COUNT], own[RIM + 1];
  sc_wi grounded = {};
  for (int k = 0; k < STEP_COUNT; ++k, to += 3 * SC_PROFILES) {
    const sc_wi moved =
        wi_from(wf_clamp(wf_from(along + (quarter % 2 ? -STEPS[k] : STEPS[k])), 0, SIZE - 1));
    const sc_wi pixel = place + (moved - along) * (axis ? SIZE : 1);
    scan[k] = wf_gather(job->view->depth, pixel);
    sc_wf height = rim - scan[k];
    sc_wf level =
        wf_where(scan[k] < INFINITY, 1 / (1 + height * height * (1 / sc_square(LEVEL_SCALE))));
    if (k <= RIM) {
      own[k] = wf_gather(job->model, pixel);
      height = wf_select(own[k] < INFINITY, own[k], rim) - scan[k];
      level = flag(wi_gather(job->under->on, pixel));
    }
    wf_store(to, wf_clamp(level, 0, 1));
    wf_store(to + SC_PROFILES, squashed(height, HEIGHT_SCALE));
    wf_store(to + 2 * SC_PROFILES, flag(scan[k] == INFINITY));
    if (k != STEP_COUNT - 2) continue;
    const float middle = (SIZE - 1) / 2.0F;
    const sc_w3 ray = {(wf_from(pixel % SIZE) - middle) * job->view->slopes[0],
                       (wf_from(pixel / SIZE) - middle) * job->view->slopes[1], wf_all(1)};
    grounded = in_slab(&job->floor, w3_scale(ray, scan[k]));
  }
  const sc_wf rest[] = {
      wf_select(own[1] < INFINITY, squashed(rim - own[1], HEIGHT_SCALE), wf_all(-1)),
      wf_select(own[0] < INFINITY, squashed(rim - own[0], HEIGHT_SCALE), wf_all(-1)),
      squashed(scan[RIM + 2] - scan[RIM - 1], HEIGHT_SCALE),
      squashed(scan[STEP_COUNT - 1] - scan[STEP_COUNT - 2], LEVEL_SCALE),
      flag(grounded),
      squashed(wf_all(pixel_side(job->view, axis) - 0.02F), 0.02F)};
  static_assert(3 * STEP_COUNT + sizeof rest / sizeof *rest == SC_PROFILE_INPUTS, "as listed");
  for (size_t k = 0; k < sizeof rest / sizeof *rest; ++k) wf_store(to + k * SC_PROFILES, rest[k]);
}

void SC_KERNEL(sc_trace_profiles)(const window* view, const overlay* model,
                                  const sc_inspection* inspection, sc_profiles* profiles) {
  float drawn[AREA + 2 * SIZE], filled[AREA];
  uint64_t rows[SIZE + 2 * PAD] = {};
  for (size_t i = 0; i < sizeof drawn / sizeof *drawn; i += SC_LANES)
    wf_store(drawn + i, wf_all(INFINITY));
  draw_model(view, &inspection->target->model->surface, drawn + SIZE);
  fill_holes(drawn + SIZE, filled, rows + PAD);
  close_gaps(rows + PAD);
  const tracing job = {view, model, filled,
                       slab_of(view, &inspection->ground, inspection->tolerance)};
  memset(profiles, 0, sizeof *profiles);
  for (int quarter = 0; quarter < SC_QUARTERS; ++quarter) {
    int32_t places[SC_QUARTER_PROFILES];
    if (!place_profiles(rows + PAD, quarter, places)) continue;
    for (int first = 0; first < SC_QUARTER_PROFILES; first += SC_LANES) {
      trace(&job, quarter, wi_load(places + first),
            (float*)profiles + quarter * SC_QUARTER_PROFILES + first);
    }
  }
}
