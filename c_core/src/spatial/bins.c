#include "spatial/bins.h"

#include <stdlib.h>

#include "base/sort.h"

enum {
  POINT_GRAIN = 8 * SC_BIN_BLOCK,
  SLOT_GRAIN = 8192,
  MOST_SLOT_BITS = 30 /* a row of sc_around has this many for a cell */
};

typedef struct cell_job {
  sc_slot* slots;
  uint32_t* block_start;
  uint32_t (*block_low)[3];
  uint64_t low; /* the lowest coordinates; keys relative to it have few digits to sort */
  uint32_t* cell_slots;
  sc_bins* bins;
} cell_job;

static void clear_slots(void* data, size_t begin, size_t end, int) {
  memset((void*)((sc_slot*)data + begin), 0, (end - begin) * sizeof(sc_slot));
}

static uint64_t slot_key(const sc_slot* slot) {
  return atomic_load_explicit(&slot->key, memory_order_relaxed);
}

/* Lists the slots in use, without a branch on each. */
static size_t used_slots(const sc_slot* slots, size_t begin, size_t end, uint32_t* used) {
  size_t count = 0;
  for (size_t slot = begin; slot < end; ++slot) {
    used[count] = (uint32_t)slot;
    count += slot_key(&slots[slot]) != 0;
  }
  return count;
}

static void count_cells(void* data, size_t begin, size_t end, int) {
  const cell_job* job = data;
  uint32_t used[SLOT_GRAIN] = {};
  const size_t count = used_slots(job->slots, begin, end, used);
  uint32_t low[3] = {SC_NONE, SC_NONE, SC_NONE};
  for (size_t i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      const uint32_t at = sc_key_axis(slot_key(&job->slots[used[i]]), axis);
      low[axis] = at < low[axis] ? at : low[axis];
    }
  }
  memcpy(job->block_low[begin / SLOT_GRAIN], low, sizeof low);
  job->block_start[begin / SLOT_GRAIN] = (uint32_t)count;
}

static void list_cells(void* data, size_t begin, size_t end, int) {
  const cell_job* job = data;
  uint32_t used[SLOT_GRAIN] = {};
  const size_t count = used_slots(job->slots, begin, end, used);
  const size_t first = job->block_start[begin / SLOT_GRAIN];
  for (size_t i = 0; i < count; ++i) {
    job->bins->grid.keys[first + i] = slot_key(&job->slots[used[i]]) - job->low;
    job->cell_slots[first + i] = used[i];
  }
}

static void size_cells(void* data, size_t begin, size_t end, int) {
  const cell_job* job = data;
  for (size_t cell = begin; cell < end; ++cell) {
    job->bins->grid.keys[cell] += job->low;
    job->bins->grid.start[cell] = job->slots[job->cell_slots[cell]].fill;
  }
}

static void open_cells(void* data, size_t begin, size_t end, int) {
  const cell_job* job = data;
  for (size_t cell = begin; cell < end; ++cell) {
    sc_slot* slot = &job->slots[job->cell_slots[cell]];
    slot->cell = (uint32_t)cell;
    atomic_store_explicit(&slot->fill, job->bins->grid.start[cell], memory_order_relaxed);
  }
}

