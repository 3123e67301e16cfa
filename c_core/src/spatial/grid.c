#include "spatial/grid.h"

/* The first cell from `from` on whose key is at least `key`. */
static size_t lower_bound(const sc_grid* grid, size_t from, uint64_t key) {
  size_t step = 1;
  while (from + step <= grid->count && grid->keys[from + step - 1] < key) {
    from += step;
    step *= 4;
  }
  size_t length = sc_fewer(step, grid->count - from);
  while (length > 0) {
    const size_t half = length / 2;
    from += grid->keys[from + half] < key ? length - half : 0;
    length = half;
  }
  return from;
}

static uint32_t coordinate(float position) {
  position = sc_clamp(position, -SC_GRID_REACH, SC_GRID_REACH);
  const int32_t towards_zero = (int32_t)position;
  return (uint32_t)(towards_zero - ((float)towards_zero > position) + SC_GRID_BIAS);
}

sc_row_walk sc_grid_rows(const sc_grid* grid, sc_v3 centre, float radius) {
  sc_row_walk walk = {.grid = grid};
  const sc_grid_index* index = &grid->index;
  const float middle[3] = {centre.x, centre.y, centre.z};
  const float scale = 1 / grid->size;
  bool empty = false;
  for (int axis = 0; axis < 3; ++axis) {
    walk.low[axis] = coordinate((middle[axis] - radius) * scale);
    walk.high[axis] = coordinate((middle[axis] + radius) * scale);
    if (!index->cells) continue;
    walk.low[axis] = walk.low[axis] > index->low[axis] ? walk.low[axis] : index->low[axis];
    walk.high[axis] = (uint32_t)sc_fewer(walk.high[axis], index->low[axis] + index->size[axis] - 1);
    empty |= walk.low[axis] > walk.high[axis];
  }
  walk.y = walk.low[1];
  walk.z = empty ? SC_NONE : walk.low[2];
  return walk;
}

bool sc_grid_add_index(spincue_context* context, sc_arena* arena, sc_grid* grid) {
  enum { MOST_PLACES_PER_CELL = 64 };
  if (grid->count == 0) return true;
  sc_grid_index index = {{SC_NONE, SC_NONE, SC_NONE}, {}, nullptr};
  uint64_t places = 1;
  for (int axis = 0; axis < 3; ++axis) {
    uint32_t high = 0;
    for (size_t cell = 0; cell < grid->count; ++cell) {
      const uint32_t at = sc_key_axis(grid->keys[cell], axis);
      index.low[axis] = at < index.low[axis] ? at : index.low[axis];
      high = at > high ? at : high;
    }
    index.size[axis] = high - index.low[axis] + 1;
    places *= index.size[axis];
  }
  if (places > MOST_PLACES_PER_CELL * (uint64_t)grid->count) return true;
  index.cells = SC_NEW(arena, uint32_t, places + 1);
  if (!sc_ok(context)) return false;
  size_t next = 0;
  for (uint32_t cell = 0; cell < grid->count; ++cell) {
    size_t place = 0;
    for (int axis = 2; axis >= 0; --axis)
      place = place * index.size[axis] + (sc_key_axis(grid->keys[cell], axis) - index.low[axis]);
    for (; next <= place; ++next) index.cells[next] = cell;
  }
  for (; next <= places; ++next) index.cells[next] = (uint32_t)grid->count;
  grid->index = index;
  return true;
}

bool sc_search_next_row(sc_row_walk* walk, sc_range* cells) {
  const sc_grid* grid = walk->grid;
  while (walk->z <= walk->high[2]) {
    walk->cell = lower_bound(grid, walk->cell, sc_grid_key(walk->low[0], walk->y, walk->z));
    if (walk->cell == grid->count) return false;
    const uint64_t last = sc_grid_key(walk->high[0], walk->y, walk->z);
    const size_t first = walk->cell;
    while (walk->cell < grid->count && grid->keys[walk->cell] <= last) ++walk->cell;

    /* Rows with no cell at all are skipped, so a huge ball costs no more than the grid holds. */
    const uint32_t y = sc_key_axis(grid->keys[first], 1);
    const uint32_t z = sc_key_axis(grid->keys[first], 2);
    if (z > walk->z) {
      walk->z = z;
      walk->y = walk->low[1];
    } else {
      walk->y = y > walk->y ? y : walk->y + 1;
    }
    if (walk->y > walk->high[1]) {
      walk->y = walk->low[1];
      ++walk->z;
    }
    if (walk->cell > first) {
      *cells = (sc_range){(uint32_t)first, (uint32_t)walk->cell};
      return true;
    }
  }
  return false;
}

typedef struct around_job {
  const sc_grid* grid;
  sc_around* around;
} around_job;

/* Keys rise, so each row's first cell only moves forwards. The grid's keys end in sentinels. */
static void find_rows(void* data, size_t begin, size_t end, int) {
  const around_job* job = data;
  const uint64_t* keys = job->grid->keys;
  uint64_t shifts[9];
  size_t first[9];
  for (uint32_t row = 0; row < 9; ++row) {
    shifts[row] = sc_grid_key(0, row % 3, row / 3) - sc_grid_key(1, 1, 1);
    first[row] = lower_bound(job->grid, 0, keys[begin] + shifts[row]);
  }
  for (size_t cell = begin; cell < end; ++cell) {
    for (int row = 0; row < 9; ++row) {
      const uint64_t low = keys[cell] + shifts[row];
      size_t at = first[row];
      do {
        at += (size_t)(keys[at] < low) + (keys[at + 1] < low) + (keys[at + 2] < low);
      } while (keys[at] < low);
      first[row] = at;
      const uint64_t past = low + 3;
      job->around[cell].rows[row] =
          (uint32_t)(4 * at + (keys[at] < past) + (keys[at + 1] < past) + (keys[at + 2] < past));
    }
  }
}

sc_around* sc_grid_around(spincue_context* context, sc_arena* arena, const sc_grid* grid) {
  around_job job = {grid, SC_NEW(arena, sc_around, grid->count)};
  return sc_parallel(context, grid->count, 512, find_rows, &job) ? job.around : nullptr;
}
