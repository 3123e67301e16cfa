#include "spatial/cell_set.h"

bool sc_cell_set_create(spincue_context* context, sc_arena* arena, float cell_size, size_t most,
                        sc_cell_set* set) {
  int bits = 1;
  while ((size_t)1 << bits < 2 * most) ++bits;
  *set = (sc_cell_set){1 / cell_size, bits, SC_ZEROS(arena, uint64_t, (size_t)1 << bits)};
  return sc_arena_ok(context, arena);
}

static uint32_t cell_along(float cells) {
  const float held = sc_clamp(cells, -SC_GRID_REACH, SC_GRID_REACH);
  const int32_t towards_zero = (int32_t)held;
  return (uint32_t)(towards_zero - (held < (float)towards_zero) + SC_GRID_BIAS);
}

static uint64_t key_of(const sc_cell_set* set, sc_v3 point, float offset) {
  const sc_v3 cells = v3_scale(point, set->cells_per_unit);
  return sc_grid_key(cell_along(cells.x + offset), cell_along(cells.y + offset),
                     cell_along(cells.z + offset));
}

/* The key's slot, or the free one where it belongs. */
static uint64_t* slot_of(const sc_cell_set* set, uint64_t key) {
  constexpr uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15U;
  const size_t last = ((size_t)1 << set->bits) - 1;
  size_t slot = key * GOLDEN_RATIO >> (64 - set->bits);
  while (set->keys[slot] != 0 && set->keys[slot] != key) slot = (slot + 1) & last;
  return &set->keys[slot];
}

void sc_cell_set_add(sc_cell_set* set, sc_v3 point) {
  const uint64_t key = key_of(set, point, 0);
  *slot_of(set, key) = key;
}

bool sc_cell_set_is_near(const sc_cell_set* set, sc_v3 point) {
  if (*slot_of(set, key_of(set, point, 0)) != 0) return true;
  const uint64_t lowest = key_of(set, point, -0.5F);
  for (uint32_t corner = 0; corner < 8; ++corner) {
    if (*slot_of(set, lowest + sc_grid_key(corner & 1, corner >> 1 & 1, corner >> 2)) != 0)
      return true;
  }
  return false;
}
