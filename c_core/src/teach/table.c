/* Planes by random sample consensus (Fischler and Bolles 1981), then the bodies above each as
 * connected regions of a map of it. */
#include "teach/table.h"

#include "base/random.h"
#include "base/sort.h"
#include "spatial/fit.h"

enum {
  SAMPLES = 4096,
  TRIALS = 200,
  MOST_PLANES = 3, /* a wall or a floor may be larger than the table */
  REFITS = 4,
  LEAST_PART_POINTS = 100,
  MOST_MAP_SIDE = 1024,
  /* Of eight directions from the part, those in which table must show. Its shadow hides some. */
  LEAST_SIDES = 7
};
/* In extents: how far from a trial plane a point supports it. */
constexpr float TRIAL_BAND = 0.004F;
/* The clearance is this many median distances of the table's points, about four deviations. On a
 * scan with no noise it is a share of the spacing. */
constexpr float CLEARANCE_MEDIANS = 6;
constexpr float CLEARANCE_SPACINGS = 0.2F;
/* In spacings: the map's cells bridge dropped and mixed pixels. */
constexpr float MAP_CELL = 2.5F;
/* In clearances: a swell of the sensor's error is never this high. */
constexpr float LEAST_PART_HEIGHT = 1.5F;
/* In radii of the part: the table within this is the one that it lies on, though the whole bends.
 */
constexpr float NEARBY = 2;

typedef struct sample {
  size_t count;
  sc_v3* at;
  float* distances;
} sample;

static bool read_point(const sc_scene* scene, size_t index, sc_v3* point) {
  const sc_source* source = &scene->points;
  if (source->local.x) {
    *point = sc_get(source->local, index);
    return !isnan(point->x);
  }
  double world[3];
  if (!sc_cloud_point(source->cloud, index, true, world)) return false;
  *point = sc_frame_local(&scene->frame, world);
  return v3_length(*point) < SC_GRID_REACH;
}

static float spacing_of(const sc_scene* scene) {
  return (float)(scene->report.scan_spacing / scene->frame.unit);
}

/* An even choice among the points within `radius` of `centre`. */
static void draw_sample(const sc_scene* scene, sc_v3 centre, float radius, sample* drawn) {
  uint64_t seed = 1;
  uint32_t seen = 0;
  for (size_t i = 0; i < scene->points.count; ++i) {
    sc_v3 point;
    if (!read_point(scene, i, &point) || v3_distance2(point, centre) > sc_square(radius)) continue;
    const uint32_t slot = seen < SAMPLES ? seen : sc_random_below(&seed, seen + 1);
    if (slot < SAMPLES) drawn->at[slot] = point;
    ++seen;
  }
  drawn->count = sc_fewer(seen, SAMPLES);
}

/* Fits the plane again to the points within its clearance, and measures that anew. */
static void refit(const spincue_context* context, const sc_scene* scene, const sample* drawn,
                  sc_table* table) {
  for (int round = 0; round < REFITS; ++round) {
    sc_moments moments[SC_MAX_LANES] = {};
    size_t count = 0;
    for (size_t i = 0; i < drawn->count; ++i) {
      const float distance = fabsf(sc_height(table, drawn->at[i]));
      if (distance > table->clearance) continue;
      drawn->distances[count++] = distance;
      sc_moments_merge(moments, &(sc_moments){.count = 1, .mean = drawn->at[i]});
    }
    if (count < 3) return;
    sc_fit fits[SC_MAX_LANES];
    SC_PICK(context->isa, sc_fit_planes)(moments, 1, fits);
    *table = (sc_table){moments->mean, v3_facing(fits->normal, table->up),
                        sc_max(CLEARANCE_MEDIANS * sc_quantile(drawn->distances, count, 0.5F),
                               CLEARANCE_SPACINGS * spacing_of(scene))};
  }
}