/* Puts the table's cells in key order, and readies each slot for dealing. */
static bool order_cells(spincue_context* context, sc_arena* arena, const sc_bin_job* counted) {
  const size_t slots = (size_t)1 << counted->slot_bits;
  const size_t blocks = sc_blocks(slots, SLOT_GRAIN);
  cell_job job = {.slots = counted->slots, .bins = counted->bins};
  job.block_start = SC_NEW(&context->scratch, uint32_t, blocks + 1);
  job.block_low = sc_arena_take(&context->scratch, blocks, sizeof *job.block_low);
  if (!sc_parallel(context, slots, SLOT_GRAIN, count_cells, &job)) return false;
  uint32_t* low = job.block_low[0];
  for (size_t block = 1; block < blocks; ++block) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = (uint32_t)sc_fewer(low[axis], job.block_low[block][axis]);
    }
  }
  job.low = sc_grid_key(low[0], low[1], low[2]);

  sc_grid* grid = &job.bins->grid;
  grid->count = sc_prefix_sum(job.block_start, blocks);
  grid->keys = SC_NEW(arena, uint64_t, grid->count + 3);
  grid->start = SC_NEW(arena, uint32_t, grid->count + 1);
  job.cell_slots = SC_NEW(&context->scratch, uint32_t, grid->count);
  if (!sc_parallel(context, slots, SLOT_GRAIN, list_cells, &job) ||
      !sc_sort(context, grid->keys, job.cell_slots, grid->count) ||
      !sc_parallel(context, grid->count, 2048, size_cells, &job)) {
    return false;
  }
  memset(grid->keys + grid->count, 0xFF, 3 * sizeof *grid->keys);
  sc_prefix_sum(grid->start, grid->count);
  return sc_parallel(context, grid->count, 2048, open_cells, &job);
}

static int compare_indices(const void* a, const void* b) {
  const uint32_t left = *(const uint32_t*)a;
  const uint32_t right = *(const uint32_t*)b;
  return (left > right) - (left < right);
}

/* Threads may have dealt a cell's runs out of order. */
static void sort_indices(void* data, size_t begin, size_t end, int) {
  const sc_bins* bins = data;
  for (size_t cell = begin; cell < end; ++cell) {
    uint32_t* items = bins->items + bins->grid.start[cell];
    const size_t count = bins->grid.start[cell + 1] - bins->grid.start[cell];
    bool sorted = true;
    for (size_t i = 1; i < count; ++i) sorted &= items[i - 1] < items[i];
    if (!sorted) qsort(items, count, sizeof *items, compare_indices);
  }
}

bool sc_bin(spincue_context* context, sc_arena* arena, sc_arena* item_arena,
            const sc_source* source, float cell_size, sc_bin_content content, sc_bins* bins) {
  sc_arena* scratch = &context->scratch;
  *bins = (sc_bins){.grid.size = cell_size};
  bins->cell = SC_NEW(arena, uint32_t, source->count);
  bins->voxel = SC_NEW(arena, uint8_t, source->count);
  bins->items = SC_NEW(item_arena, uint32_t, source->count);
  if (content == SC_BIN_PLACES && sc_source_has_normals(source)) {
    bins->normals = SC_NEW(item_arena, uint32_t, source->count);
  }

  /* A scan has many points to a cell. Where it does not, the table fills and is made larger. */
  sc_bin_job job = {.source = source, .content = content, .bins = bins, .slot_bits = 8};
  while (((size_t)6 << job.slot_bits) < source->count) ++job.slot_bits;
  const sc_mark mark = sc_arena_mark(scratch);
  job.places = SC_NEW(scratch, uint32_t, source->count);
  const sc_mark before_table = sc_arena_mark(scratch);
  for (;;) {
    const size_t slots = (size_t)1 << job.slot_bits;
    job.slots = SC_NEW(scratch, sc_slot, slots);
    job.full = false;
    sc_parallel(context, slots, SLOT_GRAIN, clear_slots, job.slots);
    if (!sc_parallel(context, source->count, POINT_GRAIN, SC_PICK(context->isa, sc_bin_count),
                     &job)) {
      return false;
    }
    if (!job.full) break;
    if (job.slot_bits == MOST_SLOT_BITS) {
      return sc_fail(context, SPINCUE_TOO_LARGE, "the points are spread over too many cells");
    }
    job.slot_bits = (int)sc_fewer((size_t)job.slot_bits + 2, MOST_SLOT_BITS);
    sc_arena_release(scratch, before_table);
  }

  if (!order_cells(context, arena, &job)) return false;
  sc_parallel(context, source->count, POINT_GRAIN, SC_PICK(context->isa, sc_bin_deal), &job);
  if (content == SC_BIN_INDICES) sc_parallel(context, bins->grid.count, 256, sort_indices, bins);
  if (arena != scratch) sc_arena_release(scratch, mark);
  return sc_ok(context);
}
