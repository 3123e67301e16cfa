/* What the tests know of the .cue format, from docs/cue-format.md. */
#ifndef TEST_SUPPORT_MODEL_FILE_H
#define TEST_SUPPORT_MODEL_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

enum { MODEL_FILE_VERSION_OFFSET = 8 };

/* Rewrites the last four bytes as the checksum of the others. */
static inline void seal_model_file(uint8_t* bytes, size_t size) {
  const uLong checksum = crc32_z(0, bytes, size - 4);
  for (size_t i = 0; i < 4; ++i) bytes[size - 4 + i] = (uint8_t)(checksum >> (8 * i));
}

#endif
