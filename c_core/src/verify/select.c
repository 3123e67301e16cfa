/* The cost of a subset is minus the area that it explains, plus a price for area claimed twice.
 * Outliers and clutter enter through each hypothesis's score, which discounts its area. */
#include "verify/select.h"

#include "base/random.h"
#include "base/sort.h"
#include "model/align.h"
#include "spatial/bins.h"

/* Touching parts share this much of their points along the seam, at no cost. Bars that lie side by
 * side touch all along. */
constexpr float FREE_OVERLAP = 0.12F;
constexpr float FREE_BAR_OVERLAP = 0.25F;
/* Beyond that, a hypothesis is worth nothing once a further 1 / PRICE of it is shared. */
constexpr float PRICE = 5;
/* The temperature starts at this share of a hypothesis's worth, and falls by COOLING a sweep. */
constexpr float FIRST_TEMPERATURE = 0.3F;
constexpr float COOLING = 0.7F;
/* A hypothesis that shares this much with each of MOST_BETTERS worthier ones cannot win. Leaving it
 * out keeps the work linear when many models look alike. */
constexpr float SAME_POINTS = 0.6F;
/* Solids cannot overlap. Surface that is this many sizes inside another counts as SUNK_WEIGHT times
 * as much shared scan, since only a band of it shows in the table of nearest points. */
constexpr float SUNK_DEPTH = 0.045F;
constexpr float SUNK_WEIGHT = 4;
enum { SUNK_PROBES = 96, SWEEPS = 16, MOST_BETTERS = 4 };

typedef struct conflict {
  uint32_t with;
  float price; /* of what this one shares */
  float cost;  /* the higher of the two prices */
} conflict;

typedef struct problem {
  const sc_query* query;
  const sc_hypothesis* hypotheses;
  size_t count;    /* of those that score enough */
  uint32_t* order; /* their indices, worthiest first; everything below is by rank */
  float* worth;
  bool* outdone;
  float widest;    /* radius */
  sc_bins bins;    /* of the centres of those that compete */
  uint32_t* start; /* + 1: each one's conflicts */
  conflict* conflicts;
} problem;

static const sc_hypothesis* ranked(const problem* p, size_t rank) {
  return &p->hypotheses[p->order[rank]];
}

static float radius_of(const problem* p, size_t rank) {
  const sc_target* target = &p->query->targets[ranked(p, rank)->target];
  return target->model->nearest.radius * target->size;
}

/* Walks the hypotheses whose bounding balls meet that of one. */
typedef struct neighbour_walk {
  const problem* p;
  size_t rank;
  sc_row_walk rows;
  sc_range left;
} neighbour_walk;

static neighbour_walk neighbours_of(const problem* p, size_t rank) {
  return (neighbour_walk){p,
                          rank,
                          sc_grid_rows(&p->bins.grid, ranked(p, rank)->scene_from_model.shift,
                                       radius_of(p, rank) + p->widest),
                          {0, 0}};
}

static bool next_neighbour(neighbour_walk* walk, uint32_t* other) {
  const problem* p = walk->p;
  for (sc_range row;;
       walk->left = (sc_range){p->bins.grid.start[row.begin], p->bins.grid.start[row.end]}) {
    while (walk->left.begin < walk->left.end) {
      *other = p->bins.items[walk->left.begin++];
      if (*other != walk->rank && p->worth[*other] > 0 &&
          v3_distance2(ranked(p, walk->rank)->scene_from_model.shift,
                       ranked(p, *other)->scene_from_model.shift) <
              sc_square(radius_of(p, walk->rank) + radius_of(p, *other))) {
        return true;
      }
    }
    if (!sc_next_row(&walk->rows, &row)) return false;
  }
}

