/* The .cue format, described in docs/cue-format.md. The mesh is the model or, without one, the
 * surface is. The rest is a cache that is rebuilt whenever it was made by another recipe. */
#include <zlib.h>

#include "model/model.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file's bytes are copied as they are");

static const char MAGIC[8] = {'S', 'P', 'I', 'N', 'C', 'U', 'E', 0x1A};
enum {
  FORMAT_VERSION = 2,
  /* Raise this with any change to what sc_model_build makes, or to how it is read. */
  RECIPE = 6
};

typedef struct header {
  char magic[8];
  uint32_t version, recipe;
  double centre[3], diameter;
  uint32_t point_count, closed;
  float spacing;
  uint32_t cache_bytes;
} header;
static_assert(sizeof(header) == 64, "the header has no padding");

/* One description of the layout serves measuring, writing and reading. */
typedef struct stream {
  const char* from;
  char* to;
  size_t size, at;
  sc_arena* arena; /* when reading */
  bool failed;
} stream;

static void transfer(stream* file, void* field, size_t bytes) {
  file->failed |= !field || bytes > file->size - file->at;
  if (file->failed) return;
  if (file->from) memcpy(field, file->from + file->at, bytes);
  if (file->to) memcpy(file->to + file->at, field, bytes);
  file->at += bytes;
}

/* When reading, makes the array, but only if the file has that many bytes left. */
static void* transfer_array(stream* file, void* array, size_t count, size_t size) {
  if (count == 0) return array;
  file->failed |= count > (file->size - file->at) / size;
  if (file->from && !file->failed) array = sc_arena_take(file->arena, count, size);
  transfer(file, array, count * size);
  return array;
}

static void transfer_count(stream* file, size_t* count) {
  uint32_t narrow = (uint32_t)*count;
  transfer(file, &narrow, sizeof narrow);
  *count = narrow;
}

static void transfer_vectors(stream* file, sc_vectors* vectors, size_t count) {
  vectors->x = transfer_array(file, vectors->x, count, sizeof(float));
  vectors->y = transfer_array(file, vectors->y, count, sizeof(float));
  vectors->z = transfer_array(file, vectors->z, count, sizeof(float));
}

static void transfer_points(stream* file, sc_points* points) {
  transfer_vectors(file, &points->at, points->count);
  transfer_vectors(file, &points->normal, points->count);
}

static void transfer_surface(stream* file, sc_surface* surface) {
  transfer_points(file, &surface->points);
  surface->views = transfer_array(file, surface->views, surface->points.count, sizeof(uint64_t));
}

static void transfer_creases(stream* file, const sc_nearest* nearest, sc_creases* creases) {
  transfer_count(file, &creases->points.count);
  const size_t count = creases->points.count;
  transfer_points(file, &creases->points);
  transfer_vectors(file, &creases->outward, count);
  for (int face = 0; face < 2; ++face)
    creases->views[face] = transfer_array(file, creases->views[face], count, sizeof(uint64_t));
  creases->nearest = transfer_array(file, creases->nearest,
                                    count ? sc_nearest_cell_count(nearest) : 0, sizeof(uint16_t));
}

static void transfer_mesh(stream* file, sc_mesh* mesh) {
  transfer_count(file, &mesh->vertex_count);
  transfer_count(file, &mesh->triangle_count);
  mesh->vertices = transfer_array(file, mesh->vertices, mesh->vertex_count, sizeof(sc_v3));
  mesh->corners = transfer_array(file, mesh->corners, 3 * mesh->triangle_count, sizeof(uint32_t));
}

static void transfer_rims(stream* file, sc_rims* rims) {
  transfer_count(file, &rims->points.count);
  transfer(file, &rims->length, sizeof rims->length);
  transfer_points(file, &rims->points);
  transfer_vectors(file, &rims->outward, rims->points.count);
  rims->span = transfer_array(file, rims->span, rims->points.count, sizeof(float));
  rims->clearance = transfer_array(file, rims->clearance, rims->points.count, sizeof(float));
}

static void transfer_detail(stream* file, spincue_model* model) {
  transfer(file, &model->axes, sizeof model->axes);
  transfer(file, &model->group, sizeof model->group);
  if (file->from) model->fine = model->surface;
  if (model->mesh.triangle_count == 0) return;
  transfer_count(file, &model->fine.points.count);
  transfer(file, &model->fine.spacing, sizeof model->fine.spacing);
  transfer_surface(file, &model->fine);
  transfer_rims(file, &model->rims);
  transfer_count(file, &model->similar.count);
  model->similar.poses =
      transfer_array(file, model->similar.poses, model->similar.count, sizeof(sc_self_similar));
}

