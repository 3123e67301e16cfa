/* A file named *_kernel.c is compiled once per instruction set.
 *
 *   header:  SC_DECLARE_KERNEL(void, sc_blur, (float* image));
 *   kernel:  void SC_KERNEL(sc_blur)(float* image) { ... }
 *   caller:  SC_PICK(context->isa, sc_blur)(image); */
#ifndef SC_BASE_DISPATCH_H
#define SC_BASE_DISPATCH_H

#include <spincue/spincue.h>

#define SC_JOIN_NOW(name, isa) name##_##isa
#define SC_JOIN(name, isa) SC_JOIN_NOW(name, isa)
#define SC_KERNEL(name) SC_JOIN(name, SC_ISA)

#define SC_DECLARE_KERNEL(result, name, parameters) \
  result name##_baseline parameters;                \
  result name##_avx2 parameters;                    \
  result name##_avx512 parameters

#if defined(__x86_64__)
#define SC_PICK(isa, name)                     \
  ((isa) == SPINCUE_ISA_AVX512 ? name##_avx512 \
   : (isa) == SPINCUE_ISA_AVX2 ? name##_avx2   \
                               : name##_baseline)
#else
#define SC_PICK(isa, name) ((void)(isa), name##_baseline)
#endif

/* The most lanes of any instruction set. */
enum { SC_MAX_LANES = 16 };

#endif
