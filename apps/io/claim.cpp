#include "io/error.h"
#include "io/formats.h"

namespace spincue::io {

void checkClaim(std::size_t count, const char* things, std::size_t least_bytes_each,
                std::size_t bytes_left) {
  if (count > SPINCUE_MAX_POINTS) {
    fail("the header claims ", count, " ", things, ", past the limit of ", SPINCUE_MAX_POINTS);
  }
  if (least_bytes_each > 0 && count > bytes_left / least_bytes_each) {
    fail("truncated: the header claims ", count, " ", things, ", but only ", bytes_left,
         " bytes follow");
  }
}

}  // namespace spincue::io