/* `pairs` is a copy of the model's when writing, since a shared model must not be written to. */
static void transfer_cache(stream* file, spincue_model* model, sc_pairs* pairs) {
  uint32_t counts[2] = {(uint32_t)pairs->anchor_count, (uint32_t)pairs->entry_count};
  transfer(file, counts, sizeof counts);
  pairs->anchor_count = counts[0];
  pairs->entry_count = counts[1];
  pairs->anchors = transfer_array(file, pairs->anchors, pairs->anchor_count, sizeof(sc_anchor));
  pairs->start = transfer_array(file, pairs->start, SC_PAIR_CELLS + 1, sizeof(uint32_t));
  pairs->entries = transfer_array(file, pairs->entries, pairs->entry_count, sizeof(uint16_t));
  transfer(file, model->nearest.cells, sc_nearest_cell_count(&model->nearest) * sizeof(uint32_t));
  transfer(file, &model->classifier, sizeof model->classifier);
  transfer(file, &model->symmetries, sizeof model->symmetries);
  transfer(file, &model->words, sizeof model->words);
}

/* Writes all but the checksum or, with no bytes, only measures it. */
static size_t write_model(const spincue_model* model, char* bytes) {
  stream file = {.to = bytes, .size = SIZE_MAX, .at = sizeof(header)};
  sc_surface surface = model->surface;
  sc_pairs pairs = model->pairs;
  sc_mesh mesh = model->mesh;
  transfer_surface(&file, &surface);
  transfer(&file, &surface.diameter, sizeof surface.diameter);
  transfer_mesh(&file, &mesh);
  const size_t cache_start = file.at;
  sc_creases creases = model->creases;
  transfer_creases(&file, &model->nearest, &creases);
  transfer_cache(&file, (spincue_model*)model, &pairs);
  spincue_model copy = *model;
  transfer_detail(&file, &copy);
  header head = {.version = FORMAT_VERSION,
                 .recipe = RECIPE,
                 .diameter = model->frame.unit,
                 .point_count = (uint32_t)surface.points.count,
                 .closed = surface.closed,
                 .spacing = surface.spacing,
                 .cache_bytes = (uint32_t)(file.at - cache_start)};
  memcpy(head.magic, MAGIC, sizeof MAGIC);
  memcpy(head.centre, model->frame.origin, sizeof head.centre);
  if (bytes) memcpy(bytes, &head, sizeof head);
  return file.at;
}

static bool is_unit(sc_v3 vector) { return fabsf(v3_dot(vector, vector) - 1) < 1e-3F; }

static bool frame_is_sound(const sc_frame* frame) {
  const double offset = fabs(frame->origin[0]) + fabs(frame->origin[1]) + fabs(frame->origin[2]);
  return frame->unit > 1e-35 && frame->unit < 1e35 && offset < INFINITY;
}

static bool surface_is_sound(const sc_surface* surface) {
  bool sound = surface->spacing > 1e-3F && surface->spacing < 1 && surface->diameter > 0.99F &&
               surface->diameter < 1.01F * SC_MOST_DIAMETER;
  for (size_t i = 0; i < surface->points.count; ++i) {
    sound &= v3_length(sc_get(surface->points.at, i)) < 1.25F * SC_MOST_DIAMETER &&
             is_unit(sc_get(surface->points.normal, i));
  }
  return sound;
}

static bool mesh_is_sound(const sc_mesh* mesh) {
  bool sound = mesh->triangle_count <= SC_MOST_TRIANGLES;
  for (size_t i = 0; i < mesh->vertex_count; ++i)
    sound &= v3_length(mesh->vertices[i]) < 4 * SC_MOST_DIAMETER;
  for (size_t i = 0; i < 3 * mesh->triangle_count; ++i)
    sound &= mesh->corners[i] < mesh->vertex_count;
  return sound;
}

