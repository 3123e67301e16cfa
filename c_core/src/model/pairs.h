/* Hough voting with oriented point pairs (Drost et al. 2010).
 *
 * Seen from a reference point, a partner is one spin-map sample (kept as distance and elevation)
 * plus the direction of its normal. That picks a cell of the model's table, whose entries each
 * vote for a model point and a turn about its normal. A partner on an edge has its tangent for a
 * normal, and cells of its own (Drost and Ilic 2012). */
#ifndef SC_MODEL_PAIRS_H
#define SC_MODEL_PAIRS_H

#include "base/dispatch.h"
#include "model/creases.h"
#include "model/turns.h"
#include "spatial/grid.h"

enum {
  SC_PAIR_DISTANCES = 12,
  SC_PAIR_ELEVATIONS = 11,
  SC_PAIR_TILTS = 11, /* on each of two axes */
  SC_FIRST_EDGE_CELL = SC_PAIR_DISTANCES * SC_PAIR_ELEVATIONS * SC_PAIR_TILTS * SC_PAIR_TILTS,
  SC_PAIR_CELLS = 2 * SC_FIRST_EDGE_CELL,
  SC_MOST_ANCHORS = 1024,
  SC_MOST_CELL_ENTRIES = 2 * SC_MOST_ANCHORS,
  /* More cost time and find no more, and a byte holds any count of votes. */
  SC_MOST_PARTNERS = 128,
  SC_MOST_EDGE_PARTNERS = 64
};

/* In sizes: the longest pair. Longer ones mostly reach into clutter. */
constexpr float SC_PAIR_REACH = 0.6F;

typedef struct sc_anchor {
  sc_v3 at;
  sc_v3 normal; /* as a scan would estimate it */
} sc_anchor;

typedef struct sc_pairs {
  size_t anchor_count; /* the surface points that votes go to */
  sc_anchor* anchors;
  size_t entry_count;
  uint32_t* start;   /* per cell, + 1 */
  uint16_t* entries; /* anchor * 64 + the partner's azimuth in 64ths of a turn */
} sc_pairs;

/* `scanned` has each surface point's normal as a scan would estimate it. */
bool sc_pairs_build(spincue_context* context, sc_arena* arena, const sc_surface* surface,
                    sc_vectors scanned, const sc_creases* creases, const sc_turns* turns,
                    sc_pairs* pairs);

typedef struct sc_reference {
  sc_v3 at, normal;
  float size; /* of the model, in the points' unit */
} sc_reference;

/* Writes cell * 64 + azimuth per partner; the cell is SC_PAIR_CELLS where there is no pair. */
SC_DECLARE_KERNEL(void, sc_pair_codes,
                  (sc_reference reference, const sc_points* partners, bool on_edges,
                   uint32_t* codes));

typedef struct sc_peak {
  sc_pose scene_from_model;
  float votes;
  float casters; /* the partners that voted at all */
  float chance;  /* the votes of an average pose */
} sc_peak;

enum { SC_PEAKS = 2 };

/* The best distinct poses that put the model through the reference point. Returns how many. */
SC_DECLARE_KERNEL(size_t, sc_vote,
                  (const sc_pairs* pairs, const sc_turns* turns, sc_reference reference,
                   const sc_points* partners, const sc_points* edges, sc_peak peaks[SC_PEAKS]));

#endif
