#include "model/pairs.h"

#include "base/sort.h"

/* In diameters. Partners are denser than the table's cells, so that a pair near a cell's border is
 * entered on both sides of it. */
static const float ANCHOR_SPACING = 0.05F;
static const float PARTNER_SPACING = 0.036F;
/* A cell with more entries per anchor than this, as of pairs on one plane, says nothing. */
static const float MOST_PER_ANCHOR = 1.5F;
enum { MOST_TRAINING_PARTNERS = 3072, SEEN_SLOTS = 8192 };

typedef struct pair_job {
  const sc_surface* surface;
  sc_points partners;
  spincue_isa isa;
  uint32_t* codes; /* per anchor, room for one per partner */
  uint32_t* counts;
} pair_job;

/* Lists each anchor's codes for the partners that some view sees with it, each vote once. */
static void list_pairs(void* data, size_t begin, size_t end, int worker) {
  (void)worker;
  const pair_job* job = data;
  const sc_points* partners = &job->partners;
  for (size_t anchor = begin; anchor < end; ++anchor) {
    uint32_t codes[MOST_TRAINING_PARTNERS + SC_MAX_LANES];
    uint32_t seen[SEEN_SLOTS] = {0};
    const sc_reference reference = {sc_get(partners->at, anchor), sc_get(partners->normal, anchor),
                                    1};
    SC_PICK(job->isa, sc_pair_codes)(reference, partners, codes);
    uint32_t* listed = job->codes + anchor * partners->count;
    job->counts[anchor] = 0;
    for (size_t i = 0; i < partners->count; ++i) {
      const uint64_t shared = job->surface->views[anchor] & job->surface->views[i];
      if (codes[i] >> 6 == SC_PAIR_CELLS || !(shared & (shared - 1))) continue;
      const uint32_t vote = codes[i] / 2 + 1;
      uint32_t slot = vote * 2654435769U >> 19;
      while (seen[slot] != 0 && seen[slot] != vote) slot = (slot + 1) % SEEN_SLOTS;
      if (seen[slot] == 0) listed[job->counts[anchor]++] = codes[i];
      seen[slot] = vote;
    }
  }
}

bool sc_pairs_build(spincue_context* context, sc_arena* arena, const sc_surface* surface,
                    sc_vectors scanned, sc_pairs* pairs) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  const size_t anchors = sc_surface_prefix(surface, ANCHOR_SPACING, SC_MOST_ANCHORS);
  const size_t partners = sc_surface_prefix(surface, PARTNER_SPACING, MOST_TRAINING_PARTNERS);
  pair_job job = {surface, {partners, surface->points.at, scanned}, context->isa, NULL, NULL};
  job.codes = SC_NEW(scratch, uint32_t, anchors * partners);
  job.counts = SC_NEW(scratch, uint32_t, anchors);
  uint32_t* next = SC_NEW(scratch, uint32_t, SC_PAIR_CELLS);
  *pairs = (sc_pairs){.anchor_count = anchors};
  pairs->normals = SC_NEW(arena, sc_v3, anchors);
  pairs->start = SC_ZEROS(arena, uint32_t, SC_PAIR_CELLS + 1);
  if (!sc_arena_ok(context, arena) || !sc_parallel(context, anchors, 16, list_pairs, &job))
    return false;

  for (size_t anchor = 0; anchor < anchors; ++anchor) {
    pairs->normals[anchor] = sc_get(scanned, anchor);
    for (size_t i = 0; i < job.counts[anchor]; ++i)
      ++pairs->start[job.codes[anchor * partners + i] >> 6];
  }
  for (size_t cell = 0; cell < SC_PAIR_CELLS; ++cell) {
    if ((float)pairs->start[cell] > MOST_PER_ANCHOR * (float)anchors) pairs->start[cell] = 0;
  }
  pairs->entry_count = sc_prefix_sum(pairs->start, SC_PAIR_CELLS);
  pairs->entries = SC_NEW(arena, uint16_t, pairs->entry_count);
  if (!sc_arena_ok(context, arena)) return false;
  memcpy(next, pairs->start, SC_PAIR_CELLS * sizeof *next);
  for (size_t anchor = 0; anchor < anchors; ++anchor) {
    for (size_t i = 0; i < job.counts[anchor]; ++i) {
      const uint32_t code = job.codes[anchor * partners + i];
      if (next[code >> 6] == pairs->start[(code >> 6) + 1]) continue;
      pairs->entries[next[code >> 6]++] = (uint16_t)(anchor << 6 | (code & 63));
    }
  }
  sc_arena_release(scratch, mark);
  return true;
}
