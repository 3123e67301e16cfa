/* A stack of scratch memory whose blocks are kept for the next call. */
#ifndef SC_BASE_ARENA_H
#define SC_BASE_ARENA_H

#include <stddef.h>

/* Every allocation is aligned to this, and as many bytes after it may be read or overwritten,
 * so that a kernel can finish with a whole vector. */
enum { SC_SLACK = 64 };

typedef struct sc_block sc_block;

typedef struct sc_arena {
  sc_block* used; /* newest first */
  sc_block* spare;
  bool tight;  /* no block is larger than asked for: for small things that are kept for long */
  bool failed; /* stays set, so that one test can follow several allocations */
} sc_arena;

typedef struct sc_mark {
  sc_block* block;
  size_t offset;
} sc_mark;

/* Null, with `failed` set, when memory runs out. Not for use inside a parallel loop. */
void* sc_arena_take(sc_arena* arena, size_t count, size_t size);
void* sc_arena_take_zeroed(sc_arena* arena, size_t count, size_t size);
#define SC_NEW(arena, type, count) ((type*)sc_arena_take(arena, count, sizeof(type)))
#define SC_ZEROS(arena, type, count) ((type*)sc_arena_take_zeroed(arena, count, sizeof(type)))

sc_mark sc_arena_mark(const sc_arena* arena);
/* Gives back everything taken since the mark. */
void sc_arena_release(sc_arena* arena, sc_mark mark);
void sc_arena_reset(sc_arena* arena);
void sc_arena_destroy(sc_arena* arena);

#endif
