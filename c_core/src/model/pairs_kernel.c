#include "base/wide_vec.h"
#include "model/pairs.h"

/* In sizes: a shorter pair has no direction to speak of. */
constexpr float SHORTEST_PAIR = 0.07F;
/* Cells per unit of the elevation's sine, and per radian of the partner's tilt. */
constexpr float ELEVATION_STEPS = 4.5F;
constexpr float TILT_STEPS = 2.4F;
/* A second peak is tried if it has this share of the first one's votes. */

constexpr float SECOND_PEAK = 0.85F;
enum {
  TURNS = 32,
  BATCH = 2048,
  SHORTS = 2 * SC_LANES,
  BYTES = 4 * SC_LANES,
  LEAST_VOTES = 4,
  MOST_VOTES = 6000, /* of one voter: half as many find less, and twice as many no more */
  AHEAD = 8,         /* cells */
  ROOM = SC_MOST_PARTNERS + SC_MOST_EDGE_PARTNERS + SC_MAX_LANES
};

/* atan2 in 64ths of a turn, good to a fiftieth of one. */
SC_INLINE sc_wi azimuth(sc_wf x, sc_wf y) {
  const sc_wf across = wf_abs(x);
  const sc_wf up = wf_abs(y);
  const sc_wf slope = wf_min(across, up) / wf_max(wf_max(across, up), wf_all(1e-20F));
  sc_wf angle = slope * (8 + (1 - slope) * (2.49F + 0.675F * slope));
  angle = wf_select(up > across, 16 - angle, angle);
  angle = wf_select(x < 0, 32 - angle, angle);
  return wi_from(wf_clamp(wf_flip(angle, y) + 64.5F, 0, 128)) & 63;
}

/* Zero is in the middle of a bin, so that a plane's noise does not straddle two. */
SC_INLINE sc_wi centred_bin(sc_wf value, int bins) {
  return wi_from(wf_clamp(value + (float)bins / 2, 0, (float)(bins - 1)));
}

void SC_KERNEL(sc_pair_codes)(sc_reference reference, const sc_points* partners, bool on_edges,
                              uint32_t* codes) {
  const sc_m3 basis = m3_about(reference.normal);
  const float shortest = SHORTEST_PAIR * reference.size;
  const float steps = SC_PAIR_DISTANCES / ((SC_PAIR_REACH - SHORTEST_PAIR) * reference.size);
  for (size_t i = 0; i < partners->count; i += SC_LANES) {
    const sc_w3 d = w3_turn(&basis, w3_sub(w3_get(partners->at, i), w3_of(reference.at)));
    const sc_w3 n = w3_turn(&basis, w3_get(partners->normal, i));
    const sc_wf alpha2 = wf_max(d.x * d.x + d.y * d.y, wf_all(1e-20F));
    const sc_wf distance = wf_sqrt(alpha2 + d.z * d.z);
    const sc_wf step = (distance - shortest) * steps;
    /* The partner's normal by Lambert's projection, along and across the pair. */
    const sc_wf tilt = TILT_STEPS * wf_sqrt(2 / (alpha2 * wf_max(1 + n.z, wf_all(1e-3F))));
    sc_wi cell = wi_from(wf_clamp(step, 0, SC_PAIR_DISTANCES - 1));
    cell = cell * SC_PAIR_ELEVATIONS +
           centred_bin(ELEVATION_STEPS * d.z / distance, SC_PAIR_ELEVATIONS);
    cell = cell * SC_PAIR_TILTS + centred_bin((n.x * d.x + n.y * d.y) * tilt, SC_PAIR_TILTS);
    cell = cell * SC_PAIR_TILTS + centred_bin((n.y * d.x - n.x * d.y) * tilt, SC_PAIR_TILTS);
    cell = wi_select((step >= 0) & (step < SC_PAIR_DISTANCES),
                     cell + (on_edges ? SC_FIRST_EDGE_CELL : 0), wi_all(SC_PAIR_CELLS));
    wi_store(codes + i, cell << 6 | azimuth(d.x, d.y));
  }
}

