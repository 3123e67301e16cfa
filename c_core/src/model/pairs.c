#include "model/pairs.h"

#include "base/sort.h"

/* In sizes. Partners are denser than the table's cells, so that a pair near a cell's border is
 * entered on both sides of it. */
constexpr float ANCHOR_SPACING = 0.07F;
constexpr float PARTNER_SPACING = 0.033F;
/* Points that a symmetry brings this close share an anchor. */
constexpr float SHARED_ANCHOR = 0.028F;
/* A cell with more entries per anchor than this, as of pairs on one plane, says nothing. */
constexpr float MOST_PER_ANCHOR = 1.5F;
constexpr float LEAST_TELLING = 0.01F; /* a share of all entries */
enum { MOST_TRAINING_PARTNERS = 3072, SEEN_SLOTS = 16384 };
static_assert(2 * SC_MOST_CREASES + MOST_TRAINING_PARTNERS < SEEN_SLOTS / 2,
              "the set stays sparse");

/* Partners of one kind, and the training views that see each. */
typedef struct partner_set {
  sc_points points;
  const uint64_t* views;
  bool on_edges;
} partner_set;

enum { PARTNER_SETS = 3 }; /* the surface, and the creases from either side */

typedef struct pair_job {
  spincue_isa isa;
  partner_set sets[PARTNER_SETS];
  size_t partners;
  uint32_t anchors[SC_MOST_ANCHORS]; /* among the first set */
  uint32_t* codes;                   /* per anchor, room for one per partner */
  uint32_t* counts;
} pair_job;

/* Lists an anchor's codes for the partners that some view sees with it, each vote once. */
static uint32_t list_codes(const pair_job* job, size_t anchor, uint32_t* listed) {
  uint32_t codes[MOST_TRAINING_PARTNERS + SC_MAX_LANES];
  uint32_t seen[SEEN_SLOTS] = {};
  const partner_set* surface = &job->sets[0];
  const sc_reference reference = {sc_get(surface->points.at, anchor),
                                  sc_get(surface->points.normal, anchor), 1};
  uint32_t count = 0;
  for (const partner_set* set = job->sets; set < job->sets + PARTNER_SETS; ++set) {
    SC_PICK(job->isa, sc_pair_codes)(reference, &set->points, set->on_edges, codes);
    for (size_t i = 0; i < set->points.count; ++i) {
      const uint64_t shared = surface->views[anchor] & set->views[i];
      if (codes[i] >> 6 == SC_PAIR_CELLS || !(shared & (shared - 1))) continue;
      const uint32_t vote = codes[i] / 2 + 1;
      uint32_t slot = vote * 2654435769U >> 18;
      while (seen[slot] != 0 && seen[slot] != vote) slot = (slot + 1) % SEEN_SLOTS;
      if (seen[slot] == 0) listed[count++] = codes[i];
      seen[slot] = vote;
    }
  }
  return count;
}

static void list_pairs(void* data, size_t begin, size_t end, int) {
  const pair_job* job = data;
  for (size_t i = begin; i < end; ++i)
    job->counts[i] = list_codes(job, job->anchors[i], job->codes + i * job->partners);
}

static size_t choose_anchors(const sc_surface* surface, const sc_turns* turns, uint32_t* anchors) {
  const bool symmetric = turns->count > 1 || turns->revolved;
  const size_t candidates =
      sc_surface_prefix(surface, ANCHOR_SPACING, (symmetric ? 2 : 1) * (size_t)SC_MOST_ANCHORS);
  size_t count = 0;
  for (uint32_t i = 0; i < candidates && count < SC_MOST_ANCHORS; ++i) {
    bool shared = false;
    for (size_t k = 0; k < count && symmetric && !shared; ++k)
      shared = sc_same_place(turns, &surface->points, anchors[k], i, SHARED_ANCHOR);
    if (!shared) anchors[count++] = i;
  }
  return count;
}

/* On a ball every cell is full and every vote is right, so there they are kept. */
static void empty_full_cells(uint32_t* sizes, size_t anchors) {
  float most = MOST_PER_ANCHOR * (float)anchors;
  float total = 0, telling = 0;
  for (size_t cell = 0; cell < SC_PAIR_CELLS; ++cell) {
    total += (float)sizes[cell];
    telling += (float)sizes[cell] > most ? 0 : (float)sizes[cell];
  }
  if (telling < LEAST_TELLING * total) most = SC_MOST_CELL_ENTRIES;
  for (size_t cell = 0; cell < SC_PAIR_CELLS; ++cell) sizes[cell] *= (float)sizes[cell] <= most;
}

bool sc_pairs_build(spincue_context* context, sc_arena* arena, const sc_surface* surface,
                    sc_vectors scanned, const sc_creases* creases, const sc_turns* turns,
                    sc_pairs* pairs) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  const sc_points spread = {sc_surface_prefix(surface, PARTNER_SPACING, MOST_TRAINING_PARTNERS),
                            surface->points.at, scanned};
  const sc_points reversed = {creases->points.count, creases->points.at,
                              sc_new_vectors(scratch, creases->points.count)};
  const size_t partners = spread.count + 2 * reversed.count;
  pair_job job = {context->isa,
                  {{spread, surface->views, false},
                   {creases->points, creases->views[0], true},
                   {reversed, creases->views[1], true}},
                  .partners = partners};
  const size_t anchors = choose_anchors(surface, turns, job.anchors);
  job.codes = SC_NEW(scratch, uint32_t, anchors* partners);
  job.counts = SC_NEW(scratch, uint32_t, anchors);
  uint32_t* next = SC_NEW(scratch, uint32_t, SC_PAIR_CELLS);
  *pairs = (sc_pairs){.anchor_count = anchors};
  pairs->anchors = SC_NEW(arena, sc_anchor, anchors);
  pairs->start = SC_ZEROS(arena, uint32_t, SC_PAIR_CELLS + 1);
  if (!sc_arena_ok(context, arena)) return false;
  for (size_t i = 0; i < reversed.count; ++i)
    sc_set(reversed.normal, i, v3_scale(sc_get(creases->points.normal, i), -1));
  if (!sc_parallel(context, anchors, 16, list_pairs, &job)) return false;

  for (size_t anchor = 0; anchor < anchors; ++anchor) {
    pairs->anchors[anchor] =
        (sc_anchor){sc_get(spread.at, job.anchors[anchor]), sc_get(scanned, job.anchors[anchor])};
    for (size_t i = 0; i < job.counts[anchor]; ++i)
      ++pairs->start[job.codes[anchor * partners + i] >> 6];
  }
  empty_full_cells(pairs->start, anchors);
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