/* The share of a's surface that lies inside b. */
static float share_inside(const problem* p, size_t a, size_t b) {
  const sc_points* own = &p->query->targets[ranked(p, a)->target].model->surface.points;
  const spincue_model* other = p->query->targets[ranked(p, b)->target].model;
  if (!other->surface.closed) return 0;
  const sc_pose other_from_scene = sc_pose_inverse(&ranked(p, b)->scene_from_model);
  const sc_pose other_from_own = sc_pose_after(&other_from_scene, &ranked(p, a)->scene_from_model);
  return SC_PICK(p->query->context->isa, sc_share_inside)(
      &other->nearest, &other_from_own, own->at, sc_fewer(own->count, SUNK_PROBES),
      SUNK_DEPTH * sc_max(other_from_own.scale, 1));
}

static float price_of_sharing(const problem* p, size_t a, size_t b) {
  float share = sc_share_on(p->query, ranked(p, a), ranked(p, b));
  if (share < SAME_POINTS) share = sc_max(share, SUNK_WEIGHT * share_inside(p, a, b));
  const bool bar = p->query->targets[ranked(p, a)->target].model->long_axis.slides;
  return PRICE * sc_max(share - (bar ? FREE_BAR_OVERLAP : FREE_OVERLAP), 0) * p->worth[a];
}

static bool is_outdone(const problem* p, size_t rank) {
  int betters = 0;
  neighbour_walk walk = neighbours_of(p, rank);
  for (uint32_t other = 0; betters < MOST_BETTERS && next_neighbour(&walk, &other);) {
    const bool close =
        v3_distance2(ranked(p, rank)->scene_from_model.shift,
                     ranked(p, other)->scene_from_model.shift) < sc_square(radius_of(p, rank));
    betters += other < rank && close &&
               sc_share_on(p->query, ranked(p, rank), ranked(p, other)) > SAME_POINTS;
  }
  return betters == MOST_BETTERS;
}

static void mark_outdone(void* data, size_t begin, size_t end, int) {
  const problem* p = data;
  for (size_t rank = begin; rank < end; ++rank) p->outdone[rank] = is_outdone(p, rank);
}

static void count_conflicts(void* data, size_t begin, size_t end, int) {
  const problem* p = data;
  for (size_t a = begin; a < end; ++a) {
    p->start[a] = 0;
    neighbour_walk walk = neighbours_of(p, a);
    for (uint32_t b = 0; p->worth[a] > 0 && next_neighbour(&walk, &b);) ++p->start[a];
  }
}

static void price_conflicts(void* data, size_t begin, size_t end, int) {
  const problem* p = data;
  for (size_t a = begin; a < end; ++a) {
    conflict* next = p->conflicts + p->start[a];
    neighbour_walk walk = neighbours_of(p, a);
    for (uint32_t b = 0; p->worth[a] > 0 && next_neighbour(&walk, &b);)
      *next++ = (conflict){b, price_of_sharing(p, a, b), 0};
  }
}

static void settle_prices(void* data, size_t begin, size_t end, int) {
  const problem* p = data;
  for (size_t a = begin; a < end; ++a) {
    for (conflict* own = p->conflicts + p->start[a]; own < p->conflicts + p->start[a + 1]; ++own) {
      own->cost = own->price;
      for (size_t k = p->start[own->with]; k < p->start[own->with + 1]; ++k)
        own->cost = sc_max(own->cost, p->conflicts[k].with == a ? p->conflicts[k].price : 0);
    }
  }
}

/* Lists each hypothesis's conflicts. One that is outdone loses its worth, and has none. */
static bool find_conflicts(problem* p) {
  spincue_context* context = p->query->context;
  const sc_source centres = {p->count, .local = sc_new_vectors(&context->scratch, p->count)};
  if (!sc_ok(context)) return false;
  for (size_t rank = 0; rank < p->count; ++rank) {
    sc_set(centres.local, rank, ranked(p, rank)->scene_from_model.shift);
    p->widest = sc_max(p->widest, radius_of(p, rank));
  }
  if (!sc_bin(context, &context->scratch, &context->scratch, &centres, 2 * p->widest,
              SC_BIN_INDICES, &p->bins))
    return false;
  p->outdone = SC_NEW(&context->scratch, bool, p->count);
  if (!sc_parallel(context, p->count, 8, mark_outdone, p)) return false;
  for (size_t rank = 0; rank < p->count; ++rank) p->worth[rank] *= (float)!p->outdone[rank];
  if (!sc_parallel(context, p->count, 64, count_conflicts, p)) return false;
  p->conflicts = SC_NEW(&context->scratch, conflict, sc_prefix_sum(p->start, p->count));
  return sc_parallel(context, p->count, 2, price_conflicts, p) &&
         sc_parallel(context, p->count, 16, settle_prices, p);
}

