/* Every symmetry turns about the centroid, and is a power of a turn of prime order. Those are
 * tried about a spread of axes, and the model is aligned with itself from there. */
#include "model/symmetry.h"

#include "model/align.h"

/* In sizes. Nearly all of the turned surface must come this close to the original. */
constexpr float TOLERANCE = 0.015F;
constexpr float LEAST_MATCHED = 0.985F;
/* Axes closer than this cosine are one. */
constexpr float SAME_AXIS = 0.997F;
enum { AXES = 500, PRIMES = 4, MOST_ORDER = 24, QUICK_POINTS = 48, TEST_POINTS = 1024 };

typedef struct search {
  const sc_surface* surface;
  const sc_nearest* nearest;
  spincue_isa isa;
  sc_v3 axes[AXES * PRIMES]; /* zero where the try failed */
} search;

static sc_points leading(const search* job, size_t count) {
  sc_points points = job->surface->points;
  points.count = sc_fewer(points.count, count);
  return points;
}

static bool maps_onto_itself(const search* job, sc_m3 rotation, size_t count) {
  const sc_points points = leading(job, count);
  const sc_pose pose = {rotation, {0, 0, 0}, 1};
  uint32_t matched[TEST_POINTS + SC_MAX_LANES];
  const size_t on = SC_PICK(job->isa, sc_points_on_model)(job->nearest, &pose, points.at, 0,
                                                          points.count, TOLERANCE, matched);
  return (float)on >= LEAST_MATCHED * (float)points.count;
}

/* The one direction that R + R' - (trace - 1) I has. */
sc_v3 sc_turn_axis(sc_m3 r) {
  const float shift = r.x.x + r.y.y + r.z.z - 1;
  const sc_v3 rows[3] = {{2 * r.x.x - shift, r.x.y + r.y.x, r.x.z + r.z.x},
                         {r.x.y + r.y.x, 2 * r.y.y - shift, r.y.z + r.z.y},
                         {r.x.z + r.z.x, r.y.z + r.z.y, 2 * r.z.z - shift}};
  const sc_v3 longer = rows[rows[1].y > rows[0].x];
  return v3_unit(rows[2].z > sc_max(rows[0].x, rows[1].y) ? rows[2] : longer);
}

static void try_axes(void* data, size_t begin, size_t end, int) {
  search* job = data;
  static const float ORDERS[PRIMES] = {2, 3, 5, 7};
  const sc_points few = leading(job, QUICK_POINTS);
  const sc_points many = leading(job, TEST_POINTS);
  for (size_t i = begin; i < end; ++i) {
    const sc_v3 axis = v3_on_sphere((int)(i / PRIMES), 2 * AXES);
    sc_pose pose = {m3_turn(axis, 2 * SC_PI / ORDERS[i % PRIMES]), {0, 0, 0}, 1};
    job->axes[i] = (sc_v3){0, 0, 0};
    const sc_alignment rough = SC_PICK(job->isa, sc_align)(
        job->nearest, &few, (sc_align_plan){5, SC_NEAREST_REACH, 0.05F, true, false}, &pose);
    if (rough.support < 0.8F * (float)few.count) continue;
    SC_PICK(job->isa, sc_align)
    (job->nearest, &many, (sc_align_plan){3, 0.04F, 0.03F, true, false}, &pose);
    const bool turned = pose.rotation.x.x + pose.rotation.y.y + pose.rotation.z.z < 2.7F;
    if (turned && maps_onto_itself(job, pose.rotation, TEST_POINTS))
      job->axes[i] = sc_turn_axis(pose.rotation);
  }
}

static bool turns_onto_itself(const search* job, sc_v3 axis, float radians) {
  const sc_m3 rotation = m3_turn(axis, radians);
  return maps_onto_itself(job, rotation, QUICK_POINTS) &&
         maps_onto_itself(job, rotation, TEST_POINTS);
}

/* 0 for any angle, 1 for none. */
static uint32_t order_about(const search* job, sc_v3 axis) {
  bool any = true;
  for (int radians = 1; radians <= 4; ++radians)
    any = any && turns_onto_itself(job, axis, (float)radians);
  if (any) return 0;
  uint32_t order = MOST_ORDER;
  for (; order > 1; --order) {
    /* A small step may pass on its own by being small. */
    bool all = true;
    for (uint32_t steps = 1; steps <= order / 2; ++steps) {
      all = all && turns_onto_itself(job, axis, 2 * SC_PI * (float)steps / (float)order);
    }
    if (all) break;
  }
  return order;
}

/* About an axis of any angle, every other axis stands for a whole family: one of each is kept. */
static bool is_listed(const sc_symmetries* symmetries, sc_v3 axis) {
  for (uint32_t i = 0; i < symmetries->count; ++i) {
    if (fabsf(v3_dot(axis, symmetries->axes[i])) > SAME_AXIS) return true;
  }
  return symmetries->count > 1 && symmetries->orders[0] == 0;
}

bool sc_find_symmetries(spincue_context* context, const sc_surface* surface,
                        const sc_nearest* nearest, sc_symmetries* symmetries) {
  search job = {.surface = surface, .nearest = nearest, .isa = context->isa};
  *symmetries = (sc_symmetries){};
  if (!sc_parallel(context, (size_t)AXES * PRIMES, 16, try_axes, &job)) return false;
  for (int any_angle = 1; any_angle >= 0; --any_angle) {
    for (size_t i = 0; i < (size_t)AXES * PRIMES && symmetries->count < SPINCUE_MAX_SYMMETRIES;
         ++i) {
      const sc_v3 axis = job.axes[i];
      if (v3_dot(axis, axis) == 0 || is_listed(symmetries, axis)) continue;
      if (any_angle && !turns_onto_itself(&job, axis, 1)) continue;
      const uint32_t order = order_about(&job, axis);
      if (order == 1 || (order == 0) != any_angle) continue;
      symmetries->axes[symmetries->count] = axis;
      symmetries->orders[symmetries->count++] = order;
    }
  }
  return true;
}