SC_INLINE void count_votes(const uint16_t* votes, size_t count, uint8_t* tally) {
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) ++tally[votes[i]];
}

/* The partners that vote, and their cells. */
typedef struct ballot {
  size_t count, votes;
  uint32_t begin[ROOM], size[ROOM], code[ROOM];
} ballot;

SC_INLINE int32_t votes_up_to(const ballot* cells, int32_t most) {
  sc_wi sum = {};
  for (size_t i = 0; i < cells->count; i += SC_LANES) {
    const sc_wi size = wi_load(cells->size + i);
    sum += size & (size <= most);
  }
  return (int32_t)wf_sum(wf_from(sum));
}

/* The fullest cells cost most and say least, so they are left out until the rest is affordable. */
static void fill_ballot(const sc_pairs* pairs, const uint32_t* codes, size_t count, ballot* cells) {
  cells->count = count;
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wi cell = wi_load(codes + i) >> 6;
    const sc_wi paired = wi_before(i, count) & (cell < SC_PAIR_CELLS);
    const sc_wide_row starts = gather_quads(pairs->start, cell & paired);
    wi_store(cells->begin + i, (sc_wi)starts.items[0]);
    wi_store(cells->size + i, ((sc_wi)starts.items[1] - (sc_wi)starts.items[0]) & paired);
  }
  int32_t most = SC_MOST_CELL_ENTRIES;
  int32_t votes = votes_up_to(cells, most);
  for (; votes > MOST_VOTES && most > 1; votes = votes_up_to(cells, most)) most = most * 3 / 4;
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const int32_t size = (int32_t)cells->size[i];
    const bool extra = size > most && votes + size <= MOST_VOTES && size <= 2 * most;
    votes += extra ? size : 0;
    __builtin_prefetch(pairs->entries + cells->begin[i]);
    cells->begin[kept] = cells->begin[i];
    cells->size[kept] = (uint32_t)size;
    cells->code[kept] = codes[i];
    kept += extra || (size > 0 && size <= most);
  }
  cells->count = kept;
  cells->votes = (size_t)votes;
}

/* Cells are short and uneven. Whole vectors of them are copied into one list, and only that is
 * counted, so that the counting loop has no branch to mispredict. */
static void cast_votes(const sc_pairs* pairs, const ballot* cells, uint8_t* tally) {
  uint16_t votes[BATCH + SC_MOST_CELL_ENTRIES + SHORTS];
  size_t waiting = 0;
  for (size_t i = 0; i < cells->count; ++i) {
    const uint16_t* entries = pairs->entries + cells->begin[i];
    const uint16_t azimuth = cells->code[i] & 63;
    const size_t size = cells->size[i];
    if (i + AHEAD < cells->count) {
      for (size_t line = 1; line < 4; ++line)
        __builtin_prefetch(pairs->entries + cells->begin[i + AHEAD] + 32 * line);
    }
    for (size_t k = 0; k < size; k += SHORTS) {
      const sc_wu16 entry = (sc_wu16)wi_load(entries + k);
      wi_store(votes + waiting + k, (sc_wi)(((entry & 0xFFC0) | ((entry - azimuth) & 63)) >> 1));
    }
    waiting += size;
    if (waiting < BATCH) continue;
    count_votes(votes, waiting, tally);
    waiting = 0;
  }
  count_votes(votes, waiting, tally);
}

/* A turn's votes plus the next turn's, which catches a peak that lies between two. */
SC_INLINE sc_wu8 paired_turns(const uint8_t* tally, size_t at) {
  static const uint8_t LAST[2 * TURNS] = {[TURNS - 1] = 255, [2 * TURNS - 1] = 255};
  const sc_wi last = wi_load(LAST + at % TURNS);
  const sc_wu8 own = (sc_wu8)wi_load(tally + at);
  const sc_wu8 next =
      (sc_wu8)wi_select(last, wi_load(tally + at + 1 - TURNS), wi_load(tally + at + 1));
  return wu8_add_saturating(own, next);
}