/* Finds the plane with the most points, and takes those out of the sample. */
static sc_table take_plane(const spincue_context* context, const sc_scene* scene, sample* drawn) {
  const float band = TRIAL_BAND * (float)(scene->report.extent / scene->frame.unit);
  sc_table best = {.up = {0, 0, 1}, .clearance = band};
  float most = 0;
  uint64_t seed = 1;
  for (int trial = 0; trial < TRIALS; ++trial) {
    sc_v3 corners[3];
    for (int k = 0; k < 3; ++k) corners[k] = drawn->at[sc_random_below(&seed, drawn->count)];
    const sc_table plane = {
        corners[0],
        v3_unit(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]))), band};
    float support = 0;
    for (size_t i = 0; i < drawn->count; ++i)
      support += sc_max(0, band - fabsf(sc_height(&plane, drawn->at[i])));
    if (support > most) best = plane;
    most = sc_max(most, support);
  }
  refit(context, scene, drawn, &best);
  /* Up is towards the sensor or, in a merged scan, where most of the rest is. */
  float side = scene->has_viewpoint ? sc_height(&best, scene->viewpoint) : 0;
  size_t left = 0;
  for (size_t i = 0; i < drawn->count; ++i) {
    const float height = sc_height(&best, drawn->at[i]);
    if (fabsf(height) <= best.clearance) continue;
    drawn->at[left++] = drawn->at[i];
    if (!scene->has_viewpoint) side += copysignf(1, height);
  }
  drawn->count = left;
  best.up = v3_scale(best.up, copysignf(1, side));
  return best;
}

/* The table as the sensor sees it, so that a body is one region even where it hides itself. */
typedef struct table_map {
  const sc_scene* scene;
  const sc_table* table;
  sc_m3 axes;
  float cell;
  uint32_t side;
  uint32_t* counts;  /* per cell, of the points above the table */
  uint32_t* regions; /* per cell: 1 + the first cell of its region, or 0 */
  uint32_t* queue;
} table_map;

/* In cells from the map's middle. */
static sc_v3 on_map(const table_map* map, sc_v3 point) {
  const sc_scene* scene = map->scene;
  const sc_v3 ray =
      scene->has_viewpoint ? sc_camera_towards(&scene->pixels.camera, point) : map->table->up;
  const sc_v3 foot =
      v3_along(point, ray, -sc_height(map->table, point) / v3_dot(ray, map->table->up));
  if (!(v3_dot(ray, map->table->up) > 0)) return (sc_v3){INFINITY, INFINITY, 0};
  return v3_scale(m3_apply(map->axes, v3_sub(foot, map->table->point)), 1 / map->cell);
}

/* What is off the map goes to its first cell. The map's outermost cells stay empty. */
static uint32_t cell_of(const table_map* map, sc_v3 point) {
  const sc_v3 at = on_map(map, point);
  const float half = (float)map->side / 2;
  if (!(fabsf(at.x) < half - 2 && fabsf(at.y) < half - 2)) return 0;
  return (uint32_t)(at.y + half) * map->side + (uint32_t)(at.x + half);
}

/* Returns how many points the region has. */
static size_t flood(const table_map* map, uint32_t first) {
  size_t points = 0;
  size_t queued = 1;
  map->queue[0] = first;
  map->regions[first] = first + 1;
  for (size_t next = 0; next < queued; ++next) {
    points += map->counts[map->queue[next]];
    for (uint32_t k = 0; k < 9; ++k) {
      const uint32_t cell = map->queue[next] + (k / 3 - 1) * map->side + k % 3 - 1;
      if (cell == 0 || map->counts[cell] == 0 || map->regions[cell]) continue;
      map->regions[cell] = first + 1;
      map->queue[queued++] = cell;
    }
  }
  return points;
}

typedef struct body {
  sc_moments moments;
  sc_v3 low, high; /* on the map */
  float height;
} body;

static body label_region(const table_map* map, uint32_t region, uint8_t* labels) {
  body found = {.low = {INFINITY, INFINITY, 0}, .high = {-INFINITY, -INFINITY, 0}};
  for (size_t i = 0; i < map->scene->points.count; ++i) {
    sc_v3 point;
    labels[i] = SPINCUE_TEACH_OTHER;
    if (!read_point(map->scene, i, &point)) continue;
    const float height = sc_height(map->table, point);
    if (fabsf(height) <= map->table->clearance) labels[i] = SPINCUE_TEACH_TABLE;
    if (height <= map->table->clearance || map->regions[cell_of(map, point)] != region) continue;
    labels[i] = SPINCUE_TEACH_PART;
    sc_moments_merge(&found.moments, &(sc_moments){.count = 1, .mean = point});
    found.low = v3_least(found.low, on_map(map, point));
    found.high = v3_most(found.high, on_map(map, point));
    found.height = sc_max(found.height, height);
  }
  return found;
}

