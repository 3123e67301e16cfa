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

void checkNothingFollows(std::string_view rest) {
  constexpr std::size_t kLargestPage = 1U << 16U;  // PCL pads a file with up to a page of zeros
  const bool is_blank = rest.find_first_not_of({"\0\r\n ", 4}) == std::string_view::npos;
  if (is_blank && rest.size() <= kLargestPage) return;
  fail("holds ", rest.size(), " bytes more than its header names: a field or a count is wrong");
}

}  // namespace spincue::io
