#include "spatial/cloud.h"

#include "base/sort.h"

enum { SURVEY_POINTS = 511 };
/* The share of points at either end of an axis that may be strays. */
constexpr float STRAY_SHARE = 0.02F;
/* In local units: a float still resolves a two-thousandth of one this far from the origin. */
constexpr double ORIGIN_STEP = 4096;

bool sc_cloud_check(spincue_context* context, const spincue_cloud* cloud, const char* role) {
  const spincue_status invalid = SPINCUE_INVALID_ARGUMENT;
  if (!cloud) return sc_fail(context, invalid, "the %s is null", role);
  if (cloud->count > SPINCUE_MAX_POINTS) {
    return sc_fail(context, SPINCUE_TOO_LARGE, "the %s has %zu points; the limit is %u", role,
                   cloud->count, SPINCUE_MAX_POINTS);
  }
  if (cloud->count == 0) return true;
  if (!cloud->points) return sc_fail(context, invalid, "the %s's points are null", role);
  if (cloud->scalar != SPINCUE_FLOAT32 && cloud->scalar != SPINCUE_FLOAT64) {
    return sc_fail(context, invalid, "the %s's scalar type is unknown", role);
  }
  const size_t size = 3 * (cloud->scalar == SPINCUE_FLOAT64 ? sizeof(double) : sizeof(float));
  const size_t widest = PTRDIFF_MAX / cloud->count;
  if (cloud->stride < size || cloud->stride > widest) {
    return sc_fail(context, invalid, "the %s's stride of %zu does not suit points of %zu bytes",
                   role, cloud->stride, size);
  }
  if (cloud->normals && (cloud->normal_stride < sizeof(sc_v3) || cloud->normal_stride > widest)) {
    return sc_fail(context, invalid, "the %s's normal stride of %zu does not suit three floats",
                   role, cloud->normal_stride);
  }
  return true;
}

sc_v3 sc_cloud_normal(const spincue_cloud* cloud, size_t index) {
  sc_v3 normal = {0, 0, 0};
  if (cloud->normals) {
    memcpy(&normal, (const char*)cloud->normals + index * cloud->normal_stride, sizeof normal);
  }
  const float length = v3_length(normal);
  return length > 1e-12F && length < INFINITY ? v3_scale(normal, 1 / length) : (sc_v3){0, 0, 0};
}

size_t sc_cloud_point_in_part(const spincue_cloud* cloud, size_t part, size_t parts,
                              bool zero_is_missing, double point[3]) {
  const size_t begin = cloud->count * part / parts;
  const size_t end = cloud->count * (part + 1) / parts;
  /* A start that wanders within the part, lest all fall in one column of an image. */
  size_t index = begin + (end > begin ? part * 7919 % (end - begin) : 0);
  for (size_t left = end - begin; left > 0; --left) {
    if (sc_cloud_point(cloud, index, zero_is_missing, point)) return index;
    index = index + 1 < end ? index + 1 : begin;
  }
  return cloud->count;
}

sc_survey sc_cloud_survey(const spincue_cloud* cloud, bool zero_is_missing) {
  sc_survey survey = {};
  double points[SURVEY_POINTS][3];
  for (size_t part = 0; part < SURVEY_POINTS; ++part) {
    survey.points += sc_cloud_point_in_part(cloud, part, SURVEY_POINTS, zero_is_missing,
                                            points[survey.points]) < cloud->count;
  }
  for (int axis = 0; axis < 3; ++axis) {
    float offsets[SURVEY_POINTS];
    /* The second round works on small offsets, and so has the precision of a double. */
    for (int round = 0; round < 2; ++round) {
      for (size_t i = 0; i < survey.points; ++i) {
        offsets[i] = sc_clamp((float)(points[i][axis] - survey.median[axis]), -1e37F, 1e37F);
      }
      survey.median[axis] += sc_quantile(offsets, survey.points, 0.5F);
    }
    const double high = sc_quantile(offsets, survey.points, 1 - STRAY_SHARE);
    survey.extent = hypot(survey.extent, high - sc_quantile(offsets, survey.points, STRAY_SHARE));
  }
  return survey;
}

sc_frame sc_frame_near(const sc_survey* survey, double unit) {
  sc_frame frame = {.unit = unit};
  const double step = ORIGIN_STEP * unit;
  for (int axis = 0; axis < 3; ++axis)
    frame.origin[axis] = step * round(survey->median[axis] / step);
  return frame;
}