/* Flips one hypothesis, and returns the change in cost. */
static float flip(const problem* p, uint8_t* state, size_t rank) {
  float cost = -p->worth[rank];
  for (size_t k = p->start[rank]; k < p->start[rank + 1]; ++k) {
    cost += state[p->conflicts[k].with] ? p->conflicts[k].cost : 0;
  }
  state[rank] ^= 1;
  return state[rank] ? cost : -cost;
}

/* Flips a hypothesis and lets its neighbours answer, since two rivals can only change places
 * together. The move is kept if the cost rises by less than `allowance`. */
static void try_move(const problem* p, uint8_t* state, size_t rank, float allowance,
                     uint32_t* flipped) {
  size_t count = 0;
  float change = flip(p, state, rank);
  flipped[count++] = (uint32_t)rank;
  for (int adding = 0; adding < 2; ++adding) {
    for (size_t k = p->start[rank]; k < p->start[rank + 1]; ++k) {
      const uint32_t other = p->conflicts[k].with;
      if (p->conflicts[k].cost == 0 || state[other] == adding || (adding && state[rank])) continue;
      const float answer = flip(p, state, other);
      if (answer >= 0) {
        state[other] ^= 1;
        continue;
      }
      change += answer;
      flipped[count++] = other;
    }
  }
  if (change < allowance) return;
  for (size_t k = 0; k < count; ++k) state[flipped[k]] ^= 1;
}

/* Simulated annealing, between sweeps that only go downhill. */
static void anneal(const problem* p, uint64_t seed, uint8_t* state, uint32_t* flipped) {
  float temperature = FIRST_TEMPERATURE;
  for (int sweep = -1; sweep < SWEEPS + 3; ++sweep) {
    const bool warm = sweep >= 0 && sweep < SWEEPS;
    for (size_t rank = 0; rank < p->count; ++rank) {
      if (p->worth[rank] == 0) continue;
      const float heat = warm ? -temperature * logf(1 - sc_random_unit(&seed)) : -1e-5F;
      try_move(p, state, rank, heat * p->worth[rank], flipped);
    }
    temperature *= COOLING;
  }
}

bool sc_select(const sc_query* query, const sc_hypothesis* hypotheses, size_t count,
               float min_score, uint64_t seed, uint8_t* accepted) {
  spincue_context* context = query->context;
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  problem p = {.query = query, .hypotheses = hypotheses};
  float* worth = SC_NEW(scratch, float, count);
  p.worth = SC_NEW(scratch, float, count);
  p.start = SC_NEW(scratch, uint32_t, count + 1);
  uint8_t* state = SC_ZEROS(scratch, uint8_t, count);
  uint32_t* flipped = SC_NEW(scratch, uint32_t, 2 * count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < count; ++i) {
    const float score = hypotheses[i].score;
    worth[i] = score >= min_score && score > 0 ? hypotheses[i].explained * score * score : 0;
    p.count += worth[i] > 0;
    accepted[i] = 0;
  }
  p.order = sc_rank(context, scratch, worth, count);
  if (!p.order) return false;
  for (size_t rank = 0; rank < p.count; ++rank) p.worth[rank] = worth[p.order[rank]];
  if (p.count > 0 && !find_conflicts(&p)) return false;
  anneal(&p, seed, state, flipped);
  for (size_t rank = 0; rank < p.count; ++rank) accepted[p.order[rank]] = state[rank];
  sc_arena_release(scratch, mark);
  return true;
}
