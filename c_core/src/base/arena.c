#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SC_ADDRESS_SANITIZER
#endif
#endif

/* Under AddressSanitizer each allocation is its own block, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || defined(SC_ADDRESS_SANITIZER)
constexpr size_t SMALLEST_BLOCK = 1;
constexpr size_t LARGEST_SPARE = 0;
#else
constexpr size_t SMALLEST_BLOCK = (size_t)2 << 20;
/* Larger blocks go back to the system at once, which keeps a huge scan's peak memory down. */
constexpr size_t LARGEST_SPARE = (size_t)32 << 20;
#endif

struct sc_block {
  sc_block* next;
  size_t size, offset; /* bytes, this header included */
};

/* The smallest spare block that is large enough, or a new one. */
static sc_block* find_block(sc_arena* arena, size_t size) {
  sc_block** best = nullptr;
  for (sc_block** link = &arena->spare; *link; link = &(*link)->next) {
    if ((*link)->size >= size && (!best || (*link)->size < (*best)->size)) best = link;
  }
  if (best) {
    sc_block* block = *best;
    *best = block->next;
    return block;
  }
  /* A spare that was too small is replaced, or growing scenes would pile spares up. */
  sc_block* outgrown = arena->spare;
  if (outgrown) arena->spare = outgrown->next;
  free(outgrown);
  if (size < SMALLEST_BLOCK && !arena->tight) size = SMALLEST_BLOCK;
  sc_block* block = aligned_alloc(SC_SLACK, size);
  if (block) block->size = size;
  return block;
}

void* sc_arena_take(sc_arena* arena, size_t count, size_t size) {
  if (arena->failed || (size != 0 && count > SIZE_MAX / 4 / size)) {
    arena->failed = true;
    return nullptr;
  }
  const size_t bytes = (count * size + SC_SLACK - 1) / SC_SLACK * SC_SLACK + SC_SLACK;
  sc_block* block = arena->used;
  if (!block || block->size - block->offset < bytes) {
    block = find_block(arena, bytes + SC_SLACK);
    if (!block) {
      arena->failed = true;
      return nullptr;
    }
    block->offset = SC_SLACK;
    block->next = arena->used;
    arena->used = block;
  }
  char* memory = (char*)block + block->offset;
  block->offset += bytes;
  memset(memory + count * size, 0, SC_SLACK);
  return memory;
}

void* sc_arena_take_zeroed(sc_arena* arena, size_t count, size_t size) {
  void* memory = sc_arena_take(arena, count, size);
  return memory ? memset(memory, 0, count * size) : nullptr;
}

sc_mark sc_arena_mark(const sc_arena* arena) {
  return (sc_mark){arena->used, arena->used ? arena->used->offset : 0};
}

void sc_arena_release(sc_arena* arena, sc_mark mark) {
  while (arena->used && arena->used != mark.block) {
    sc_block* block = arena->used;
    arena->used = block->next;
    if (block->size > LARGEST_SPARE) {
      free(block);
    } else {
      block->next = arena->spare;
      arena->spare = block;
    }
  }
  if (arena->used) arena->used->offset = mark.offset;
}

void sc_arena_reset(sc_arena* arena) {
  sc_arena_release(arena, (sc_mark){nullptr, 0});
  arena->failed = false;
}

void sc_arena_destroy(sc_arena* arena) {
  sc_arena_reset(arena);
  while (arena->spare) {
    sc_block* block = arena->spare;
    arena->spare = block->next;
    free(block);
  }
}