/* A wall, a fixture at the table's edge and a part that is half out of view are not. */
static bool is_surrounded(const table_map* map, const body* part, const uint8_t* labels) {
  unsigned sides = 0;
  for (size_t i = 0; i < map->scene->points.count; ++i) {
    sc_v3 point;
    if (labels[i] != SPINCUE_TEACH_TABLE || !read_point(map->scene, i, &point)) continue;
    const sc_v3 at = on_map(map, point);
    const unsigned column = (at.x > part->low.x) + (at.x > part->high.x);
    const unsigned row = (at.y > part->low.y) + (at.y > part->high.y);
    sides |= 1U << (3 * row + column);
  }
  const unsigned middle = 1U << 4;
  return __builtin_popcount(sides & ~middle) >= LEAST_SIDES;
}

static void count_above(const table_map* map) {
  const size_t cells = (size_t)map->side * map->side;
  memset(map->counts, 0, cells * sizeof *map->counts);
  memset(map->regions, 0, cells * sizeof *map->regions);
  for (size_t i = 0; i < map->scene->points.count; ++i) {
    sc_v3 point;
    if (read_point(map->scene, i, &point) && sc_height(map->table, point) > map->table->clearance)
      ++map->counts[cell_of(map, point)];
  }
}

/* Labels the largest body that can be the part. False if there is none. */
static bool find_part(table_map* map, uint8_t* labels, body* part) {
  enum { MOST_BODIES = 8 };
  map->axes = m3_about(map->table->up);
  count_above(map);
  struct {
    size_t points;
    uint32_t region;
  } largest[MOST_BODIES + 1] = {};
  for (uint32_t cell = 1; cell < map->side * map->side; ++cell) {
    if (map->counts[cell] == 0 || map->regions[cell]) continue;
    const size_t points = flood(map, cell);
    size_t rank = MOST_BODIES;
    for (; rank > 0 && largest[rank - 1].points < points; --rank) largest[rank] = largest[rank - 1];
    largest[rank].points = points;
    largest[rank].region = cell + 1;
  }
  for (size_t rank = 0; rank < MOST_BODIES && largest[rank].points >= LEAST_PART_POINTS; ++rank) {
    *part = label_region(map, largest[rank].region, labels);
    if (part->height > LEAST_PART_HEIGHT * map->table->clearance &&
        is_surrounded(map, part, labels))
      return true;
  }
  return false;
}

bool sc_cut_out(spincue_context* context, const sc_scene* scene, sc_table* table, uint8_t* labels,
                spincue_cut_out_result* counts) {
  sc_arena* scratch = &context->scratch;
  const sc_mark mark = sc_arena_mark(scratch);
  /* Rays carry points beyond the scan's own extent. */
  const float reach = 2 * (float)(scene->report.extent / scene->frame.unit);
  table_map map = {scene, table,
                   .cell = sc_max(MAP_CELL * spacing_of(scene), reach / MOST_MAP_SIDE)};
  map.side = (uint32_t)sc_clamp(reach / map.cell, 8, MOST_MAP_SIDE);
  map.counts = SC_NEW(scratch, uint32_t, (size_t)map.side* map.side);
  map.regions = SC_NEW(scratch, uint32_t, (size_t)map.side* map.side);
  map.queue = SC_NEW(scratch, uint32_t, (size_t)map.side* map.side);
  sample drawn = {0, SC_NEW(scratch, sc_v3, SAMPLES), SC_NEW(scratch, float, SAMPLES)};
  sample nearby = {0, SC_NEW(scratch, sc_v3, SAMPLES), drawn.distances};
  if (!sc_ok(context)) return false;

  draw_sample(scene, (sc_v3){0, 0, 0}, INFINITY, &drawn);
  bool found = false;
  for (int plane = 0; plane < MOST_PLANES && !found && drawn.count >= LEAST_PART_POINTS; ++plane) {
    *table = take_plane(context, scene, &drawn);
    body part;
    if (!find_part(&map, labels, &part)) continue;
    const float radius = map.cell * v3_length(v3_sub(part.high, part.low)) / 2;
    draw_sample(scene, part.moments.mean, NEARBY * radius, &nearby);
    refit(context, scene, &nearby, table);
    found = find_part(&map, labels, &part);
  }
  *counts = (spincue_cut_out_result){.valid_points = scene->report.valid_points};
  for (size_t i = 0; i < scene->points.count; ++i) {
    if (!found) labels[i] = SPINCUE_TEACH_OTHER;
    counts->table_points += labels[i] == SPINCUE_TEACH_TABLE;
    counts->part_points += labels[i] == SPINCUE_TEACH_PART;
  }
  sc_arena_release(scratch, mark);
  return true;
}