/* Everything that is used as an index or a rotation. Other numbers can only spoil results. */
static bool cache_is_sound(const spincue_model* model) {
  const sc_pairs* pairs = &model->pairs;
  const size_t points = model->surface.points.count;
  if (pairs->anchor_count > sc_fewer(points, SC_MOST_ANCHORS) ||
      model->symmetries.count > SPINCUE_MAX_SYMMETRIES) {
    return false;
  }
  unsigned faults = pairs->start[0] != 0 || pairs->start[SC_PAIR_CELLS] != pairs->entry_count;
  for (size_t i = 0; i < pairs->anchor_count; ++i) faults |= !is_unit(pairs->anchors[i].normal);
  for (size_t i = 0; i < SC_PAIR_CELLS; ++i)
    faults |= pairs->start[i + 1] - pairs->start[i] > SC_MOST_CELL_ENTRIES;
  uint16_t highest = 0;
  for (size_t i = 0; i < pairs->entry_count; ++i)
    highest = pairs->entries[i] > highest ? pairs->entries[i] : highest;
  const size_t cells = sc_nearest_cell_count(&model->nearest);
  for (size_t i = 0; i < cells; ++i) {
    const uint32_t cell = model->nearest.cells[i];
    faults |= (((cell + 1) & 0xFFFF) > (uint32_t)points) |
              ((((cell >> 16) + 1) & 0xFFFF) > (uint32_t)points);
  }
  const sc_creases* creases = &model->creases;
  for (size_t i = 0; i < cells && creases->points.count > 0; ++i)
    faults |= (uint16_t)(creases->nearest[i] + 1) > creases->points.count;
  return !faults && highest >> 6 < pairs->anchor_count;
}

static bool differences_are_sound(const sc_differences* differences, size_t points) {
  bool sound = differences->count <= SC_DIFFERENCES;
  for (size_t i = 0; i < SC_DIFFERENCES; ++i) sound &= (differences->items[i] & 0xFFFF) < points;
  return sound;
}

static bool is_motion(const sc_pose* pose) {
  return is_unit(pose->rotation.x) && is_unit(pose->rotation.y) &&
         v3_distance2(v3_cross(pose->rotation.x, pose->rotation.y), pose->rotation.z) < 1e-4F &&
         v3_length(pose->shift) < 4 * SC_MOST_DIAMETER && pose->scale == 1;
}

static bool detail_is_sound(const spincue_model* model) {
  const size_t points = model->fine.points.count;
  const sc_group* group = &model->group;
  bool sound = points > 0 && points <= SC_MOST_SURFACE_POINTS &&
               model->rims.points.count <= SC_MOST_RIMS &&
               model->similar.count <= SC_MOST_SELF_SIMILAR && group->order <= SC_MOST_ORDER &&
               group->coset_count - 1 < SC_MOST_COSETS && is_unit(group->axis.direction) &&
               v3_length(group->axis.point) < 4 * SC_MOST_DIAMETER;
  for (size_t i = 0; sound && i < group->coset_count; ++i) sound = is_motion(&group->cosets[i]);
  for (size_t i = 0; sound && i < model->similar.count; ++i) {
    const sc_self_similar* similar = &model->similar.poses[i];
    sound = is_motion(&similar->model_from_other) && differences_are_sound(&similar->own, points) &&
            differences_are_sound(&similar->other, points);
  }
  return sound;
}

static bool damaged(spincue_context* context, const spincue_model* model, const char* part) {
  return sc_arena_ok(context, &model->memory) &&
         sc_fail(context, SPINCUE_BAD_FILE, "the .cue file is damaged: its %s is not valid", part);
}

/* Trains again from the file's mesh, if it has one. */
static bool rebuild(spincue_context* context, spincue_model* model) {
  const sc_mesh mesh = model->mesh;
  if (mesh.triangle_count == 0) return sc_model_derive(context, model);
  double* points = SC_NEW(&context->scratch, double, 3 * mesh.vertex_count);
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < mesh.vertex_count; ++i)
    sc_frame_world(&model->frame, mesh.vertices[i], points + 3 * i);
  const spincue_cloud vertices = {.points = points,
                                  .count = mesh.vertex_count,
                                  .stride = 3 * sizeof *points,
                                  .scalar = SPINCUE_FLOAT64};
  if (sc_model_build(context, &vertices, mesh.corners, mesh.triangle_count, model)) return true;
  return sc_forgive(context, SPINCUE_BAD_GEOMETRY) && damaged(context, model, "mesh");
}

