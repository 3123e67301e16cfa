/* The caller's points, read in place into a local float frame that has no unit. */
#ifndef SC_SPATIAL_CLOUD_H
#define SC_SPATIAL_CLOUD_H

#include <string.h>

#include "base/context.h"
#include "base/dispatch.h"
#include "base/vec.h"

/* local = (caller's - origin) / unit */
typedef struct sc_frame {
  double origin[3];
  double unit;
} sc_frame;

/* Points to read: local points or, if those are null, a cloud's. Normals are the cloud's if there
 * is one. */
typedef struct sc_source {
  size_t count;
  const spincue_cloud* cloud;
  sc_frame frame;
  bool zero_is_missing;
  sc_vectors local;
  const uint32_t* local_normals; /* packed, or null */
} sc_source;

/* Where a cloud's bulk lies, from a few hundred of its points. */
typedef struct sc_survey {
  size_t points; /* how many were looked at; 0 if none is valid */
  double median[3];
  double extent; /* diagonal of the box, strays aside */
} sc_survey;

/* Fails the call if the cloud's description is unusable. `role` names it in the message. */
bool sc_cloud_check(spincue_context* context, const spincue_cloud* cloud, const char* role);

/* False if the point is not finite, or is a missing return. */
static inline bool sc_cloud_point(const spincue_cloud* cloud, size_t index, bool zero_is_missing,
                                  double point[3]) {
  const char* bytes = (const char*)cloud->points + index * cloud->stride;
  if (cloud->scalar == SPINCUE_FLOAT64) {
    memcpy(point, bytes, 3 * sizeof *point);
  } else {
    float narrow[3];
    memcpy(narrow, bytes, sizeof narrow);
    for (int axis = 0; axis < 3; ++axis) point[axis] = narrow[axis];
  }
  const double size = fabs(point[0]) + fabs(point[1]) + fabs(point[2]);
  return size < INFINITY && (size > 0 || !zero_is_missing);
}

/* A unit vector, or zero if the cloud has no usable normal there. */
sc_v3 sc_cloud_normal(const spincue_cloud* cloud, size_t index);

/* Reads a valid point from one of `parts` equal runs of the cloud. Returns its index, or the
 * cloud's count if there is none. */
size_t sc_cloud_point_in_part(const spincue_cloud* cloud, size_t part, size_t parts,
                              bool zero_is_missing, double point[3]);

sc_survey sc_cloud_survey(const spincue_cloud* cloud, bool zero_is_missing);

/* A frame near the survey's median. Its origin is rounded, so point order rarely moves it. */
sc_frame sc_frame_near(const sc_survey* survey, double unit);

static inline sc_v3 sc_frame_local(const sc_frame* frame, const double point[3]) {
  const double scale = 1 / frame->unit;
  return (sc_v3){(float)((point[0] - frame->origin[0]) * scale),
                 (float)((point[1] - frame->origin[1]) * scale),
                 (float)((point[2] - frame->origin[2]) * scale)};
}

static inline void sc_frame_world(const sc_frame* frame, sc_v3 local, double point[3]) {
  point[0] = frame->origin[0] + frame->unit * local.x;
  point[1] = frame->origin[1] + frame->unit * local.y;
  point[2] = frame->origin[2] + frame->unit * local.z;
}

/* Writes points [begin, end) to the front of `to`; an invalid point has a NaN x. */
SC_DECLARE_KERNEL(void, sc_source_read,
                  (const sc_source* source, size_t begin, size_t end, sc_vectors to));

static inline bool sc_source_has_normals(const sc_source* source) {
  return source->cloud ? source->cloud->normals != nullptr : source->local_normals != nullptr;
}

/* Packed; 0 where unknown. */
static inline uint32_t sc_source_normal(const sc_source* source, size_t index) {
  return source->cloud ? sc_pack_unit(sc_cloud_normal(source->cloud, index))
                       : source->local_normals[index];
}

#endif
