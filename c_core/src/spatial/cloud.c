#include "spatial/cloud.h"

#include "base/sort.h"

enum { SURVEY_POINTS = 511 };
/* The share of points at either end of an axis that may be strays. */
static const float STRAY_SHARE = 0.02F;
/* In local units: a float still resolves a two-thousandth of one this far from the origin. */
static const double ORIGIN_STEP = 4096;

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

sc_survey sc_cloud_survey(const spincue_cloud* cloud, bool zero_is_missing) {
  sc_survey survey = {0};
  double points[SURVEY_POINTS][3];
  for (size_t part = 0; part < SURVEY_POINTS; ++part) {
    const size_t begin = cloud->count * part / SURVEY_POINTS;
    const size_t length = cloud->count * (part + 1) / SURVEY_POINTS - begin;
    /* A start that wanders within the part, lest all fall in one column of an image. */
    for (size_t step = 0; step < length; ++step) {
      const size_t index = begin + (part * 7919 + step) % length;
      if (sc_cloud_point(cloud, index, zero_is_missing, points[survey.points])) {
        ++survey.points;
        break;
      }
    }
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

void sc_source_read(const sc_source* source, size_t begin, size_t end, sc_vectors to) {
  if (!source->cloud) {
    memcpy(to.x, source->local.x + begin, (end - begin) * sizeof(float));
    memcpy(to.y, source->local.y + begin, (end - begin) * sizeof(float));
    memcpy(to.z, source->local.z + begin, (end - begin) * sizeof(float));
    return;
  }
  const spincue_cloud cloud = *source->cloud;
  const sc_frame frame = source->frame;
  const bool zero_is_missing = source->zero_is_missing;
  for (size_t i = begin; i < end; ++i) {
    double point[3];
    const bool valid = sc_cloud_point(&cloud, i, zero_is_missing, point);
    sc_set(to, i - begin, valid ? sc_frame_local(&frame, point) : (sc_v3){NAN, 0, 0});
  }
}
