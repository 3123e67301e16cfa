/* Neighbours in the input mostly share a cell, so the table is touched once per run of them. */
#include "base/wide_vec.h"
#include "spatial/bins.h"

enum { ROOM = SC_BIN_BLOCK + 2 * SC_MAX_LANES, LONGEST_PROBE = 128, PREFETCH_AHEAD = 12 };

/* Sets values [begin, end) to first, first + step, ..., and may overwrite a vector beyond. */
SC_INLINE void fill_run(uint32_t* values, uint32_t begin, uint32_t end, uint32_t first,
                        uint32_t step) {
  sc_wu next = first + (sc_wu)wi_lanes() * step;
  for (uint32_t i = begin; i < end; i += SC_LANES) {
    wi_store(values + i, (sc_wi)next);
    next += SC_LANES * step;
  }
}

/* The cell and the 10-bit position within it. */
SC_INLINE sc_wi split(sc_wf position, sc_wi* within) {
  const sc_wf bounded = wf_clamp(position, -SC_GRID_REACH, SC_GRID_REACH);
  const sc_wi towards_zero = wi_from(bounded);
  const sc_wi cell = towards_zero + (wf_from(towards_zero) > bounded);
  *within = wi_from(wf_min((bounded - wf_from(cell)) * 1024, wf_all(1023)));
  return cell + SC_GRID_BIAS;
}

SC_INLINE sc_wi place_bits(sc_wi within, int axis) {
  return (within & 255) << 8 * axis | (within & 256) << (16 + axis) | (within & 512) << (18 + axis);
}

SC_INLINE size_t home_slot(uint64_t key, int slot_bits) {
  return (size_t)(key * 0x9E3779B97F4A7C15U >> (64 - slot_bits));
}

SC_INLINE uint32_t claim_slot(sc_bin_job* job, uint64_t key) {
  const size_t mask = ((size_t)1 << job->slot_bits) - 1;
  const size_t home = home_slot(key, job->slot_bits);
  for (size_t probe = 0; probe < LONGEST_PROBE; ++probe) {
    const size_t slot = (home + probe) & mask;
    uint64_t held = atomic_load_explicit(&job->slots[slot].key, memory_order_relaxed);
    if (held == 0 && atomic_compare_exchange_strong(&job->slots[slot].key, &held, key)) held = key;
    if (held == key) return (uint32_t)slot;
  }
  job->full = true;
  return SC_NONE;
}

static void count_block(sc_bin_job* job, size_t begin, size_t count) {
  float x[ROOM], y[ROOM], z[ROOM];
  uint32_t cells[3][ROOM], places[ROOM], runs[ROOM];
  const sc_vectors points = {x, y, z};
  SC_KERNEL(sc_source_read)(job->source, begin, begin + count, points);
  w3_set(points, count, w3_all(NAN, 0, 0));

  const sc_wf scale = wf_all(1 / job->bins->grid.size);
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_w3 p = w3_scale(w3_get(points, i), scale);
    const sc_wi valid = wf_abs(p.x) + wf_abs(p.y) + wf_abs(p.z) < (float)SC_GRID_REACH;
    sc_wi within[3];
    wi_store(cells[0] + 1 + i, valid & split(p.x, &within[0]));
    wi_store(cells[1] + 1 + i, valid & split(p.y, &within[1]));
    wi_store(cells[2] + 1 + i, valid & split(p.z, &within[2]));
    wi_store(places + i,
             place_bits(within[0], 0) | place_bits(within[1], 1) | place_bits(within[2], 2));
  }
  memcpy(job->places + begin, places, count * sizeof *places);
  uint8_t* voxel = job->bins->voxel + begin;
  for (size_t i = 0; i < count; ++i) voxel[i] = (uint8_t)sc_place_voxel(places[i]);

  size_t run_count = 0;
  cells[0][0] = cells[1][0] = cells[2][0] = SC_NONE;
  for (size_t i = 0; i < count; i += SC_LANES) {
    sc_wi differs = wi_all(0);
    for (int axis = 0; axis < 3; ++axis) {
      differs |= wi_load(cells[axis] + i) != wi_load(cells[axis] + i + 1);
    }
    run_count +=
        wi_pack(runs + run_count, wi_lanes() + (int32_t)i, wi_bits(differs & wi_before(i, count)));
  }
  runs[run_count] = (uint32_t)count;

  uint64_t keys[ROOM];
  for (size_t run = 0; run < run_count; ++run) {
    const uint32_t first = runs[run] + 1;
    keys[run] = sc_grid_key(cells[0][first], cells[1][first], cells[2][first]);
    __builtin_prefetch(&job->slots[home_slot(keys[run], job->slot_bits)], 1);
  }
  uint32_t* slots = places;
  for (size_t run = 0; run < run_count; ++run) {
    const uint32_t slot = keys[run] ? claim_slot(job, keys[run]) : SC_NONE;
    if (slot != SC_NONE) {
      atomic_fetch_add_explicit(&job->slots[slot].fill, runs[run + 1] - runs[run],
                                memory_order_relaxed);
    }
    fill_run(slots, runs[run], runs[run + 1], slot, 0);
  }
  memcpy(job->bins->cell + begin, slots, count * sizeof *slots);
}