/* Reads all but the checksum. */
static bool read_model(spincue_context* context, const char* bytes, size_t size,
                       spincue_model* model) {
  header head;
  stream file = {.from = bytes, .size = size, .arena = &model->memory};
  transfer(&file, &head, sizeof head);
  if (file.failed) return damaged(context, model, "header");
  model->frame = (sc_frame){{head.centre[0], head.centre[1], head.centre[2]}, head.diameter};
  if (!frame_is_sound(&model->frame) || head.point_count < SC_LEAST_SURFACE_POINTS ||
      head.point_count > SC_MOST_SURFACE_POINTS) {
    return damaged(context, model, "header");
  }
  model->surface = (sc_surface){.points.count = head.point_count,
                                .spacing = head.spacing,
                                .diameter = 1,
                                .closed = head.closed};
  transfer_surface(&file, &model->surface);
  if (head.version > 1) transfer(&file, &model->surface.diameter, sizeof(float));
  if (file.failed || !surface_is_sound(&model->surface)) return damaged(context, model, "surface");
  if (head.version > 1) transfer_mesh(&file, &model->mesh);
  if (file.failed || !mesh_is_sound(&model->mesh)) return damaged(context, model, "mesh");
  if (head.cache_bytes != size - file.at) return damaged(context, model, "length");
  if (head.recipe != RECIPE || head.cache_bytes == 0) return rebuild(context, model);

  sc_nearest_lay_out(&model->memory, &model->surface, &model->nearest);
  transfer_creases(&file, &model->nearest, &model->creases);
  transfer_cache(&file, model, &model->pairs);
  transfer_detail(&file, model);
  if (file.failed || file.at != size || !cache_is_sound(model) || !detail_is_sound(model))
    return damaged(context, model, "cache");
  sc_creases_pack(&model->memory, &model->creases);
  sc_list_turns(&model->surface, &model->symmetries, &model->turns);
  return sc_model_complete(context, &model->memory, model);
}

static uint32_t checksum(const void* bytes, size_t size) {
  return (uint32_t)crc32_z(0, bytes, size);
}

size_t spincue_model_saved_size(const spincue_model* model) {
  return model ? write_model(model, nullptr) + sizeof(uint32_t) : 0;
}

spincue_status spincue_model_save(spincue_context* context, const spincue_model* model, void* bytes,
                                  size_t size) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (!sc_check_models(context, &model, 1)) return sc_end(context);
  const size_t needed = spincue_model_saved_size(model);
  if (!bytes || size < needed) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "saving the model needs a buffer of %zu bytes",
            needed);
  } else {
    const size_t written = write_model(model, bytes);
    const uint32_t sum = checksum(bytes, written);
    memcpy((char*)bytes + written, &sum, sizeof sum);
  }
  return sc_end(context);
}

static bool check_envelope(spincue_context* context, const char* bytes, size_t size) {
  if (!bytes && size > 0) return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the bytes are null");
  if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0) {
    return sc_fail(context, SPINCUE_BAD_FILE, "not a .cue file");
  }
  uint32_t version = 0;
  uint32_t sum = 0;
  if (size < sizeof(header) + sizeof sum)
    return sc_fail(context, SPINCUE_BAD_FILE, "the .cue file is cut short");
  memcpy(&version, bytes + offsetof(header, version), sizeof version);
  memcpy(&sum, bytes + size - sizeof sum, sizeof sum);
  if (version > FORMAT_VERSION) {
    return sc_fail(context, SPINCUE_NEWER_FILE,
                   "the .cue file has format version %u, newer than this release's %d", version,
                   FORMAT_VERSION);
  }
  if (version == 0 || sum != checksum(bytes, size - sizeof sum)) {
    return sc_fail(context, SPINCUE_BAD_FILE,
                   "the .cue file is damaged or cut short: its checksum is wrong");
  }
  return true;
}

spincue_status spincue_model_load(spincue_context* context, const void* bytes, size_t size,
                                  spincue_model** model) {
  spincue_model* made = sc_model_begin(context, model);
  if (made && check_envelope(context, bytes, size))
    read_model(context, bytes, size - sizeof(uint32_t), made);
  return sc_model_end(context, made, model);
}

/* A copy is a trip through the format; only the frame has a unit. */
spincue_status spincue_model_scale(spincue_context* context, const spincue_model* model,
                                   double factor, spincue_model** scaled) {
  spincue_model* made = sc_model_begin(context, scaled);
  if (!made || !sc_check_models(context, &model, 1)) return sc_model_end(context, made, scaled);
  sc_frame frame = model->frame;
  frame.unit *= factor;
  for (int axis = 0; axis < 3; ++axis) frame.origin[axis] *= factor;
  if (!frame_is_sound(&frame)) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "a model cannot be scaled by %g", factor);
  }
  char* bytes = SC_NEW(&context->scratch, char, spincue_model_saved_size(model));
  if (sc_ok(context) && read_model(context, bytes, write_model(model, bytes), made))
    made->frame = frame;
  return sc_model_end(context, made, scaled);
}