static sc_pose pose_of(const sc_pairs* pairs, sc_reference reference, const uint8_t* tally,
                       size_t bin) {
  const size_t anchor = bin / TURNS;
  const float own = tally[bin];
  const float next = tally[anchor * TURNS + (bin + 1) % TURNS];
  const float turn = (float)(bin % TURNS) + 0.25F + next / (own + next);
  const sc_m3 spin = m3_turn((sc_v3){0, 0, 1}, -turn * (2 * SC_PI / TURNS));
  const sc_m3 rotation = m3_multiply(m3_transpose(m3_about(reference.normal)),
                                     m3_multiply(spin, m3_about(pairs->anchors[anchor].normal)));
  const sc_v3 arm = m3_apply(rotation, pairs->anchors[anchor].at);
  return (sc_pose){rotation, v3_along(reference.at, arm, -reference.size), reference.size};
}

size_t SC_KERNEL(sc_vote)(const sc_pairs* pairs, const sc_turns* turns, sc_reference reference,
                          const sc_points* partners, const sc_points* edges,
                          sc_peak peaks[SC_PEAKS]) {
  uint32_t codes[ROOM];
  SC_KERNEL(sc_pair_codes)(reference, partners, false, codes);
  SC_KERNEL(sc_pair_codes)(reference, edges, true, codes + partners->count);
  ballot cells;
  fill_ballot(pairs, codes, partners->count + edges->count, &cells);
  if (cells.count < LEAST_VOTES) return 0;
  alignas(64) uint8_t padded[(SC_MOST_ANCHORS + 6) * TURNS];
  const size_t bins = pairs->anchor_count * TURNS;
  uint8_t* tally = (uint8_t*)memset(padded, 0, bins + 6 * TURNS) + 2 * TURNS;
  cast_votes(pairs, &cells, tally);

  sc_wu8 most = {};
  for (size_t at = 0; at < bins; at += BYTES) most = wu8_max(most, paired_turns(tally, at));
  uint8_t best = 0;
  for (int lane = 0; lane < BYTES; ++lane) best = most[lane] > best ? most[lane] : best;
  if (best < LEAST_VOTES) return 0;

  /* The bins near the best, as votes * 65536 + bin. */
  enum { MOST_RIVALS = 64 };
  uint32_t rivals[MOST_RIVALS + 1] = {};
  size_t rival_count = 1;
  const uint8_t least = (uint8_t)(SECOND_PEAK * (float)best);
  for (size_t at = 0; at < bins; at += BYTES) {
    const sc_wu8 sums = paired_turns(tally, at);
    for (unsigned left = wi_bits((sc_wi)(sums >= least) != 0); left; left &= left - 1) {
      for (size_t k = 0; k < 4; ++k) {
        const size_t lane = 4 * (size_t)__builtin_ctz(left) + k;
        const uint32_t rival = (uint32_t)sums[lane] << 16 | (uint32_t)(at + lane);
        rivals[0] = rival > rivals[0] ? rival : rivals[0];
        rivals[rival_count] = rival;
        rival_count += sums[lane] >= least && rival_count < MOST_RIVALS;
      }
    }
  }
  size_t count = 0;
  for (int tries = 0; tries < 6 && count < SC_PEAKS; ++tries) {
    uint32_t top = 0;
    for (size_t i = 0; i < rival_count; ++i) top = rivals[i] > top ? rivals[i] : top;
    if (top >> 16 < LEAST_VOTES) break;
    for (size_t i = 0; i < rival_count; ++i) {
      if ((rivals[i] & 0xFFFF) / TURNS == (top & 0xFFFF) / TURNS) rivals[i] = 0;
    }
    peaks[count] = (sc_peak){pose_of(pairs, reference, tally, top & 0xFFFF), (float)(top >> 16),
                             (float)cells.count, 2 * (float)cells.votes / (float)bins};
    count += count == 0 || !sc_same_placement(turns, &peaks[0].scene_from_model,
                                              &peaks[count].scene_from_model, 0.2F);
  }
  return count;
}