void SC_KERNEL(sc_bin_count)(void* data, size_t begin, size_t end, int) {
  sc_bin_job* job = data;
  for (size_t at = begin; at < end && !job->full; at += SC_BIN_BLOCK) {
    count_block(job, at, sc_fewer(SC_BIN_BLOCK, end - at));
  }
}

/* Writes nothing past the run, where another thread's may lie. */
SC_INLINE void copy_run(const uint32_t* from, uint32_t length, uint32_t* to) {
  if (length < 4) {
    to[0] = from[0];
    to[length / 2] = from[length / 2];
    to[length - 1] = from[length - 1];
    return;
  }
  for (uint32_t i = 0; i + 4 < length; i += 4) memcpy(to + i, from + i, 4 * sizeof *to);
  memcpy(to + length - 4, from + length - 4, 4 * sizeof *to);
}

static void deal_block(const sc_bin_job* job, size_t begin, size_t count) {
  const sc_bins bins = *job->bins;
  uint32_t slots[ROOM], runs[ROOM], cells[ROOM] = {}, indices[ROOM];
  const bool places = job->content == SC_BIN_PLACES;
  if (!places) fill_run(indices, 0, (uint32_t)count, (uint32_t)begin, 1);
  const uint32_t* items = places ? job->places + begin : indices;
  memcpy(slots + 1, bins.cell + begin, count * sizeof *slots);
  wi_store(slots + 1 + count, wi_all(0));
  slots[0] = ~slots[1];
  size_t run_count = 0;
  for (size_t i = 0; i < count; i += SC_LANES) {
    const sc_wi differs = (wi_load(slots + i) != wi_load(slots + i + 1)) & wi_before(i, count);
    run_count += wi_pack(runs + run_count, wi_lanes() + (int32_t)i, wi_bits(differs));
  }
  runs[run_count] = (uint32_t)count;

  for (size_t run = 0; run < run_count; ++run) {
    const uint32_t ahead = slots[1 + runs[sc_fewer(run + PREFETCH_AHEAD, run_count - 1)]];
    if (ahead != SC_NONE) __builtin_prefetch(&job->slots[ahead], 1);
    const uint32_t slot = slots[1 + runs[run]];
    const uint32_t length = runs[run + 1] - runs[run];
    fill_run(cells, runs[run], runs[run + 1], slot == SC_NONE ? SC_NONE : job->slots[slot].cell, 0);
    if (slot == SC_NONE) continue;
    const uint32_t to =
        atomic_fetch_add_explicit(&job->slots[slot].fill, length, memory_order_relaxed);
    copy_run(items + runs[run], length, bins.items + to);
    for (uint32_t k = 0; bins.normals && k < length; ++k)
      bins.normals[to + k] = sc_source_normal(job->source, begin + runs[run] + k);
  }
  memcpy(bins.cell + begin, cells, count * sizeof *cells);
}

void SC_KERNEL(sc_bin_deal)(void* job, size_t begin, size_t end, int) {
  for (size_t at = begin; at < end; at += SC_BIN_BLOCK) {
    deal_block(job, at, sc_fewer(SC_BIN_BLOCK, end - at));
  }
}
