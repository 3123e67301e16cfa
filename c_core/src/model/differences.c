#include "model/differences.h"

/* A large difference is plain from a thin sample of the points. */
enum { MOST_OFF = 1536 };
/* In sizes: points that face opposite ways count as this far apart, since no view shows both. */
constexpr float ACROSS = 0.2F;

typedef struct off_point {
  uint32_t index;
  float gap, room2;
  sc_v3 at, normal;
} off_point;

/* Farthest-point sampling, with wide gaps preferred: a small hole must get points of its own
 * beside a large flange. */
sc_differences sc_find_differences(const sc_overlap* overlap, const sc_pose* move, size_t pool) {
  const sc_points* points = overlap->points;
  off_point off[MOST_OFF];
  size_t count = 0;
  for (uint32_t i = 0; i < points->count && count < sc_fewer(pool, MOST_OFF); ++i) {
    const sc_v3 at = sc_get(points->at, i);
    const float gap = sc_gap_at(overlap, sc_pose_apply(move, at), SC_MOST_GAP);
    if (gap > 0)
      off[count++] = (off_point){i, gap, 1, at, v3_scale(sc_get(points->normal, i), ACROSS / 2)};
  }
  sc_differences differences = {};
  for (size_t next = 0; count > 0 && differences.count < SC_DIFFERENCES;) {
    const off_point taken = off[next];
    differences.items[differences.count++] =
        taken.index | (uint32_t)(taken.gap / SC_MOST_GAP * 65535) << 16;
    off[next] = off[--count];
    float most = -1;
    for (size_t i = 0; i < count; ++i) {
      off[i].room2 = sc_min(off[i].room2, v3_distance2(off[i].at, taken.at) +
                                              v3_distance2(off[i].normal, taken.normal));
      const float worth = off[i].room2 * sc_square(off[i].gap);
      next = worth > most ? i : next;
      most = sc_max(most, worth);
    }
  }
  return differences;
}
