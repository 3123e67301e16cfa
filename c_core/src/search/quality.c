#include "search/quality.h"

#include "detail/examine.h"
#include "detail/uncertainty.h"
#include "model/align.h"

/* Another instance must hide this share of one, and this many of its points, to lie on it. */
constexpr float LEAST_COVER = 0.008F;
enum { LEAST_COVER_POINTS = 3 };
/* In sizes: a point this close to the coarse surface is on it, the scan's error aside. */
constexpr float COARSE_ERROR = 0.006F;

static void write_directions(const spincue_instance* instance, const sc_v3* directions, int count,
                             double to[3][3]) {
  for (int k = 0; k < count; ++k) {
    const double direction[3] = {directions[k].x, directions[k].y, directions[k].z};
    for (size_t row = 0; row < 3; ++row)
      to[k][row] = sc_inner(instance->scene_from_model + 4 * row, direction, 3);
  }
}

static void describe(const sc_query* query, const sc_hypothesis* found,
                     spincue_instance* instance) {
  const sc_frame* frame = &query->targets[found->target].model->frame;
  for (size_t row = 0; row < 3; ++row) {
    const double* pose = instance->scene_from_model + 4 * row;
    instance->centre[row] = sc_inner(pose, frame->origin, 3) + pose[3];
  }
  if (!found->detail.examined) return;
  /* The pose may since have been turned to one of its symmetric ones. */
  const sc_m3 turn =
      m3_multiply(m3_transpose(found->scene_from_model.rotation), found->detail.rotation);
  sc_uncertainty uncertainty = sc_uncertainty_of(query->context->isa, &found->detail.covariance);
  for (int k = 0; k < 3; ++k) {
    uncertainty.shifts[k] = m3_apply(turn, uncertainty.shifts[k]);
    uncertainty.turns[k] = m3_apply(turn, uncertainty.turns[k]);
  }
  instance->visible = sc_clamp(found->visible, 0, 1);
  instance->rival_poses = found->detail.undecided;
  instance->residual = found->detail.residual * frame->unit;
  instance->position_uncertainty = uncertainty.shift * frame->unit;
  instance->angle_uncertainty = uncertainty.turn * (180 / SC_PI);
  instance->free_shift_count = uncertainty.free_shift_count;
  instance->free_turn_count = uncertainty.free_turn_count;
  write_directions(instance, uncertainty.shifts, uncertainty.free_shift_count,
                   instance->free_shifts);
  write_directions(instance, uncertainty.turns, uncertainty.free_turn_count, instance->free_turns);
}

enum { MOST_COVERING = 32 };

typedef struct cover_job {
  const sc_query* query;
  const sc_finds* finds;
  spincue_instance* instances;
  size_t* lists; /* MOST_COVERING for each */
} cover_job;

static bool lies_on(const sc_query* query, const sc_hypothesis* other, sc_cover* cover) {
  const sc_pose back = sc_pose_inverse(&other->scene_from_model);
  const sc_vectors points = {cover->points[0], cover->points[1], cover->points[2]};
  uint32_t on[SC_COVER_POINTS + SC_MAX_LANES];
  const size_t count = SC_PICK(query->context->isa, sc_points_on_model)(
      &query->targets[other->target].model->nearest, &back, points, 0, cover->count,
      COARSE_ERROR + 3 * other->detail.residual, on);
  return count >= LEAST_COVER_POINTS && (float)count >= LEAST_COVER * (float)cover->looked_at;
}

static void list_covering(void* data, size_t begin, size_t end, int) {
  const cover_job* job = data;
  const sc_hypothesis* all = job->finds->hypotheses;
  for (size_t i = begin; i < end; ++i) {
    if (!all[i].detail.examined) continue;
    const sc_sighting sighting = sc_sighting_of(job->query, &all[i]);
    sc_cover cover;
    SC_PICK(job->query->context->isa, sc_find_cover)(&sighting, &cover);
    size_t* list = job->lists + MOST_COVERING * i;
    size_t count = 0;
    for (size_t k = 0; k < job->finds->count && count < MOST_COVERING && cover.count > 0; ++k) {
      if (k != i && all[k].detail.examined && lies_on(job->query, &all[k], &cover))
        list[count++] = k;
    }
    job->instances[i].covered_by = count > 0 ? list : nullptr;
    job->instances[i].covered_by_count = count;
  }
}

bool sc_report_quality(const sc_query* query, const sc_finds* finds, spincue_instance* instances) {
  for (size_t i = 0; i < finds->count; ++i) describe(query, &finds->hypotheses[i], &instances[i]);
  if (query->scene.pixels.width == 0) return true;
  cover_job job = {query, finds, instances,
                   SC_NEW(&query->context->results, size_t, MOST_COVERING * finds->count)};
  return sc_parallel(query->context, finds->count, 4, list_covering, &job);
}
