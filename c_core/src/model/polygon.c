/* Cuts faces into triangles by clipping ears (Meisters 1975). A fan would cover a notch. */
#include "spatial/cloud.h"

typedef struct corner {
  double x, y; /* in the face's plane, where it runs anticlockwise */
  uint32_t previous, next;
  bool clipped;
  bool refused; /* found not to be an ear, which lasts until a neighbour is clipped */
} corner;

typedef struct outline {
  corner* corners;
  uint32_t* inward; /* only these corners can keep another from being an ear */
  size_t inward_count;
} outline;

static double turn(const corner* from, const corner* to, const corner* point) {
  return (to->x - from->x) * (point->y - from->y) - (to->y - from->y) * (point->x - from->x);
}

/* Drops the axis that the face most nearly looks along. */
static void flatten(const spincue_cloud* vertices, const uint32_t* face, uint32_t size,
                    outline* ring) {
  double origin[3];
  double at[3];
  double last[3] = {};
  double normal[3] = {};
  sc_cloud_point(vertices, face[0], false, origin);
  for (uint32_t i = 1; i < size; ++i) {
    sc_cloud_point(vertices, face[i], false, at);
    for (int axis = 0; axis < 3; ++axis) at[axis] -= origin[axis];
    for (int axis = 0; axis < 3; ++axis) {
      const int x = (axis + 1) % 3;
      const int y = (axis + 2) % 3;
      normal[axis] += last[x] * at[y] - last[y] * at[x];
    }
    memcpy(last, at, sizeof last);
  }
  int dropped = fabs(normal[1]) > fabs(normal[0]);
  if (fabs(normal[2]) > fabs(normal[dropped])) dropped = 2;
  const int x = (dropped + (normal[dropped] < 0 ? 2 : 1)) % 3;
  const int y = 3 - dropped - x;
  for (uint32_t i = 0; i < size; ++i) {
    sc_cloud_point(vertices, face[i], false, at);
    ring->corners[i] = (corner){at[x] - origin[x], at[y] - origin[y],
                                .previous = (i + size - 1) % size, .next = (i + 1) % size};
  }
  ring->inward_count = 0;
  for (uint32_t i = 0; i < size; ++i) {
    const corner* tip = &ring->corners[i];
    if (turn(&ring->corners[tip->previous], tip, &ring->corners[tip->next]) <= 0)
      ring->inward[ring->inward_count++] = i;
  }
}

static bool is_ear(const outline* ring, const corner* tip) {
  const corner* before = &ring->corners[tip->previous];
  const corner* after = &ring->corners[tip->next];
  if (!(turn(before, tip, after) >= 0)) return false;
  for (size_t i = 0; i < ring->inward_count; ++i) {
    const corner* other = &ring->corners[ring->inward[i]];
    /* The strict tests pass over the ear's own corners, and their twins at a bridge to a hole. */
    if (!other->clipped && turn(before, tip, other) > 0 && turn(tip, after, other) > 0 &&
        turn(after, before, other) >= 0)
      return false;
  }
  return true;
}

/* Returns the end of what it wrote. */
static uint32_t* clip_ears(outline* ring, const uint32_t* face, uint32_t size, uint32_t* to) {
  corner* corners = ring->corners;
  corner* tip = &corners[1];
  for (; size >= 3; --size) {
    /* A face that crosses itself may have no ear: after one lap, any corner will do. */
    for (uint32_t tries = 0; tries < size && (tip->refused || !is_ear(ring, tip)); ++tries) {
      tip->refused = true;
      tip = &corners[tip->next];
    }
    *to++ = face[tip->previous];
    *to++ = face[tip - corners];
    *to++ = face[tip->next];
    tip->clipped = true;
    corner* before = &corners[tip->previous];
    corner* after = &corners[tip->next];
    before->next = tip->next;
    after->previous = tip->previous;
    before->refused = after->refused = false;
    tip = after;
  }
  return to;
}

/* Finds the most corners of any face. */
static bool check_faces(spincue_context* context, const spincue_faces* faces, size_t vertex_count,
                        size_t* most) {
  const uint32_t* index = faces->corners;
  for (size_t face = 0; face < faces->count; ++face) {
    const size_t size = faces->sizes[face];
    if (size > SPINCUE_MAX_CORNERS) {
      return sc_fail(context, SPINCUE_TOO_LARGE, "face %zu has more than %u corners", face + 1,
                     SPINCUE_MAX_CORNERS);
    }
    if (size > 0 && !index)
      return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the faces' corners are null");
    if (size > *most) *most = size;
    for (size_t i = 0; i < size; ++i) {
      if (*index++ < vertex_count) continue;
      return sc_fail(context, SPINCUE_BAD_GEOMETRY,
                     "face %zu has an index out of range: there are %zu vertices", face + 1,
                     vertex_count);
    }
  }
  return true;
}

static bool triangulate(spincue_context* context, const spincue_cloud* vertices,
                        const spincue_faces* faces, uint32_t* triangles) {
  if (!faces || (faces->count > 0 && !faces->sizes))
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the faces are null");
  size_t most = 0;
  if (!check_faces(context, faces, vertices->count, &most)) return false;
  if (most < 3) return true;
  if (!triangles) return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the triangles are null");
  outline ring = {SC_NEW(&context->scratch, corner, most),
                  SC_NEW(&context->scratch, uint32_t, most), 0};
  if (!sc_ok(context)) return false;
  const uint32_t* face = faces->corners;
  for (size_t i = 0; i < faces->count; face += faces->sizes[i++]) {
    const uint32_t size = faces->sizes[i];
    if (size == 3) {
      memcpy(triangles, face, 3 * sizeof *face);
      triangles += 3;
    } else if (size > 3) {
      flatten(vertices, face, size, &ring);
      triangles = clip_ears(&ring, face, size, triangles);
    }
  }
  return true;
}

size_t spincue_triangle_count(const spincue_faces* faces) {
  size_t count = 0;
  for (size_t i = 0; faces && faces->sizes && i < faces->count; ++i)
    count += faces->sizes[i] > 2 ? faces->sizes[i] - 2 : 0;
  return count;
}

spincue_status spincue_triangulate(spincue_context* context, const spincue_cloud* vertices,
                                   const spincue_faces* faces, uint32_t* triangles) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (sc_cloud_check(context, vertices, "mesh")) triangulate(context, vertices, faces, triangles);
  return sc_end(context);
}
