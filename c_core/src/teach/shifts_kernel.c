#include "base/wide_vec.h"
#include "teach/shifts.h"

constexpr float LIKE_NORMALS = 0.94F; /* the cosine */
enum {
  SIDE = 24, /* bins on each axis, from -1 to 1 size */
  BINS = SIDE * SIDE * SIDE,
  VOTERS = 160,
  /* A vote is its bin, then its voter, then the point that it is for. */
  POINT_BITS = 9,
  BIN_SHIFT = POINT_BITS + 8
};
static_assert(SC_VOTED_FOR <= 1 << POINT_BITS && VOTERS < 256);

SC_INLINE sc_wi bin_along(sc_wf shift) {
  return wi_from(wf_clamp((shift + 1) * (SIDE / 2.0F), 0, SIDE - 1));
}

static size_t list_votes(const sc_points* a, sc_v3 point, sc_v3 normal, int32_t voter,
                         int32_t* votes) {
  const size_t end = sc_fewer(a->count, SC_VOTED_FOR);
  size_t count = 0;
  for (size_t i = 0; i < end; i += SC_LANES) {
    const sc_wi like =
        (w3_dot(w3_of(normal), w3_get(a->normal, i)) >= LIKE_NORMALS) & wi_before(i, end);
    if (!wi_bits(like)) continue;
    const sc_w3 shift = w3_sub(w3_get(a->at, i), w3_of(point));
    const sc_wi bin = (bin_along(shift.z) * SIDE + bin_along(shift.y)) * SIDE + bin_along(shift.x);
    count +=
        wi_pack(votes + count, bin << BIN_SHIFT | voter << POINT_BITS | (wi_lanes() + (int32_t)i),
                wi_bits(like));
  }
  return count;
}

static int32_t take_peak(uint8_t* voters) {
  uint8_t most = 0;
  for (size_t bin = 0; bin < BINS; ++bin) most = voters[bin] > most ? voters[bin] : most;
  uint8_t* peak = memchr(voters, most, BINS);
  *peak = 0;
  return (int32_t)(peak - voters);
}

static sc_v3 mean_shift(const sc_points* a, const sc_v3* turned, const int32_t* votes, size_t count,
                        int32_t bin) {
  sc_v3 sum = {};
  float members = 0;
  for (size_t i = 0; i < count; i += SC_LANES) {
    for (unsigned left = wi_bits(wi_load(votes + i) >> BIN_SHIFT == bin); left; left &= left - 1) {
      const int32_t vote = votes[i + (size_t)__builtin_ctz(left)];
      sum = v3_add(
          sum, v3_sub(sc_get(a->at, vote % (1 << POINT_BITS)), turned[vote >> POINT_BITS & 255]));
      ++members;
    }
  }
  return v3_scale(sum, 1 / sc_max(members, 1));
}

void SC_KERNEL(sc_vote_for_shifts)(const sc_points* a, const sc_points* b, sc_m3 rotation,
                                   sc_v3 shifts[SC_SHIFTS]) {
  sc_v3 turned[VOTERS];
  int32_t votes[VOTERS * SC_VOTED_FOR + SC_LANES];
  uint8_t voters[BINS] = {}, last_voter[BINS] = {};
  size_t count = 0;
  for (size_t voter = 0; voter < sc_fewer(b->count, VOTERS); ++voter) {
    turned[voter] = m3_apply(rotation, sc_get(b->at, voter));
    const size_t end =
        count + list_votes(a, turned[voter], m3_apply(rotation, sc_get(b->normal, voter)),
                           (int32_t)voter, votes + count);
    /* A voter counts once in a bin, however many points it matches on a plane. */
    for (; count < end; ++count) {
      const int32_t bin = votes[count] >> BIN_SHIFT;
      voters[bin] += last_voter[bin] != voter + 1;
      last_voter[bin] = (uint8_t)(voter + 1);
    }
  }
  wi_store(votes + count, wi_all(-1));
  for (int k = 0; k < SC_SHIFTS; ++k)
    shifts[k] = mean_shift(a, turned, votes, count, take_peak(voters));
}
